import { setTimeout as sleep } from "node:timers/promises";
import {
  type Adapter,
  type Address,
  type Call,
  DeliveryError,
  KeyedQueue,
  type OutgoingFile,
  type Rate,
} from "../model/index.ts";
import type { DeliveryContext } from "./delivery.ts";
import { type LateCall, lateCalls } from "./late-calls.ts";
import type { Ledger } from "./ledger.ts";
import { type Counted, Pacer, type Urgency } from "./pacer.ts";

/** Makes one platform's outgoing calls, each in its turn. */
export class Courier {
  readonly pacer: Pacer;
  private readonly lanes = new KeyedQueue();

  constructor(
    readonly adapter: Adapter,
    private readonly context: DeliveryContext,
    private readonly ledger: Ledger,
  ) {
    this.pacer = new Pacer(context.settings.pacing);
  }

  /**
   * Waits for room, then makes the call. `make` should read the newest state, since the wait may have been long. `ripe`
   * is waited for last, with the call's place in its conversation kept.
   */
  async call<Result>(
    call: Call,
    to: Address,
    urgency: () => Urgency,
    make: () => Promise<Result>,
    ripe?: () => unknown,
  ) {
    const { cluster } = this.context.store;
    const rates = this.adapter.rates(call, to);
    const counted = await this.room(rates, urgency);
    const go = async () => {
      await ripe?.();
      // Nothing is awaited between this check and the call, so a node that has been replaced posts nothing.
      while (!cluster.sure) await cluster.confirm();
      return make();
    };
    try {
      // New messages in one conversation appear in the order in which they were sent.
      const inOrder = call === "send" && !to.position;
      return await (inOrder ? this.lanes.run(`${to.chat}/${to.mr}/${to.thread}`, go) : go());
    } catch (error) {
      if (error instanceof DeliveryError && error.retryAfterMs && rates[0]) {
        this.pacer.pause(rates[0], error.retryAfterMs);
        this.ledger.pause(this.adapter.platform, rates[0], error.retryAfterMs);
      }
      throw error;
    } finally {
      counted.answered();
    }
  }

  /** Keeps room, on every node, for one call until the returned function is called. */
  hold(rates: Rate[]): () => void {
    if (!this.context.settings.pacing) return () => {};
    const releases = [this.pacer.hold(rates), this.ledger.hold(this.adapter.platform, rates)];
    return () => releases.forEach((release) => release());
  }

  /** Call it when a call has ended. A message that is never edited cannot be put right. */
  ifReplaced({ only, draft, publishes }: Address, call: LateCall): void {
    const { cluster } = this.context.store;
    if (cluster.sure || only || draft || publishes || !(this.adapter.streams || this.adapter.find)) return;
    cluster.confirm().catch(() => lateCalls.report(call));
  }

  private async room(rates: Rate[], urgency: () => Urgency): Promise<Counted> {
    for (; ; await sleep(Math.random() * 20)) {
      const here = await this.pacer.turn(rates, urgency);
      if (!this.context.settings.pacing) return here;
      const everywhere = await this.ledger.enter(this.adapter.platform, rates, here);
      if (!this.pacer.isOverdrawn(rates)) return everywhere;
      everywhere.withdrawn();
    }
  }

  /** The id of a page that may or may not have been sent. */
  async find(to: Address, key: string, since: number): Promise<string | undefined> {
    const { adapter } = this;
    if (!adapter.find || to.only) return undefined;
    try {
      return await this.call(
        "find",
        to,
        () => "final",
        async () => adapter.find?.(to, key, since),
      );
    } catch (error) {
      // Where looking is not allowed, a second copy is better than none.
      if (error instanceof DeliveryError && error.remedy !== "retry" && error.remedy !== "unsure") return undefined;
      throw error;
    }
  }

  upload(to: Address, file: OutgoingFile, key: string): Promise<void> {
    return this.call(
      "upload",
      to,
      () => "final",
      async () => this.adapter.upload?.(to, file, key),
    );
  }
}
