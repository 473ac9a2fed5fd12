import { chmod, mkdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Client, ClientConfig } from "pg";
import { DataSource, type DataSourceOptions } from "typeorm";
import { migrations } from "../../migrations/index.ts";
import { leaseMs, socketsUntil } from "../cluster/index.ts";
import { messageOf, Problem } from "../model/problem.ts";
import * as tables from "./tables/index.ts";

const shared = {
  entities: Object.values(tables).map((table) => table.entity),
  migrations,
  // By default TypeORM answers `{ id: undefined }` with the first row.
  invalidWhereValuesBehavior: { null: "throw", undefined: "throw" },
} as const;

/** A process that has just been killed needs a moment to let go of its locks. */
const lockPatienceMs = 1000;
const stickyBit = 0o1000;

/** Every other node's writes wait for an open transaction, so that of a node that froze is soon ended. */
const nodeConnections = { idle_in_transaction_session_timeout: 8000, keepAlive: true };

/** A node that has had no answer for as long as its lease has been put out, or soon will be. */
const nodeSession = { query_timeout: leaseMs, connectionTimeoutMillis: leaseMs };

/** Of the data folder, or else of the PostgreSQL database. */
export class InUse extends Problem {
  constructor(dataDir?: string) {
    super((t) => t.operate.inUse(dataDir));
  }
}

export const sqliteFileIn = (dataDir: string) => join(dataDir, "deckhand.db");
export const lockFileIn = (dataDir: string) => join(dataDir, "deckhand.lock");
export const isPostgres = (source: DataSource) => source.options.type === "postgres";

/** Opens databases and takes locks, all of which last until `close`. Every driver option is in this file. */
export class Drivers {
  private readonly opened: DataSource[] = [];

  static async during<Result>(work: (drivers: Drivers) => Promise<Result>): Promise<Result> {
    const drivers = new Drivers();
    try {
      return await work(drivers);
    } finally {
      await drivers.close();
    }
  }

  async close(): Promise<void> {
    for (const source of this.opened.splice(0)) await source.destroy();
  }

  sqlite(file: string): Promise<DataSource> {
    return this.openSqlite(file, shared);
  }

  async sqliteWriter(file: string): Promise<DataSource> {
    const writer = await this.openSqlite(file, { ...shared, enableWAL: true });
    await writer.query("PRAGMA synchronous = FULL");
    // The log grows while a backup reads, and would otherwise stay that large.
    await writer.query("PRAGMA journal_size_limit = 16777216");
    return writer;
  }

  postgres(url: string, extra?: ClientConfig): Promise<DataSource> {
    return this.open({ ...shared, type: "postgres", url, connectTimeoutMS: 30_000, extra }).catch(notOpened);
  }

  /** The same for one node of a cluster, with a connection of its own for the node's session. The rest end with that. */
  async postgresNode(url: string, name: string): Promise<{ pool: DataSource; session: Client }> {
    const { default: pg } = await import("pg");
    // In the URL, where it wins over a name that the operator gave.
    const named = `${url}${url.includes("?") ? "&" : "?"}application_name=${encodeURIComponent(name)}`;
    const session = new pg.Client({ ...nodeSession, connectionString: named });
    const over = new AbortController();
    // A failure comes back from the next statement.
    session.on("error", () => {}).on("end", () => over.abort());
    await session.connect().catch(notOpened);
    try {
      const stream = socketsUntil(over.signal);
      return { session, pool: await this.postgres(named, { ...nodeConnections, stream }) };
    } catch (error) {
      void session.end();
      throw error;
    }
  }

  /** The same, for this process alone. */
  async postgresAlone(url: string): Promise<DataSource> {
    const pool = await this.postgres(url);
    // This connection is never given back to the pool, since the lock lasts as long as it does.
    await pool
      .createQueryRunner()
      .query(`SET lock_timeout = ${lockPatienceMs}; SELECT pg_advisory_lock(hashtext('deckhand'))`)
      .catch((error: { code?: string }) => {
        throw error.code === "55P03" ? new InUse() : error;
      });
    return pool;
  }

  /** Mirrors and workspaces live here on either database. The system drops the lock however the process ends. */
  async lockFolder(dataDir: string): Promise<void> {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    // One that was made for us, such as a volume, is closed to other users too, unless it is everyone's or not ours.
    if (!((await stat(dataDir)).mode & stickyBit)) await chmod(dataDir, 0o700).catch(() => {});
    const lock = await this.openSqlite(lockFileIn(dataDir), { busyTimeout: lockPatienceMs });
    await lock.query("BEGIN EXCLUSIVE").catch((error: unknown) => {
      throw messageOf(error).includes("SQLITE_BUSY") ? new InUse(dataDir) : error;
    });
  }

  private async openSqlite(
    database: string,
    options: Partial<typeof shared> & { enableWAL?: boolean; busyTimeout?: number },
  ): Promise<DataSource> {
    const { driver } = await import("./sqlite-driver.ts");
    return this.open({ type: "sqlite", driver, database, busyTimeout: 10_000, ...options });
  }

  private async open(options: DataSourceOptions): Promise<DataSource> {
    const source = await new DataSource(options).initialize();
    this.opened.unshift(source);
    return source;
  }
}

function notOpened(cause: unknown): never {
  // A host with several addresses fails with an error for each, and no message of its own.
  const reason = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
  throw new Error(`PostgreSQL could not be opened (${reason}). Check the server and \`database.url\`.`, { cause });
}
