import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { type Inbound, refOf } from "../model/index.ts";
import type { Core } from "../services/index.ts";
import { In, isDuplicate, IsNull, Not, Raw, tables, type Tx } from "../store/index.ts";

/** A stored event that has not been handled. */
export interface Entry {
  id: string;
  event: Inbound;
  /** How many processes have ended while handling it. */
  attempts: number;
  /** The machines that could not handle it. */
  tried?: string[];
}

const unhandled = { event: Not(IsNull()) };
const twinOrAhead = (id: string, conversation: string) => ({
  id: Raw((column) => `(${column} = :id OR (conversation = :conversation AND event IS NOT NULL))`, {
    id,
    conversation,
  }),
});
const clearEvents = (tx: Tx, ids: string[]) => tx.update(tables.inbox, { id: In(ids) }, { event: null });

/** Where every event is stored before it is acknowledged. Its unique id is the de-duplication. */
export class Inbox {
  /** Twins come within moments of each other, and need not fail a shared commit to be known. */
  private readonly recent = new LRUCache<string, Promise<void>>({ max: 2000 });
  private readonly handed;

  /** `onOurs` gets each entry that this node is to handle, in order. */
  constructor(
    private readonly core: Core,
    private readonly onOurs: (entry: Entry) => void,
  ) {
    this.handed = core.cluster.topic<{ id: string; owner: string; tried?: string[] }>("inbox", (news) => {
      const { id, owner, tried } = news;
      if (owner !== core.cluster.self.id) return undefined;
      // As a write, since those take place in the order in which they were asked for.
      return core.store.write(async (tx) => {
        const { event, attempts } = await tx.get(tables.inbox, { id });
        if (event) tx.onCommit(() => onOurs({ id, event, attempts, tried }));
      });
    });
  }

  receive(event: Inbound): Promise<void> {
    const id = refOf(event.platform, event.id);
    let stored = this.recent.get(id);
    if (!stored) this.recent.set(id, (stored = this.insert(id, event)));
    return stored;
  }

  /** Call it in the write that holds the event's effect, so that the effect happens once. */
  settle(tx: Tx, { id }: Entry): void {
    tx.gather(clearEvents, id);
  }

  /** Resolves once an event that may be with another node has been handled. */
  async settled({ platform, id }: Inbound): Promise<void> {
    const { cluster, store } = this.core;
    while (cluster.shared && (await store.find(tables.inbox, { id: refOf(platform, id), ...unhandled }))) {
      cluster.lost.throwIfAborted();
      await sleep(20);
    }
  }

  /**
   * Gives an entry to the node on `machine`, or else to any that has not had it. Says whether there was one.
   * One that is `untried` here may come back.
   */
  async pass({ id, tried: before = [] }: Entry, machine?: string, { untried = false } = {}): Promise<boolean> {
    const { cluster, store } = this.core;
    const tried = untried ? before : [...before, cluster.self.machine];
    if (!cluster.shared) return false;
    return store.write(async (tx) => {
      const others = tx.nodes.filter((node) => node.ready && !tried.includes(node.machine));
      const owner = others.find((node) => node.machine === (machine ?? node.machine))?.id;
      if (!owner) return false;
      await tx.update(tables.inbox, { id }, { owner });
      tx.announce(this.handed, { id, owner, tried });
      return true;
    });
  }

  /** Takes over what was acknowledged by a process that has since ended. */
  async recover(): Promise<void> {
    await this.core.store.write(async (tx) => {
      for (const row of await tx.all(tables.inbox, unhandled, { order: { seq: "ASC" } })) {
        if (tx.isAlive(row.owner)) continue;
        const entry = { id: row.id, event: row.event as Inbound, attempts: row.attempts + 1 };
        await tx.update(tables.inbox, { id: entry.id }, { attempts: entry.attempts, owner: this.core.cluster.self.id });
        tx.onCommit(() => this.onOurs(entry));
      }
    });
  }

  private async insert(id: string, received: Inbound): Promise<void> {
    const { cluster, store, secrets } = this.core;
    const event = received.kind === "message" ? { ...received, parts: secrets.scrubAll(received.parts) } : received;
    const entry = { id, event, attempts: 0 };
    const conversation = conversationOf(event);
    try {
      await store.write(async (tx) => {
        // A twin often goes to another node, and must not fail everything that shares its commit there.
        const known = cluster.shared
          ? await tx.all(tables.inbox, twinOrAhead(id, conversation), { order: { seq: "DESC" } })
          : [];
        if (known.some((row) => row.id === id)) return;
        const [ahead] = known;
        const owner = ahead?.owner ?? cluster.self.id;
        tx.insert(tables.inbox, { ...entry, conversation, owner, receivedAt: Date.now() });
        if (ahead) tx.announce(this.handed, { id, owner });
        else tx.onCommit(() => this.onOurs(entry));
      });
    } catch (error) {
      if (isDuplicate(error)) return;
      this.recent.delete(id);
      throw error;
    }
  }
}

export function conversationOf(event: Inbound): string {
  const within = event.kind === "message" && (event.direct || event.replyTo.thread);
  return within ? `${event.platform}/${event.chat}/${within}` : refOf(event.platform, event.id);
}
