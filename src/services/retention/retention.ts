import { setTimeout as sleep } from "node:timers/promises";
import { dayMs, messageOf } from "../../model/index.ts";
import type { Core } from "../core.ts";
import { sweeps } from "./sweeps.ts";

const everyMs = 6 * 3_600_000;
/** Between two batches, in which turns have the database to themselves. */
const restMs = 25;

/** Removes what is older than the `retention` settings allow, at the start and every few hours. */
export class Retention {
  private readonly closing = new AbortController();
  private running?: Promise<void>;

  constructor(private readonly core: Pick<Core, "store" | "settings" | "log">) {}

  start(): void {
    const { signal } = this.closing;
    this.running = (async () => {
      while (!signal.aborted) {
        await this.sweep();
        await sleep(everyMs, undefined, { signal, ref: false }).catch(() => {});
      }
    })();
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.running;
  }

  async sweep(): Promise<void> {
    const { store, settings, log } = this.core;
    for (const key of Object.keys(sweeps) as (keyof typeof sweeps)[]) {
      const days = settings.retention[key];
      if (days === Infinity) continue;
      let rows = 0;
      try {
        for await (const count of sweeps[key](store, Date.now() - days * dayMs)) {
          rows += count;
          if (this.closing.signal.aborted) return;
          await sleep(restMs);
        }
      } catch (error) {
        log.warn({ key, cause: messageOf(error) }, "Old data could not be removed yet");
      }
      if (rows > 0) log.info({ key, rows }, "Removed old data");
      if (this.closing.signal.aborted) return;
    }
  }
}
