import { existsSync } from "node:fs";
import type { AddJob } from "../../jobs/index.ts";
import { type Checkout, type Folder, messageOf, type Project, type Workspace } from "../../model/index.ts";
import { IsNull, Not, tables, type Tx } from "../../store/index.ts";
import type { Core } from "../core.ts";
import type { MergeRequests } from "../merge-requests/merge-requests.ts";
import type { Projects } from "../projects/projects.ts";
import { Custody } from "./custody.ts";

interface Opened {
  checkout: Checkout;
  folder: Folder;
  head: string | undefined;
  /** It has just come from another machine, without the files that git ignores. */
  moved: boolean;
}

/** Workspaces' files, which exist only from when a tool needs them until they have lain idle. */
export class Workspaces {
  readonly custody: Custody;
  private readonly addTidying: AddJob<{ projectId: string; id: string; machine: string | null }>;

  constructor(
    private readonly core: Core,
    private readonly projects: Projects,
    private readonly mergeRequests: MergeRequests,
  ) {
    this.custody = new Custody(core, projects);
    this.addTidying = core.jobs.define("tidy-workspace", async ({ projectId, id }) => {
      await this.tidy(await projects.get(projectId), id);
    });
  }

  get(project: Project, id: string): Promise<Workspace> {
    return this.core.store.get(tables.workspaces, { id, projectId: project.id });
  }

  checkout(project: Project, { id, branch }: Workspace): Checkout {
    const inPlace = project.source.kind === "folder" ? project.source.path : undefined;
    return this.projects.mirror(project).checkout({ id, branch, inPlace });
  }

  /** Its files, which are this machine's from now on. */
  open(project: Project, id: string): Promise<Opened> {
    return this.using(id, async () => {
      const workspace = await this.get(project, id);
      const checkout = await this.take(project, workspace);
      const { folder, head } = await checkout.open(async () => workspace.baseSha ?? this.base(project, workspace));
      const { machine } = this.custody;
      await this.core.store.write(async (tx) => {
        if (head && !workspace.headSha) await tx.update(tables.workspaces, { id }, { baseSha: head, headSha: head });
        if (project.source.kind === "folder") return;
        if (machine && !workspace.machine) await tx.update(tables.workspaces, { id }, { machine });
        await this.tidyLater(tx, workspace);
      });
      return { checkout, folder, head, moved: this.custody.isElsewhere(workspace) };
    });
  }

  /** Its files, to be read. If another machine has them they stay there, and these are a copy as of the last checkpoint. */
  async look(project: Project, id: string): Promise<Folder> {
    const copy = await this.using(id, async () => {
      const workspace = await this.get(project, id);
      if (!this.custody.isElsewhere(workspace)) return undefined;
      const checkout = this.checkout(project, workspace);
      const sha = workspace.draftSha ?? workspace.headSha ?? undefined;
      if ((await checkout.tip()) !== sha) await checkout.rebuild?.(sha);
      await this.core.store.write((tx) => this.tidyLater(tx, workspace));
      return checkout.open(async () => sha);
    });
    return (copy ?? (await this.open(project, id))).folder;
  }

  /** Its checkout, made the current one if it was not. Outside this class, call it only within `whileFree`. */
  async take(project: Project, found: Workspace): Promise<Checkout> {
    const checkout = this.checkout(project, found);
    const { machine } = this.custody;
    const neverShared = !found.machine && (!machine || !found.headSha);
    if (neverShared || project.source.kind === "folder") return checkout;

    const workspace = await this.claim(project, found);
    const rebuilt = await this.custody.refresh(project, workspace, checkout);
    if (rebuilt || workspace.machine !== machine) {
      await this.core.store.write(async (tx) => {
        await tx.update(tables.workspaces, { id: found.id }, { machine, ...(rebuilt && { setUp: false }) });
        await this.tidyLater(tx, workspace);
      });
    }
    return checkout;
  }

  /** Moves it on to a later commit, unless it has left `from`. Files on another machine follow when they are next used. */
  advance(project: Project, id: string, from: string, to: string): Promise<boolean | "busy"> {
    return this.whileFree(id, async () => {
      const workspace = await this.get(project, id);
      if (this.custody.isElsewhere(workspace) && !workspace.draftSha) {
        if (workspace.headSha !== from) return workspace.headSha === to;
        await this.projects.mirrors.of(project).bundles.keep(to);
      } else if (!(await (await this.take(project, workspace)).advance?.(from, to))) return false;
      // A draft of the earlier commit would take the new one's changes back out.
      const saveDraft =
        workspace.draftSha && (await this.custody.draft(project, id, this.checkout(project, workspace)));
      await this.core.store.write(async (tx) => {
        await tx.update(tables.workspaces, { id }, { headSha: to });
        if (saveDraft) await saveDraft(tx);
      });
      return true;
    });
  }

