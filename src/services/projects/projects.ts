import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import {
  idFrom,
  type Mirror,
  Problem,
  type Project,
  type ProjectOptions,
  refOf,
  type Skill,
} from "../../model/index.ts";
import { IsNull, tables } from "../../store/index.ts";
import { type Wording, wording } from "../../wording/index.ts";
import type { Core } from "../core.ts";
import { findSkills } from "../skills/find-skills.ts";
import { branchShelf, folderShelf, type Shelf } from "../skills/shelf.ts";
import { branchGuidance, folderGuidance } from "./guidance.ts";
import { addressOf, identityOf, isLocal, locate, suggestedName } from "./locate.ts";
import { type Housed, Mirrors } from "./mirrors.ts";

export interface ProjectRequest {
  /** A project's name, a GitLab path or URL, a git URL, or a local path. */
  repo: string;
  inPlace?: boolean;
  name?: string;
  /** Otherwise a project on a local path moves here if its machine is not running. */
  stays?: boolean;
  onProgress?(percent: number): void;
}

type Located = Housed & Pick<Project, "skills">;
type Fetched = Pick<Project, "defaultBranch" | "guidance"> & { skills: Skill[] };

/** Projects and their mirrors. */
export class Projects {
  readonly mirrors: Mirrors;
  private readonly moveListeners: (() => Promise<void>)[] = [];

  constructor(private readonly core: Core) {
    this.mirrors = new Mirrors(core);
  }

  get(id: string): Promise<Project> {
    return this.core.store.get(tables.projects, { id });
  }

  all(): Promise<Project[]> {
    return this.core.store.all(tables.projects, {}, { order: { name: "ASC" } });
  }

  async named(name: string): Promise<Project | undefined> {
    return (await this.all()).find((project) => project.name.toLowerCase() === name.toLowerCase());
  }

  /** The project for a repository, made if it is new. It is stored only once its mirror is whole. */
  async ensure({ repo, inPlace = false, name, stays, onProgress }: ProjectRequest): Promise<Project> {
    const source = await locate(this.core, repo, inPlace);
    const id = idFrom(identityOf(source));
    const { cluster } = this.core;
    const pin = cluster.shared && isLocal(source) && { machine: cluster.self.machine };
    return cluster.exclusively(`project ${id}`, async () => {
      await cluster.catchUp();
      const known = await this.core.store.find(tables.projects, { id });
      if (known?.machine && !stays && !cluster.nodeOn(known.machine)) await this.moveHere(known, onProgress);
      else if (known) this.mirrors.checkHere(known);
      const fetched = known ?? (await this.firstSync({ id, source }, onProgress));

      return this.core.store.write(async (tx) => {
        const others = (await tx.all(tables.projects, {})).filter((other) => other.id !== id);
        const taken = new Set(others.map((other) => other.name.toLowerCase()));
        if (name && taken.has(name.toLowerCase())) throw new Problem((t) => t.project.nameTaken(name));
        for (const declared of this.core.settings.projects) taken.add(declared.name.toLowerCase());

        const current = await tx.find(tables.projects, { id });
        const chosen = name ?? current?.name ?? unused(suggestedName(source), taken);
        const project = {
          id,
          ...fetched,
          options: {},
          createdAt: Date.now(),
          ...current,
          ...pin,
          source,
          name: chosen,
        };
        await tx.put(tables.projects, project);
        // GitLab's events find their project as any chat's do.
        if (source.kind === "gitlab")
          await tx.put(tables.bindings, { chat: refOf("gitlab", source.id), projectId: id });
        return project;
      });
    });
  }

  /** Hears that a project has come to this machine, whose work may have been waiting for another. */
  onMove(listener: () => Promise<void>): void {
    this.moveListeners.push(listener);
  }

  /** Pins to this machine the projects from before the cluster whose folders it has. */
  async adopt(): Promise<void> {
    const { cluster, store } = this.core;
    for (const { id, source, machine } of await this.all()) {
      if (!machine && isLocal(source) && existsSync(addressOf(source)))
        await store.write((tx) =>
          tx.update(tables.projects, { id, machine: IsNull() }, { machine: cluster.self.machine }),
        );
    }
  }

  mirror(project: Housed): Mirror {
    return this.mirrors.of(project).mirror;
  }

