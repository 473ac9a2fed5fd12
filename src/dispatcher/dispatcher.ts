import { setTimeout as sleep } from "node:timers/promises";
import type { Gateway } from "../gateway/index.ts";
import {
  type Adapter,
  backOffMs,
  type Click,
  explain,
  type Inbound,
  KeyedQueue,
  type MergeRequestEvent,
  type Message,
  messageOf,
  notice,
  NotHere,
  type PipelineFailure,
  Problem,
  type Profile,
  type Project,
  refOf,
} from "../model/index.ts";
import type { Actor, Core, Services } from "../services/index.ts";
import type { Command } from "./command.ts";
import { conversationOf, type Entry, Inbox } from "./inbox.ts";
import { withNames, withRefs } from "./mentions.ts";
import { type Middleware, through } from "./middleware.ts";
import { recognise } from "./recognise.ts";
import { type Desk, Request } from "./request.ts";
import { runCommand } from "./run-command.ts";
import { startTurn } from "./start-turn.ts";

interface Repertoire {
  commands: Command[];
  middleware: Middleware[];
}

/** An event that was being handled each time the process ended, this often, may be the reason that it did. */
const maxAttempts = 5;

/** The one way in: it stores each event, then makes it a command, a turn or news of a merge request. */
export class Dispatcher {
  /** What there is in a project, or outside any. */
  repertoire: (project?: Project) => Repertoire = () => ({ commands: [], middleware: [] });
  readonly adapters = new Map<string, Adapter>();
  private readonly desk: Desk;
  private readonly conversations = new KeyedQueue();
  private draining = false;

  constructor(
    private readonly core: Core,
    private readonly services: Services,
    private readonly gateway: Gateway,
  ) {
    this.desk = { core, services, inbox: new Inbox(core, (entry) => this.enqueue(entry)) };
  }

  receive(event: Inbound): Promise<void> {
    return this.desk.inbox.receive(event);
  }

  /** Receives an event and waits until it has been handled, for a caller that is there to be answered. */
  async handle(event: Inbound): Promise<void> {
    await this.receive(event);
    await this.conversations.run(conversationOf(event), async () => {});
    await this.desk.inbox.settled(event);
  }

  recover(): Promise<void> {
    return this.desk.inbox.recover();
  }

  get busy(): boolean {
    return this.conversations.busy;
  }

  /** From now on events go to another node, or else are only stored, for the next start. */
  drain(): void {
    this.draining = true;
  }

  /** A conversation's messages are handled in order. An event that cannot be settled, as when the database is down, waits. */
  private enqueue(entry: Entry): void {
    const { event } = entry;
    void this.conversations.run(conversationOf(event), async () => {
      for (let failures = 1; !this.draining; failures++) {
        try {
          await this.core.cluster.catchUp();
          return await (event.kind === "merge_request" || event.kind === "pipeline_failed"
            ? this.onNews(entry, event)
            : this.onRequest(entry, event));
        } catch (error) {
          this.core.log.error({ event: entry.id, cause: messageOf(error) }, "An event could not be handled yet");
          await sleep(backOffMs(failures));
        }
      }
      // If this fails too, it is recovered once this node has gone.
      await this.desk.inbox.pass(entry).catch(() => {});
    });
  }

  private async onNews(entry: Entry, event: MergeRequestEvent | PipelineFailure): Promise<void> {
    const project = await this.services.bindings.projectOf(refOf(event.platform, event.chat));
    await this.core.store.write(async (tx) => {
      this.desk.inbox.settle(tx, entry);
      if (!project) return;
      if (event.kind === "merge_request") await this.services.mergeRequests.changed(tx, project, event);
      else await this.services.triggers.pipelineFailed(tx, project, event);
    });
  }

