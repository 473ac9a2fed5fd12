import type { JobRow, Tx } from "../store/index.ts";
import type { Alarm, Ring } from "./alarm.ts";

/** The longest delay that a timer holds. */
const longestTimerMs = 2 ** 31 - 1;

/** The alarm on SQLite: a timer in this process for each job, and no polling. */
export class Timers implements Alarm {
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private stopped = false;

  constructor(private readonly ring: Ring) {}

  set(tx: Tx, { id, stamp, runAt }: JobRow): void {
    const wait = () => {
      clearTimeout(this.timers.get(id));
      this.timers.delete(id);
      if (this.stopped) return;
      const delay = runAt - Date.now();
      if (delay > 0) this.timers.set(id, setTimeout(wait, Math.min(delay, longestTimerMs)));
      else this.ring({ id, stamp });
    };
    tx.onCommit(wait);
  }

  async start(): Promise<void> {}

  async stop(): Promise<void> {
    this.stopped = true;
    for (const timer of this.timers.values()) clearTimeout(timer);
  }
}
