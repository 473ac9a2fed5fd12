import { LRUCache } from "lru-cache";
import type { View } from "../model/index.ts";
import { tables } from "../store/index.ts";
import type { DeliveryContext } from "./delivery.ts";

/** Carries a turn's progress to its card, where another node is the one that delivers that card. */
export class Relay {
  private readonly due = new Map<string, { view: () => View; timer: NodeJS.Timeout }>();
  /** Not every turn has a card. */
  private readonly exists;
  private readonly topic;

  constructor(
    private readonly context: DeliveryContext,
    show: (id: string, view: View, atOnce: boolean) => void,
  ) {
    const fetchMethod = async (id: string) => (await context.store.find(tables.outbox, { id })) !== undefined;
    this.exists = new LRUCache<string, boolean>({ max: 5000, fetchMethod });
    this.topic = context.store.cluster.topic<Parameters<typeof show>>("progress", (news) => show(...news));
  }

  stream(id: string, view: () => View, atOnce: boolean): void {
    if (this.context.store.cluster.peers.length === 0 || this.exists.get(id) === false) return;
    const timer = this.due.get(id)?.timer ?? setTimeout(() => this.send(id, false), this.context.settings.intervalMs);
    this.due.set(id, { view, timer: timer.unref() });
    if (atOnce) this.send(id, true);
  }

  /** What was posted since is newer. */
  forget(id: string): void {
    clearTimeout(this.due.get(id)?.timer);
    this.due.delete(id);
  }

  private send(id: string, atOnce: boolean): void {
    const view = this.due.get(id)?.view();
    this.forget(id);
    const tell = async (exists?: boolean) => {
      if (exists && view) await this.topic.tell([id, this.context.secrets.scrubAll(view), atOnce]);
    };
    this.exists.fetch(id).then(tell, () => {});
  }
}