  private async onRequest(entry: Entry, event: Message | Click): Promise<void> {
    const adapter = this.adapters.get(event.platform);
    if (!adapter) return;
    const request = new Request(this.desk, entry, event, adapter);
    try {
      if (entry.attempts >= maxAttempts) throw new Problem((t) => t.command.abandoned);
      const profile = await this.identify(adapter, event);
      if (event.approval) await this.onApproved(request, event.approval, profile);
      else if (event.kind === "click") await this.onClick(request, event, profile);
      else await this.onMessage(request, await withNames(adapter, event), profile);
    } catch (error) {
      if (error instanceof NotHere && (await this.desk.inbox.pass(entry, error.machine))) return;
      if (!(error instanceof Problem)) this.core.log.error({ event: entry.id, err: error }, "An event failed");
      await this.core.store.write((tx) => request.settle(tx, notice(explain(error, request.t), "error")));
    }
  }

  private async identify(adapter: Adapter, event: Message | Click): Promise<Profile> {
    try {
      return await adapter.identify(event);
    } catch (error) {
      this.core.log.warn(
        { user: refOf(event.platform, event.sender.id), cause: messageOf(error) },
        "A user could not be looked up",
      );
      // Whoever is in a chat can read it already, but anyone at all can comment on a public merge request.
      return { role: event.replyTo.mr === undefined ? "viewer" : null };
    }
  }

  private async onClick(request: Request, click: Click, profile: Profile): Promise<void> {
    const pressed = await this.gateway.pressed(click.button);
    const inPlace = pressed?.address.platform === click.platform && pressed.address.chat === click.chat;
    if (pressed && inPlace) request.replyTo = { ...pressed.address, only: undefined };

    const actor = await request.resolve(profile, inPlace ? pressed?.projectId : null);
    await this.perform(request, actor, inPlace && pressed?.command ? `/${pressed.command}` : "");
  }

  private async onApproved(request: Request, id: string, profile: Profile): Promise<void> {
    const { projectId, requesterId, cardAt, subject } = await this.services.commandApprovals.approved(id);
    request.replyTo = cardAt;
    const actor = await request.resolve(profile, projectId);
    if (actor.person.id !== requesterId) throw new Problem((t) => t.approval.unknown(id));
    await this.perform(request, actor, subject.line);
  }

  private async onMessage(request: Request, message: Message, profile: Profile): Promise<void> {
    const actor = await request.resolve(profile);
    const bare =
      message.parts.every((part) => part.type === "text" && !part.text.trim()) && !message.inThread && !message.quotes;
    await this.perform(request, actor, bare && request.project ? "/help" : withRefs(message), message);
  }

  /** Runs the command that `text` is, or else makes the message a turn. */
  private async perform(request: Request, actor: Actor, text: string, message?: Message): Promise<void> {
    const { project, event } = request;
    const { commands, middleware } = this.repertoire(project);
    const recognised = recognise(text, commands);
    if (recognised && "mistake" in recognised) throw recognised.mistake;

    // A command may need the project's files. A turn finds its own way there.
    const home =
      recognised && this.core.cluster.peers.find(({ machine, ready }) => ready && machine === project?.machine);
    if (home && (await this.desk.inbox.pass(request.entry, home.machine, { untried: true }))) return;

    const handle = async () => {
      if (!recognised) {
        if (!message) throw new Problem((t) => t.command.staleButton);
        return startTurn(request, actor, message);
      }
      // A command may be about someone who has never spoken to the bot.
      for (const { id, text: name } of message?.mentions ?? []) {
        if (name !== `@${id}`) await this.services.people.known(refOf(event.platform, id), name.slice(1));
      }
      await runCommand(request, actor, recognised, commands);
    };
    const command = recognised?.command.name;
    // Or a faulty middleware could never be reloaded or turned off.
    const chain = command?.split(" ")[0] === "plugin" ? [] : middleware;
    const ends = { handle, answer: request.answer.bind(request), log: this.core.log };
    await through(chain, { event, actor, project, command }, ends);
  }
}
