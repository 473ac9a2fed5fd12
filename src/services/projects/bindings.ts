import {
  type DeclaredProject,
  messageOf,
  NotHere,
  type Person,
  Problem,
  type Project,
  splitRef,
} from "../../model/index.ts";
import { tables } from "../../store/index.ts";
import type { Core } from "../core.ts";
import type { Members } from "../members/members.ts";
import type { Projects } from "./projects.ts";
import { registerWebhook } from "./webhook.ts";

/** Which chat means which project. What config.yaml declares wins over what was bound from chat. */
export class Bindings {
  private readonly declared = new Map<DeclaredProject, Promise<Project>>();

  constructor(
    private readonly core: Core,
    private readonly projects: Projects,
    private readonly members: Members,
  ) {}

  /** Makes the projects that config.yaml declares. One that fails is tried again when it is next needed. */
  async start(): Promise<void> {
    await Promise.all(
      this.core.settings.projects.map((declared) =>
        this.prepare(declared).catch((error) => {
          this.core.log.error(
            { project: declared.name, cause: messageOf(error) },
            "A project in config.yaml is not usable",
          );
        }),
      ),
    );
  }

  async projectOf(chat: string): Promise<Project | undefined> {
    const declared = this.declaredFor(chat);
    if (declared) return this.projects.get((await this.prepare(declared)).id);

    let binding = await this.core.store.find(tables.bindings, { chat });
    if (!binding && splitRef(chat).platform === "gitlab") {
      // The event may be for a declared project that is still being cloned.
      await this.start();
      binding = await this.core.store.find(tables.bindings, { chat });
    }
    return binding && this.projects.get(binding.projectId);
  }

  /** In a direct chat: the project that they chose, else their only one. */
  async projectFor(person: Person, chat: string): Promise<Project | undefined> {
    const theirs = await this.projectsOf(person);
    const pointer = await this.core.store.find(tables.pointers, { personId: person.id, chat });
    return theirs.find(({ id }) => id === pointer?.projectId) ?? (theirs.length === 1 ? theirs[0] : undefined);
  }

  async projectsOf(person: Person): Promise<Project[]> {
    const all = await this.projects.all();
    const belongs = await Promise.all(all.map((project) => this.members.belongs(project, person)));
    return all.filter((_, index) => belongs[index]);
  }

  async choose(person: Person, chat: string, project: Project): Promise<void> {
    const pointer = { personId: person.id, chat, projectId: project.id, threadId: null };
    await this.core.store.write((tx) => tx.put(tables.pointers, pointer));
  }

  /** The chats where people talk about a project; its GitLab side is not one of them. */
  async chatsOf(project: Project): Promise<string[]> {
    const bound = await this.core.store.all(tables.bindings, { projectId: project.id });
    const declared = this.core.settings.projects.find(({ name }) => name === project.name)?.chats ?? [];
    const chats = bound.map(({ chat }) => chat).filter((chat) => !this.declaredFor(chat));
    return [...declared, ...chats].filter((chat) => splitRef(chat).platform !== "gitlab");
  }

  /** Throws unless this chat's binding may be changed from chat. */
  checkChangeable(chat: string): void {
    const declared = this.declaredFor(chat);
    if (declared) throw new Problem((t) => t.project.boundInFile(declared.name));
    if (splitRef(chat).platform === "gitlab") throw new Problem((t) => t.project.notFromGitLab);
  }

  /** The project with this name, made now if config.yaml declares it. */
  named(name: string): Promise<Project | undefined> {
    const declared = this.core.settings.projects.find((project) => project.name.toLowerCase() === name.toLowerCase());
    return declared ? this.prepare(declared).then(({ id }) => this.projects.get(id)) : this.projects.named(name);
  }

  async bind(chat: string, project: Project): Promise<void> {
    await this.core.store.write((tx) => tx.put(tables.bindings, { chat, projectId: project.id }));
  }

  async unbind(chat: string): Promise<boolean> {
    this.checkChangeable(chat);
    return (await this.core.store.write((tx) => tx.remove(tables.bindings, { chat }))) > 0;
  }

  private declaredFor(chat: string): DeclaredProject | undefined {
    return this.core.settings.projects.find(({ chats }) => chats.includes(chat));
  }

  private prepare(declared: DeclaredProject): Promise<Project> {
    let project = this.declared.get(declared);
    if (!project) {
      this.declared.set(declared, (project = this.make(declared)));
      project.catch(() => this.declared.delete(declared));
    }
    return project;
  }

  private async make({ name, repo }: DeclaredProject): Promise<Project> {
    const known = await this.projects.named(name);
    // GitLab being down must not stop work on a project that is already here.
    const path = this.core.codeHost?.pathOf(repo) ?? repo;
    const unchanged = known?.name === name && known.source.kind === "gitlab" && known.source.path === path;
    const project = unchanged ? known : await this.ensure(name, repo);

    void registerWebhook(this.core, project).then((webhook) => {
      if (webhook?.problem)
        this.core.log.info({ project: name, cause: webhook.problem.message }, "No webhook was registered");
    });
    return project;
  }

  /** Every node reads the same config.yaml, and a path in it is one machine's, even while that one restarts. */
  private ensure(name: string, repo: string): Promise<Project> {
    return this.projects.ensure({ name, repo, stays: true }).catch(async (error: unknown) => {
      const known = error instanceof NotHere ? await this.projects.named(name) : undefined;
      if (known?.machine && known.machine !== this.core.cluster.self.machine) return known;
      throw error;
    });
  }
}