  /** Shares with the cluster what this data folder holds from before there was one. */
  async adopt(): Promise<void> {
    const { cluster, store, log } = this.core;
    if (!cluster.shared) return;
    await this.projects.adopt();
    for (const { id, projectId } of await store.all(tables.workspaces, { machine: IsNull(), headSha: Not(IsNull()) })) {
      if (cluster.lost.aborted) return;
      try {
        const project = await this.projects.get(projectId);
        if (project.source.kind !== "folder" && existsSync(this.projects.mirrors.folderOf(project)))
          await this.using(id, async () => this.claim(project, await this.get(project, id)));
      } catch (error) {
        log.warn({ workspace: id, cause: messageOf(error) }, "A workspace could not be shared with other nodes");
      }
    }
  }

  /** Does some work unless a turn is using the workspace; one that starts meanwhile waits for it. */
  whileFree<Result>(id: string, work: () => Promise<Result>): Promise<Result | "busy"> {
    return this.using(id, async () => {
      const busy = await this.core.store.find(tables.threads, { workspaceId: id, leaseOwner: Not(IsNull()) });
      return busy ? "busy" : work();
    });
  }

  /**
   * The project's `setup`, if it should run here now. It runs the repository's own scripts, so never a fork's, and
   * with no sandbox only the default branch's, untouched by any agent.
   */
  async setupDue(project: Project, id: string): Promise<string | undefined> {
    const { setup } = this.projects.optionsOf(project);
    const workspace = setup ? await this.get(project, id) : undefined;
    if (!workspace || workspace.setUp || project.source.kind === "folder") return undefined;
    const { fromMr, baseSha, headSha } = workspace;
    if (!this.core.sandbox) return fromMr === null && baseSha === headSha ? setup : undefined;
    return fromMr !== null && (await this.mergeRequests.read(project, fromMr)).fromFork ? undefined : setup;
  }

  private using<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    return this.core.cluster.exclusively(`workspace ${id}`, work);
  }

  /** In a cluster, a workspace that has no machine yet is this one's if its branch is here. */
  private async claim(project: Project, workspace: Workspace): Promise<Workspace> {
    const { id } = workspace;
    const { machine } = this.custody;
    if (!machine || workspace.machine) return workspace;
    const saveDraft = await this.custody.draft(project, id, this.checkout(project, workspace));
    if (!saveDraft) return workspace;
    return this.core.store.write(async (tx) => {
      await saveDraft(tx);
      await tx.update(tables.workspaces, { id }, { machine });
      await this.tidyLater(tx, workspace);
      return tx.get(tables.workspaces, { id });
    });
  }

  /** What a background job wrote after the last turn is committed first, so no work is lost. */
  private async tidy(project: Project, id: string): Promise<void> {
    const { store } = this.core;
    const outcome = await this.whileFree(id, async () => {
      const workspace = await this.claim(project, await this.get(project, id));
      const checkout = this.checkout(project, workspace);
      if (this.custody.isElsewhere(workspace)) return checkout.rebuild?.();
      if (workspace.machine) await this.custody.refresh(project, workspace, checkout);
      const headSha = await checkout.snapshot({ message: "Keep what changed after the last turn", author: "Deckhand" });
      await store.write(async (tx) => {
        if (headSha) await this.custody.record(tx, id, headSha);
        await tx.update(tables.workspaces, { id }, { setUp: false });
      });
      await checkout.remove();
    });
    if (outcome === "busy") await store.write((tx) => this.tidyLater(tx, { id, projectId: project.id }));
  }

  /** Each machine tidies its own copy. */
  private tidyLater(tx: Tx, { id, projectId }: Pick<Workspace, "id" | "projectId">): Promise<void> {
    const { machine } = this.custody;
    const idleAt = Date.now() + this.core.settings.limits.idleWorkspaceHours * 3_600_000;
    return this.addTidying(tx, machine ? `${id} ${machine}` : id, { projectId, id, machine }, idleAt);
  }

  private async base(project: Project, { fromMr }: Workspace): Promise<string | undefined> {
    const mirror = this.projects.mirror(project);
    if (fromMr !== null) {
      const { headSha } = await this.mergeRequests.read(project, fromMr);
      await mirror.fetchMergeRequest(fromMr, [headSha]);
      return headSha;
    }
    const { defaultBranch } = await this.projects.sync(project).catch((error) => {
      this.core.log.warn(
        { project: project.name, cause: messageOf(error) },
        "A thread starts from the last fetched commit",
      );
      return project;
    });
    return mirror.tip(defaultBranch);
  }
}