  /** A mirror holds its remote's credentials, so call this when they have changed. */
  forgetMirrors(): void {
    this.mirrors.forget();
  }

  /** Fetches, and follows a change of default branch, of AGENTS.md or of the repository's skills. */
  async sync(project: Project, onProgress?: (percent: number) => void): Promise<Project> {
    const { id, defaultBranch, guidance, skills } = project;
    const fetched = await this.fetch(project, onProgress);
    const before = { defaultBranch, guidance, skills: skills?.filter(({ folder }) => folder) ?? [] };
    if (isDeepStrictEqual(fetched, before)) return project;

    return this.core.store.write(async (tx) => {
      const installed = (await tx.get(tables.projects, { id })).skills?.filter(({ folder }) => !folder) ?? [];
      const changes = { ...fetched, skills: [...fetched.skills, ...installed] };
      await tx.update(tables.projects, { id }, changes);
      return { ...project, ...changes };
    });
  }

  /** The files of its default branch as last fetched, or of its folder. */
  async shelfOf(project: Located & Pick<Project, "defaultBranch">): Promise<Shelf> {
    const { source, defaultBranch } = project;
    this.mirrors.checkHere(project);
    return source.kind === "folder" ? folderShelf(source.path) : branchShelf(this.mirror(project), defaultBranch);
  }

  configure({ id }: Project, changes: ProjectOptions): Promise<Project> {
    return this.core.store.write(async (tx) => {
      const project = await tx.get(tables.projects, { id });
      const options = { ...project.options, ...changes };
      await tx.update(tables.projects, { id }, { options });
      return { ...project, options };
    });
  }

  /** What holds for a project: its own options, else config.yaml's. A `setup` in config.yaml wins. */
  optionsOf(project: Project) {
    const { defaultBackend, locale, review, budgets, projects } = this.core.settings;
    return {
      backend: defaultBackend,
      locale,
      "review.auto": review.auto,
      "budgets.projectDailyUsd": budgets.projectDailyUsd,
      "budgets.userDailyUsd": budgets.userDailyUsd,
      ...project.options,
      setup: projects.find(({ name }) => name === project.name)?.setup ?? project.options.setup,
    } satisfies ProjectOptions;
  }

  wording(project?: Project): Wording {
    return wording(project?.options.locale ?? this.core.settings.locale);
  }

  private async moveHere(project: Project, onProgress?: (percent: number) => void): Promise<void> {
    const { cluster, store, jobs } = this.core;
    const { id: projectId, source } = project;
    const { machine } = cluster.self;
    await this.sync({ ...project, machine }, onProgress);
    await store.write(async (tx) => {
      await tx.update(tables.projects, { id: projectId }, { machine });
      if (source.kind !== "folder") return;
      // The snapshots of a folder were only ever on its machine.
      await tx.update(tables.workspaces, { projectId }, { baseSha: null, headSha: null });
      await tx.update(tables.turns, { projectId }, { snapshot: null });
    });
    await Promise.all([jobs.recover(Number.MAX_SAFE_INTEGER), ...this.moveListeners.map((listener) => listener())]);
  }

  private async firstSync(project: Located, onProgress?: (percent: number) => void): Promise<Fetched> {
    const mirror = this.mirror(project);
    try {
      return await this.fetch(project, onProgress);
    } catch (error) {
      this.mirrors.forget(project);
      await mirror.remove();
      throw error;
    }
  }

  private async fetch(project: Located, onProgress?: (percent: number) => void): Promise<Fetched> {
    const { source } = project;
    const mirror = this.mirror(project);
    const { defaultBranch } = source.kind === "folder" ? { defaultBranch: "" } : await mirror.sync({ onProgress });
    const [guidance, skills] = await Promise.all([
      source.kind === "folder" ? folderGuidance(source.path) : branchGuidance(mirror, defaultBranch),
      this.shelfOf({ ...project, defaultBranch }).then((shelf) => findSkills(shelf, project.skills ?? [])),
    ]);
    return { defaultBranch, guidance, skills };
  }
}

function unused(name: string, taken: Set<string>): string {
  let candidate = name;
  for (let number = 2; taken.has(candidate.toLowerCase()); number++) candidate = `${name}-${number}`;
  return candidate;
}
