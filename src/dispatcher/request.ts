import type { Gateway } from "../gateway/index.ts";
import {
  type Adapter,
  type Address,
  type Click,
  idFrom,
  type Message,
  type Person,
  Problem,
  type Profile,
  type Project,
  refOf,
  type View,
} from "../model/index.ts";
import type { Actor, Core, Place, Services } from "../services/index.ts";
import type { Tx } from "../store/index.ts";
import type { Wording } from "../wording/index.ts";
import type { Command } from "./command.ts";
import type { Entry, Inbox } from "./inbox.ts";
import type { Middleware } from "./middleware.ts";
import { type Reply, viewOf } from "./reply.ts";

export interface DispatchContext {
  core: Core;
  services: Services;
  gateway: Gateway;
  inbox: Inbox;
  /** What there is in a project, or outside any. */
  repertoire(project?: Project): { commands: Command[]; middleware: Middleware[] };
}

/** The id of the turn or the reply that an event leads to. */
export function requestIdOf({ platform, id }: Message | Click): string {
  return idFrom(refOf(platform, id));
}

/** A message or click while it is being handled: who it is from, which project it is about, and the way to answer. */
export class Request {
  readonly id: string;
  readonly chat: string;
  readonly direct: boolean;
  replyTo: Address;
  project?: Project;
  private sender?: Person;
  /** The reply's progress, once a command has shown any. */
  private opened?: Promise<void>;

  constructor(
    readonly context: DispatchContext,
    readonly entry: Entry,
    readonly event: Message | Click,
    readonly adapter: Adapter,
  ) {
    this.id = requestIdOf(event);
    this.chat = refOf(event.platform, event.chat);
    this.direct = event.kind === "message" && event.direct;
    this.replyTo = event.replyTo;
  }

  get t(): Wording {
    return this.context.services.projects.wording(this.project);
  }

  /** Resolves chat to project, which happens here and nowhere else. A button is about its own card's project. */
  async resolve(profile: Profile, cardProjectId?: string | null): Promise<Actor> {
    if (this.event.platform === "web") return this.resolveCaller();
    const { people, bindings, projects, members } = this.context.services;
    const ref = refOf(this.event.platform, this.event.sender.id);
    const person = await people.known(ref, profile.name ?? this.event.sender.name);
    this.sender = person;

    const bound = await bindings.projectOf(this.chat);
    if (cardProjectId) this.project = await projects.get(cardProjectId);
    else this.project = bound ?? (this.direct ? await bindings.projectFor(person, this.chat) : undefined);
    return members.actor(person, ref, profile, this.project, bound?.id === this.project?.id);
  }

  place({ person }: Actor): Place | undefined {
    const { project, chat, replyTo, direct, event } = this;
    return project && { project, person, chat, replyTo, direct, inThread: event.kind === "click" || event.inThread };
  }

  /** Says how to get a project here. */
  async noProject({ person }: Actor): Promise<Problem> {
    const onGitLab = this.replyTo.mr !== undefined;
    if (!this.direct) return new Problem((t) => (onGitLab ? t.project.unboundOnGitLab : t.project.unbound));
    const names = (await this.context.services.bindings.projectsOf(person)).map((project) => project.name);
    return new Problem((t) => (names.length > 0 ? t.project.chooseOne(names) : t.project.noneOfYours));
  }

  progress(view: View): void {
    const { store, outbox } = this.context.core;
    if (this.opened) outbox.stream(this.replyKey, () => view);
    // Progress that cannot be stored is no loss: the reply's own write reports the fault.
    else this.opened = store.write((tx) => this.post(tx, view, true)).catch(() => {});
  }

  /** Settles the event with what a command or a middleware returned. */
  answer(reply: Reply): Promise<void> {
    const view = viewOf(reply);
    return this.context.core.store.write((tx) => this.settle(tx, view));
  }

  /** Marks the event handled, and posts the reply if there is one. Only the presser needs to see a button's failure. */
  async settle(tx: Tx, reply?: View): Promise<void> {
    this.context.inbox.settle(tx, this.entry);
    if (this.direct && this.sender) await this.context.services.sessions.noteDirect(tx, this.chat, this.sender);
    if (reply) await this.post(tx, reply, false);
  }

  /** On the web the sender is a credential, which may allow less than its person's role, and the chat is a session. */
  private async resolveCaller(): Promise<Actor> {
    const { credentials, sessions, access } = this.context.services;
    const caller = await credentials.holder(this.event.sender.id);
    if (!caller) throw new Problem((t) => t.api.signIn);
    this.project = (await sessions.get(this.event.chat, caller.person)).project;
    return access.actor(caller, this.project);
  }

  private get replyKey(): string {
    return `reply:${this.id}`;
  }

  private post(tx: Tx, view: View, progress: boolean): Promise<void> {
    const aside = this.event.kind === "click" && view.tone === "error";
    const to = aside ? { ...this.replyTo, only: this.event.sender.id } : this.replyTo;
    return this.context.core.outbox.post(tx, {
      key: this.replyKey,
      projectId: this.project?.id ?? null,
      to,
      view,
      progress,
    });
  }
}
