import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import type { Client, QueryResult } from "pg";
import { KeyedQueue, messageOf } from "../model/index.ts";
import { type Announcement, Cluster, departures, type Node, type Transaction } from "./cluster.ts";
import { frameReader } from "./frames.ts";
import { machineFile } from "./machine.ts";
import * as sql from "./statements.ts";

export { connectionName } from "./statements.ts";

const beatMs = 1000;
/** How long a beat vouches for this node. It is far short of the lease, so that what it lets through is sent in time. */
const sureMs = 3000;
const lockPollMs = 40;

/**
 * A node of a cluster. One PostgreSQL session holds its membership and its locks, and hears the others. When that ends,
 * news may have been missed, so the node is lost for good: a new one takes its place, as after a crash.
 */
export class PostgresCluster extends Cluster {
  override readonly shared = true;
  private session!: Client;
  private readonly statements = new KeyedQueue();
  private readonly held = new Set<string>();
  private vouched = { wall: 0, steady: 0 };
  private beating?: Promise<void>;
  private unsent?: { news: Announcement[]; sent: Promise<void> };
  private committing?: Promise<unknown>;
  private hearing = Promise.resolve();
  private readonly changes = this.topic<null>("nodes", () => this.beat());

  /** Takes a connected client, and says whether the database can be shared. Locks work from here on. */
  async attach(session: Client): Promise<boolean> {
    this.session = session;
    session.on("error", (error) => this.fail(error)).on("end", () => this.fail("its connection ended"));
    await this.query(sql.tryLock, [this.self.id]);
    return (await this.query(sql.shareDatabase)).rows[0].taken;
  }

  /** This machine's last life is waited out. If that goes on living, it is another node with a copy of our id. */
  async join(): Promise<void> {
    const { id, machine, address } = this.self;
    for (const deadline = Date.now() + sql.leaseMs + 2 * beatMs; ; await sleep(200)) {
      await this.query(sql.putOutTheDead, [id]);
      if ((await this.query(sql.join, [id, machine, address])).rowCount) break;
      if (Date.now() > deadline)
        throw new Error(`Another node has a copy of this data folder. Delete ${machineFile} from this one.`);
    }
    const read = frameReader(id);
    this.session.on("notification", ({ payload = "" }) => this.receive(read(payload)));
    await this.query(sql.listen);
    await this.describe({});
    const heart = setInterval(() => void this.beat().catch(() => {}), beatMs);
    this.lost.addEventListener("abort", () => clearInterval(heart));
  }

  override async leave(): Promise<void> {
    const goodbye = async () => {
      await this.query(sql.leave, [this.self.id]);
      await this.query(
        sql.notify(this.self.id, [
          [departures, null],
          [this.changes.name, null],
        ]),
      );
    };
    await goodbye().catch(() => {});
    this.fail("it has stopped");
  }

  override async describe(changes: Partial<Node>): Promise<void> {
    await super.describe(changes);
    await this.beating;
    await this.beat();
    await this.changes.tell(null);
  }

  override get sure(): boolean {
    // One clock stands still while a machine sleeps, and the other can be set back.
    const silentMs = Math.max(Date.now() - this.vouched.wall, performance.now() - this.vouched.steady);
    return silentMs < sureMs && !this.lost.aborted;
  }

  override async confirm(): Promise<void> {
    while (!this.sure) await this.beat();
  }

  override async catchUp(): Promise<void> {
    await this.send();
    this.lost.throwIfAborted();
  }

  override async claim(keys: string[], { signal, politely }: { signal?: AbortSignal; politely?: boolean } = {}) {
    if (politely && this.peers.length > 0) await sleep(lockPollMs);
    for (; ; await sleep(lockPollMs * Math.random())) {
      signal?.throwIfAborted();
      this.lost.throwIfAborted();
      for (const key of keys) if (await this.tryLock(key)) return () => this.unlock(key);
    }
  }

  override async open(connection: () => Promise<unknown>): Promise<Transaction> {
    this.lost.throwIfAborted();
    const client = await this.orLost(connection() as Promise<Client>);
    const results = (await this.orLost(client.query(sql.begin))) as unknown as QueryResult<Node>[];
    const nodes = results.at(-1)?.rows ?? [];
    if (!nodes.some(({ id }) => id === this.self.id)) this.fail("the other nodes took it for dead");
    if (this.lost.aborted) await client.query("ROLLBACK");
    this.lost.throwIfAborted();

    const commit = async (news: Announcement[]) => {
      // Whether a failed COMMIT took effect cannot be known. Recovery reads it from the database.
      const committed = this.orLost(client.query(`${sql.notify(this.self.id, news)} COMMIT`));
      this.committing = Promise.allSettled([committed]).then(() => setImmediate());
      await committed;
    };
    // If the connection broke, as after a freeze, the write is not at fault. Its work is recovered, and does not fail.
    const rollBack = () => this.orLost(client.query("ROLLBACK"));
    return { nodes, begun: true, commit, rollBack };
  }

  /** What is told in one turn of the event loop shares a statement. An empty one still brings in the news. */
  protected override send(...news: Announcement[]): Promise<void> {
    const batch: Announcement[] = [];
    const flush = async () => {
      await setImmediate();
      this.unsent = undefined;
      await this.query(sql.notify(this.self.id, batch) || "SELECT").catch(() => {});
      await this.hearing;
    };
    this.unsent ??= { news: batch, sent: flush() };
    this.unsent.news.push(...news);
    return this.unsent.sent;
  }

  override fail(cause: unknown): void {
    if (this.lost.aborted) return;
    this.life.abort(new Error(`This node has left its cluster: ${messageOf(cause)}`));
    this.session.end().catch(() => {});
  }

  /** News of a later commit can overtake the reply to ours, and must not be heard before ours has had its effects. */
  private receive(news: Announcement[]): void {
    const { committing } = this;
    this.hearing = this.hearing.then(async () => {
      await committing;
      if (!this.lost.aborted) for (const each of news) this.hear(each);
    });
  }

  private beat(): Promise<void> {
    const renew = async () => {
      const { id, address, ready } = this.self;
      const asked = { wall: Date.now(), steady: performance.now() };
      if (!(await this.query(sql.beat, [id, address, ready])).rowCount) this.fail("the other nodes took it for dead");
      this.vouched = asked;
      const { rowCount: putOut } = await this.query(sql.putOutTheDead, [id]);
      const before = this.peers;
      this.peers = ((await this.query(sql.nodes)).rows as Node[]).filter((node) => node.id !== id);
      if (putOut || before.some((node) => !this.peers.some((peer) => peer.id === node.id)))
        this.hear([departures, null]);
    };
    return (this.beating ??= renew().finally(() => (this.beating = undefined)));
  }

  /** A session may take its own lock twice, so those that it holds are passed over. */
  private async tryLock(key: string): Promise<boolean> {
    if (this.held.has(key)) return false;
    this.held.add(key);
    const { taken } = (await this.query(sql.tryLock, [key])).rows[0];
    if (!taken) this.held.delete(key);
    return taken;
  }

  private unlock(key: string): void {
    this.held.delete(key);
    this.query(sql.unlock, [key]).catch(() => {});
  }

  private query(text: string, values?: unknown[]): Promise<QueryResult> {
    return this.statements.run("", async () => {
      this.lost.throwIfAborted();
      return this.orLost(this.session.query(text, values));
    });
  }

  private orLost<Result>(outcome: Promise<Result>): Promise<Result> {
    return outcome.catch((error: unknown) => {
      this.fail(error);
      throw this.lost.reason;
    });
  }
}
