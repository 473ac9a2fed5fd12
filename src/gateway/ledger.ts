import { LRUCache } from "lru-cache";
import { newId, type Rate } from "../model/index.ts";
import type { Store } from "../store/index.ts";
import type { Counted, Pacer } from "./pacer.ts";

type Line = { platform: string } & (
  | { call: string; rates: Rate[] }
  | { call: string; end: keyof Counted }
  | { hold: string; rates?: Rate[] }
  | { paused: Rate; ms: number }
);

/** Makes every node's pacer count every node's calls, since a platform's limits are on the app as a whole. */
export class Ledger {
  /** Other nodes' calls that have yet to be answered. */
  private readonly open = new LRUCache<string, Counted>({ max: 10_000 });
  /** The ways to give up the room that their cards hold. */
  private readonly held = new LRUCache<string, () => void>({ max: 10_000, dispose: (release) => release() });
  private readonly topic;

  constructor(
    private readonly cluster: Store["cluster"],
    pacerOf: (platform: string) => Pacer | undefined,
  ) {
    this.topic = cluster.topic<Line>("calls", (line) => {
      const pacer = pacerOf(line.platform);
      if ("paused" in line) pacer?.pause(line.paused, line.ms);
      else if ("hold" in line) this.held.set(line.hold, line.rates && pacer?.hold(line.rates));
      else if ("rates" in line) this.open.set(line.call, pacer?.count(line.rates));
      else this.open.get(line.call)?.[line.end]();
    });
  }

  /** Tells the others of a call that was counted here. Once this resolves, all that they told before is counted too. */
  async enter(platform: string, rates: Rate[], counted: Counted): Promise<Counted> {
    if (this.cluster.peers.length === 0 || rates.length === 0) return counted;
    const call = newId();
    const ending = (end: keyof Counted) => () => {
      counted[end]();
      void this.topic.tell({ platform, call, end });
    };
    await this.topic.tell({ platform, call, rates });
    return { answered: ending("answered"), withdrawn: ending("withdrawn") };
  }

  /** Returns the way to say that the room is free again. */
  hold(platform: string, rates: Rate[]): () => void {
    if (this.cluster.peers.length === 0) return () => {};
    const hold = newId();
    void this.topic.tell({ platform, hold, rates });
    return () => void this.topic.tell({ platform, hold });
  }

  pause(platform: string, paused: Rate, ms: number): void {
    void this.topic.tell({ platform, paused, ms });
  }
}
