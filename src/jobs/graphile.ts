import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Logger, run, runMigrations, type Runner, type RunnerOptions } from "graphile-worker";
import pg from "pg";
import { socketsUntil } from "../cluster/index.ts";
import type { Log } from "../model/index.ts";
import { type JobRow, type Store, tables, type Tx } from "../store/index.ts";
import type { Alarm, Ring } from "./alarm.ts";

const schema = "deckhand_jobs";

const addJobs = `
  SELECT FROM ${schema}.add_jobs(ARRAY(SELECT json_populate_recordset(null::${schema}.job_spec, $1::json)))`;

/** Each node takes the common task, and that of its own machine. */
const taskOn = (machine?: string | null) => (machine ? `job on ${machine}` : "job");

/**
 * The alarm on PostgreSQL. graphile-worker delays each job and gives it to one node. It would keep a dead worker's job
 * locked for hours, so its task only rings and returns, and the job runs under a lock that ends with its node.
 */
export class GraphileAlarm implements Alarm {
  private readonly pool: pg.Pool;
  private readonly options: RunnerOptions;
  private runner?: Runner;
  private stopping?: Promise<void>;

  private constructor(
    private readonly store: Store,
    url: string,
    log: Log,
    private readonly ring: Ring,
  ) {
    this.pool = new pg.Pool({ connectionString: url, max: 3, stream: socketsUntil(store.cluster.lost) });
    // The node's own session notices a database that has gone.
    this.pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
    const logger = new Logger(() => (level, message) => log.debug({ level, message }, "graphile-worker"));
    this.options = { pgPool: this.pool, schema, logger, noHandleSignals: true, pollInterval: 500, useNodeTime: true };
  }

  static async open(store: Store, url: string, log: Log, ring: Ring): Promise<GraphileAlarm> {
    const alarm = new GraphileAlarm(store, url, log, ring);
    try {
      await store.cluster.exclusively("job migrations", () => runMigrations(alarm.options));
      return alarm;
    } catch (error) {
      await alarm.stop();
      throw error;
    }
  }

  set(tx: Tx, job: JobRow): void {
    tx.gather(this.add, job);
  }

  async start(): Promise<void> {
    const task = (due: unknown) => this.ring(due as JobRow);
    const taskList = { [taskOn()]: task, [taskOn(this.store.cluster.self.machine)]: task };
    // Unless completions are batched, one that fails is an unhandled rejection.
    const preset = { worker: { completeJobBatchDelay: 0 } };
    this.runner = await run({ ...this.options, taskList, preset, crontab: "", concurrency: 1 });
    // After either, a job may stay locked or the worker may have stopped. A new node sets every alarm again.
    for (const fault of ["pool:fatalError", "worker:getJob:error"] as const)
      this.runner.events.on(fault, ({ error }) => this.store.cluster.fail(error));
    this.runner.promise.catch(() => {});
  }

  stop(): Promise<void> {
    return (this.stopping ??= (async () => {
      const { lost } = this.store.cluster;
      // A query that fails once the worker is stopping prints a stack trace, so those that were cut off fail first.
      if (lost.aborted) await sleep(20);
      // It would wait for ever for a completion that has failed.
      await Promise.race([Promise.allSettled([this.runner?.stop()]), lost.aborted || once(lost, "abort")]);
      void this.pool.end();
    })());
  }

  private readonly add = async (tx: Tx, jobs: JobRow[]) => {
    const tries = [...new Map(jobs.map((job) => [job.id + job.stamp, job])).values()];
    const specs = tries.map(async ({ id, stamp, runAt, payload }) => ({
      identifier: taskOn(await this.machineFor(payload)),
      payload: { id, stamp },
      run_at: new Date(runAt),
      // Not the id: a replacement that comes just as the old job is taken is dropped without a word.
      job_key: `${id} ${stamp}`,
    }));
    await tx.sql(addJobs, [JSON.stringify(await Promise.all(specs))]);
  };

  private async machineFor({ machine, projectId }: { machine?: string; projectId?: string }) {
    return machine ?? (projectId && (await this.store.find(tables.projects, { id: projectId }))?.machine);
  }
}
