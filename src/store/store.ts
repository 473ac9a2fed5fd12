import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { type EntityManager, type ObjectLiteral, QueryFailedError } from "typeorm";
import type { Cluster } from "../cluster/index.ts";
import { connect, connectBeside, type Connections } from "./connect.ts";
import { orDiskFull } from "./disk-full.ts";
import { Reader, select, type Slice, type Where } from "./reader.ts";
import type { Table } from "./table.ts";
import { staleTable, Tx } from "./tx.ts";

interface Write {
  work(tx: Tx): unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** The database. Writes run one at a time, in the order asked, and those that wait together share a commit. */
export class Store extends Reader {
  readonly cluster: Cluster;
  private readonly waiting: Write[] = [];
  private writing?: Promise<void>;
  private readonly caches = new Map<string, LRUCache<string, Promise<ObjectLiteral[]>>>();

  private constructor(private readonly connections: Connections) {
    super();
    this.cluster = connections.cluster;
    this.cluster.topic<string>(staleTable, (name) => this.caches.delete(name));
  }

  static async open(dataDir: string, url?: string): Promise<Store> {
    return new Store(await connect(dataDir, url));
  }

  /** For reading beside a server. There is none to read before this release's first start. */
  static async beside(dataDir: string, url?: string): Promise<Store | undefined> {
    const connections = await connectBeside(dataDir, url);
    return connections && new Store(connections);
  }

  all<Row extends ObjectLiteral>(table: Table<Row>, where: Where<Row>, slice?: Slice<Row>): Promise<Row[]> {
    const read = () => select(this.connections.reader.manager, table, where, slice);
    if (!table.cached) return read();

    const { name } = table.entity.options;
    const cache = this.caches.get(name) ?? new LRUCache({ max: 5000 });
    this.caches.set(name, cache);
    // JSON would drop a condition that is undefined, and a wider query's rows would then answer for it.
    const query = JSON.stringify([where, slice], (_name, value: unknown) => (value === undefined ? [] : value));
    let rows = cache.get(query);
    if (!rows) {
      cache.set(query, (rows = read()));
      rows.catch(() => cache.delete(query));
    }
    return rows.then((found) => [...found] as Row[]);
  }

  /** For a read that `all` cannot express, such as a sum. The query itself belongs in this folder. */
  query<Result>(read: (manager: EntityManager) => Promise<Result>): Promise<Result> {
    return read(this.connections.reader.manager);
  }

  /**
   * Resolves once the work is durable; if it throws, none of it is kept. It may be run twice, so it touches nothing but
   * `tx`, and it never waits for the network or for another write.
   */
  write<Result>(work: (tx: Tx) => Result | Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ work, resolve, reject });
      this.writing ??= this.drain();
    });
  }

  get busy(): boolean {
    return this.writing !== undefined;
  }

  async close(): Promise<void> {
    // A lost node's last write may be waiting for a server that will never answer.
    if (!this.cluster.lost.aborted) await this.writing;
    await this.connections.close();
  }

  private async drain(): Promise<void> {
    while (this.waiting.length > 0) {
      // Whatever else has arrived in this turn of the event loop rides along.
      await setImmediate();
      await this.commit(this.waiting.splice(0));
    }
    this.writing = undefined;
  }

  private async commit(batch: Write[]): Promise<void> {
    const results: unknown[] = [];
    let tx: Tx;
    try {
      tx = await Tx.run(this.connections.writer, this.cluster, async (open) => {
        for (const { work } of batch) results.push(await work(open));
      });
    } catch (error) {
      // One write's failure must not take the others with it, so each gets a transaction of its own.
      if (batch.length === 1) batch[0]?.reject(orDiskFull(error));
      else for (const write of batch) await this.commit([write]);
      return;
    }
    for (const table of tx.written) this.caches.delete(table);
    for (const effect of tx.effects) queueMicrotask(effect);
    batch.forEach((write, index) => write.resolve(results[index]));
  }
}

/** Whether a write failed because a row with that key exists. */
export function isDuplicate(error: unknown): boolean {
  if (!(error instanceof QueryFailedError)) return false;
  return error.driverError.code === "23505" || error.message.includes("UNIQUE constraint failed");
}
