import { setMaxListeners } from "node:events";
import { backOffMs, type Log, messageOf, newId } from "../model/index.ts";
import { type JobRow, LessThan, type Store, tables, type Tx } from "../store/index.ts";
import type { Alarm, Ring } from "./alarm.ts";
import { Timers } from "./timers.ts";

/**
 * Jobs of one kind and key run one at a time, and adding one replaces the one that has not started. Any node may run it,
 * unless its payload has a `machine`, or the `projectId` of a project that is on one.
 */
export type AddJob<Payload> = (tx: Tx, key: string, payload: Payload, runAt?: number) => Promise<void>;

export interface JobTry {
  /** If this try fails there will be no other. */
  last: boolean;
  /** Aborts when Deckhand stops. A handler that then throws runs again, on another node or after the next start. */
  signal: AbortSignal;
}

const maxAttempts = 5;

/** Wakes, delays and retries repeatable work. A job runs at least once, so doing it again must be harmless. */
export class Jobs {
  private readonly handlers = new Map<string, (payload: never, attempt: JobTry) => Promise<void>>();
  private readonly stopping = new AbortController();
  private alarm!: Alarm;
  private running = 0;

  private constructor(
    private readonly store: Store,
    private readonly log: Log,
  ) {
    setMaxListeners(0, this.stopping.signal);
  }

  /** `url` is PostgreSQL's. */
  static async open(store: Store, log: Log, url?: string): Promise<Jobs> {
    const jobs = new Jobs(store, log);
    jobs.alarm = url
      ? await (await import("./graphile.ts")).GraphileAlarm.open(store, url, log, jobs.ring)
      : new Timers(jobs.ring);
    return jobs;
  }

  /** Names a kind of job, and returns the way to add one. A handler that throws is tried again, a few times. */
  define<Payload extends object>(
    name: string,
    handle: (payload: Payload, attempt: JobTry) => Promise<void>,
  ): AddJob<Payload> {
    this.handlers.set(name, handle);
    return async (tx, key, payload, runAt = Date.now()) => {
      const job = { id: `${name}:${key}`, stamp: newId(), name, payload, runAt, attempts: 0 };
      await tx.put(tables.jobs, job);
      this.alarm.set(tx, job);
    };
  }

  /** Takes up every stored job. */
  async start(): Promise<void> {
    await this.recover(Number.MAX_SAFE_INTEGER);
    await this.alarm.start();
  }

  /** Sets the alarm again for the jobs that are due, any of which a node may have died with. */
  recover(dueBefore = Date.now() + 60_000): Promise<void> {
    return this.store.write(async (tx) => {
      for (const job of await tx.all(tables.jobs, { runAt: LessThan(dueBefore) })) this.alarm.set(tx, job);
    });
  }

  get busy(): boolean {
    return this.running > 0;
  }

  /** Starts no more. */
  drain(): Promise<void> {
    return this.alarm.stop();
  }

  /** Also tells those that are running to end. */
  stop(): Promise<void> {
    this.stopping.abort();
    return this.drain();
  }

  private readonly ring: Ring = (due) => {
    this.running++;
    this.store.cluster
      .exclusively(`job ${due.id}`, () => this.run(due))
      .catch((error) => this.log.error({ job: due.id, cause: messageOf(error) }, "A job could not be recorded"))
      .finally(() => this.running--);
  };

  private async run(row: Pick<JobRow, "id" | "stamp">): Promise<void> {
    const { signal } = this.stopping;
    const job = signal.aborted ? undefined : await this.store.find(tables.jobs, row);
    if (!job) return;
    const handle = this.handlers.get(job.name);
    if (!handle) return this.log.warn({ job: job.id }, "Nothing here runs this kind of job, so it is kept for later");

    const attempts = job.attempts + 1;
    try {
      await this.store.cluster.catchUp();
      await handle(job.payload as never, { last: attempts === maxAttempts, signal });
    } catch (error) {
      if (signal.aborted) return;
      this.log.warn({ job: job.id, attempts, cause: messageOf(error) }, "A job failed");
      if (attempts < maxAttempts) {
        const retry = { attempts, stamp: newId(), runAt: Date.now() + backOffMs(attempts + 2) };
        return this.store.write(async (tx) => {
          if (await tx.update(tables.jobs, row, retry)) this.alarm.set(tx, { ...job, ...retry });
        });
      }
    }
    await this.store.write((tx) => tx.remove(tables.jobs, row));
  }
}
