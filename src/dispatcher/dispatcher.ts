import { setTimeout as sleep } from "node:timers/promises";
import type { Gateway } from "../gateway/index.ts";
import {
  type Adapter,
  backOffMs,
  type Click,
  type Inbound,
  KeyedQueue,
  type MergeRequestEvent,
  type Message,
  messageOf,
  type PipelineFailure,
  refOf,
} from "../model/index.ts";
import type { Core, Services } from "../services/index.ts";
import { handleRequest } from "./handle-request.ts";
import { conversationOf, type Entry, Inbox } from "./inbox.ts";
import { type DispatchContext, Request } from "./request.ts";

/** The one way in: it stores each event, then makes it a command, a turn or news of a merge request. */
export class Dispatcher {
  repertoire: DispatchContext["repertoire"] = () => ({ commands: [], middleware: [] });
  readonly adapters = new Map<string, Adapter>();
  private readonly context: DispatchContext;
  private readonly conversations = new KeyedQueue();
  private draining = false;

  constructor(
    private readonly core: Core,
    private readonly services: Services,
    gateway: Gateway,
  ) {
    const inbox = new Inbox(core, (entry) => this.enqueue(entry));
    this.context = { core, services, gateway, inbox, repertoire: (project) => this.repertoire(project) };
  }

  receive(event: Inbound): Promise<void> {
    return this.context.inbox.receive(event);
  }

  /** Receives an event and waits until it has been handled, for a caller that is there to be answered. */
  async handle(event: Inbound): Promise<void> {
    await this.receive(event);
    await this.conversations.run(conversationOf(event), async () => {});
    await this.context.inbox.settled(event);
  }

  recover(): Promise<void> {
    return this.context.inbox.recover();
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
      await this.context.inbox.pass(entry).catch(() => {});
    });
  }

  private async onNews(entry: Entry, event: MergeRequestEvent | PipelineFailure): Promise<void> {
    const project = await this.services.bindings.projectOf(refOf(event.platform, event.chat));
    await this.core.store.write(async (tx) => {
      this.context.inbox.settle(tx, entry);
      if (!project) return;
      if (event.kind === "merge_request") await this.services.mergeRequests.changed(tx, project, event);
      else await this.services.triggers.pipelineFailed(tx, project, event);
    });
  }

  private async onRequest(entry: Entry, event: Message | Click): Promise<void> {
    const adapter = this.adapters.get(event.platform);
    if (adapter) await handleRequest(new Request(this.context, entry, event, adapter));
  }
}
