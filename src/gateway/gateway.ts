import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { type Adapter, type Address, idFrom, newId, type Outbox, type Post, type View } from "../model/index.ts";
import { MoreThan, type OutboxRow, tables, type Tx, type Where } from "../store/index.ts";
import { buttonId, messageIdOf } from "./buttons.ts";
import { Courier } from "./courier.ts";
import { Delivery, type DeliveryContext, giveUpAfterMs } from "./delivery.ts";
import { type LateCall, lateCalls } from "./late-calls.ts";
import { Ledger } from "./ledger.ts";
import { Relay } from "./relay.ts";

/** What a pressed button meant, and where it was. `command` is absent if the message no longer has that button. */
export interface Pressed {
  projectId: string | null;
  address: Address;
  command?: string;
}

/** The only part of Deckhand that talks to people: it stores each wanted message, and sees it onto its platform. */
export class Gateway implements Outbox<Tx> {
  private readonly couriers = new Map<string, Courier>();
  private readonly deliveries = new Map<string, Delivery>();
  /** So that streaming a token costs no hash. */
  private readonly ids = new LRUCache<string, string>({ max: 5000, memoMethod: (key) => idFrom(key) });
  private readonly stopping = new AbortController();
  private readonly context: DeliveryContext;
  private readonly ledger: Ledger;
  private readonly relay: Relay;
  private readonly changed;

  constructor(context: Omit<DeliveryContext, "stopped">) {
    const { cluster } = context.store;
    this.context = { ...context, stopped: AbortSignal.any([this.stopping.signal, cluster.lost]) };
    this.ledger = new Ledger(cluster, (platform) => this.couriers.get(platform)?.pacer);
    this.relay = new Relay(this.context, (id, view, atOnce) => this.deliveries.get(id)?.stream(() => view, atOnce));
    this.changed = cluster.topic<{ id: string; owner: string }>("outbox", ({ id, owner }) => {
      // As a write, which comes after those that record what this node has sent.
      const follow = async (tx: Tx) => {
        const row = await tx.find(tables.outbox, { id, owner, state: "pending" });
        if (row) tx.onCommit(() => this.deliver(row, true));
      };
      return owner === cluster.self.id && context.store.write(follow);
    });
  }

  serve(adapter: Adapter): void {
    this.couriers.set(adapter.platform, new Courier(adapter, this.context, this.ledger));
  }

  /** Messages that are under way still go out. Later ones are kept. */
  drop(platform: string): void {
    this.couriers.delete(platform);
  }

  /** Takes up what was left by a process that has ended. */
  recover(): Promise<void> {
    return this.takeOver({ state: "pending" });
  }

  /** Tries again what failed within a day, since the operator may have fixed the cause, and what was sent too late. */
  retryFailed(): Promise<void> {
    if (this.context.store.cluster.shared) lateCalls.repairWith((call) => this.repair(call));
    return this.takeOver({ state: "failed", updatedAt: MoreThan(Date.now() - giveUpAfterMs) });
  }

  /** A message that is on its way stays with its node, so that only one ever edits it. */
  async post(tx: Tx, post: Post): Promise<void> {
    const id = this.ids.memo(post.key);
    const { self } = this.context.store.cluster;
    const live = this.deliveries.get(id)?.row;
    const known = post.first ? undefined : live?.progress ? live : await tx.find(tables.outbox, { id });
    const pending = known?.state === "pending";
    const owner = pending && known.owner && tx.isAlive(known.owner) ? known.owner : self.id;

    const now = Date.now();
    const view = this.context.secrets.scrubAll(post.view);
    const progress = post.progress ?? false;
    const wanted = { view, progress, owner, stamp: newId(), state: "pending", updatedAt: now } as const;
    const fresh = { id, projectId: post.projectId, address: post.to, pages: [], filesSent: [], createdAt: now };
    const row = { ...(known ?? fresh), ...wanted };
    if (known) await tx.update(tables.outbox, { id }, wanted);
    else tx.insert(tables.outbox, row);

    tx.onCommit(() => this.relay.forget(id));
    if (owner === self.id) tx.onCommit(() => this.deliver(row, pending));
    else tx.announce(this.changed, { id, owner });
  }

  stream(key: string, view: () => View, atOnce = false): void {
    if (!this.context.settings.streaming) return;
    const id = this.ids.memo(key);
    const delivery = this.deliveries.get(id);
    if (delivery) delivery.stream(view, atOnce);
    else this.relay.stream(id, view, atOnce);
  }

  async delivered(key: string): Promise<boolean> {
    const { store, stopped } = this.context;
    for (const id = idFrom(key); !stopped.aborted; await sleep(50)) {
      const delivery = this.deliveries.get(id);
      if (delivery) return delivery.done;
      const row = await store.find(tables.outbox, { id });
      if (row?.state !== "pending" || !this.couriers.has(row.address.platform)) return row?.state === "delivered";
    }
    return false;
  }

  async messageId(key: string): Promise<string | undefined> {
    await this.delivered(key);
    return (await this.context.store.find(tables.outbox, { id: idFrom(key) }))?.pages[0]?.id;
  }

  async pressed(button: string): Promise<Pressed | undefined> {
    const row = await this.context.store.find(tables.outbox, { id: messageIdOf(button) });
    if (!row) return undefined;
    const command = row.view.buttons?.find((candidate) => buttonId(row.id, candidate) === button)?.command;
    return { projectId: row.projectId, address: row.address, command };
  }

  get busy(): boolean {
    return [...this.deliveries.values()].some((delivery) => !delivery.resting);
  }

  stop(): void {
    this.stopping.abort();
  }

  /** Once the message is final, it is shown again. A page that it does not need then says so. */
  private async repair({ id, page }: LateCall): Promise<void> {
    const { store, stopped } = this.context;
    const showAgain = async (tx: Tx) => {
      const row = await tx.find(tables.outbox, { id });
      if (row?.state !== "delivered") return row?.state !== "pending";
      const stray = page && !row.pages.some((sent) => sent.id === page.id) ? [page] : [];
      await this.adopt(tx, { ...row, pages: [...row.pages, ...stray] });
      return true;
    };
    stopped.throwIfAborted();
    while (!(await store.write(showAgain))) await sleep(1000, undefined, { signal: stopped });
  }

  private async adopt(tx: Tx, row: OutboxRow): Promise<void> {
    const ours = { owner: this.context.store.cluster.self.id, state: "pending", pages: row.pages } as const;
    await tx.update(tables.outbox, { id: row.id }, ours);
    tx.onCommit(() => this.deliver({ ...row, ...ours }, true));
  }

  private takeOver(where: Where<OutboxRow>): Promise<void> {
    return this.context.store.write(async (tx) => {
      for (const row of await tx.all(tables.outbox, where, { order: { createdAt: "ASC" } })) {
        const left = row.state === "failed" || !tx.isAlive(row.owner);
        if (left && this.couriers.has(row.address.platform)) await this.adopt(tx, row);
      }
    });
  }

  /** `inDoubt`: the platform may show more than the row says. */
  private deliver(row: OutboxRow, inDoubt: boolean): void {
    const underWay = this.deliveries.get(row.id);
    if (underWay) return underWay.post(row);
    // A platform that is no longer configured keeps its messages until it is again.
    const courier = this.couriers.get(row.address.platform);
    if (!courier) return;
    const delivery = new Delivery(this.context, courier, row, inDoubt, () => this.deliveries.delete(row.id));
    this.deliveries.set(row.id, delivery);
  }
}
