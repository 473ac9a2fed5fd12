import type { DataSource, EntityManager, ObjectLiteral, QueryDeepPartialEntity, QueryRunner } from "typeorm";
import type { Announcement, Cluster, Node, Topic, Transaction } from "../cluster/index.ts";
import { Reader, select, type Slice, type Where } from "./reader.ts";
import type { Table } from "./table.ts";

/** Keeps one statement's parameters below both databases' limits. */
const rowsPerStatement = 500;

/** The topic on which other nodes hear that what they have cached of a table is out of date. */
export const staleTable = "stale table";

/** Does in one statement what many writes have asked for. */
export type Bulk<Item> = (tx: Tx, items: Item[]) => Promise<unknown>;

/** One transaction, shared by every write that was waiting. It begins with its first statement. */
export class Tx extends Reader {
  /** Who is in the cluster, this node included. No other write on any of them overlaps this one. */
  readonly nodes: Node[];
  readonly effects: (() => void)[] = [];
  /** The cached tables that it has changed, by name. */
  readonly written = new Set<string>();
  /** By their JSON, so that what many writes announce is heard once. */
  private readonly news = new Map<string, Announcement>();
  private readonly unsent = new Map<Table<ObjectLiteral>, ObjectLiteral[]>();
  private readonly gathered = new Map<Bulk<never>, unknown[]>();
  private readonly manager: EntityManager;
  private begun?: Promise<unknown>;

  private constructor(
    private readonly runner: QueryRunner,
    private readonly cluster: Cluster,
    private readonly transaction: Transaction,
  ) {
    super();
    this.manager = runner.manager;
    this.nodes = transaction.nodes;
    if (transaction.begun) this.begun = Promise.resolve();
  }

  /** Resolves once all that `work` wrote is durable. If it throws, nothing is kept. */
  static async run(source: DataSource, cluster: Cluster, work: (tx: Tx) => Promise<void>): Promise<Tx> {
    const runner = source.createQueryRunner();
    try {
      const tx = new Tx(runner, cluster, await cluster.open(() => runner.connect()));
      try {
        await work(tx);
        await tx.commit();
        return tx;
      } catch (error) {
        // The database may have rolled back already, as it does when the disk is full.
        if (tx.begun) await (tx.transaction.rollBack?.() ?? runner.query("ROLLBACK")).catch(() => {});
        throw error;
      }
    } finally {
      await runner.release();
    }
  }

  /** Whether the node that something was left with is still there to see to it. */
  isAlive(node: string | null | undefined): boolean {
    return this.nodes.some(({ id }) => id === node);
  }

  /** Rows are held back until their table is next used, so that many turns starting at once share one statement. */
  insert<Row extends ObjectLiteral>(table: Table<Row>, row: NoInfer<Row>): void {
    const rows = this.unsent.get(table as Table<ObjectLiteral>);
    if (rows) rows.push(row);
    else this.unsent.set(table as Table<ObjectLiteral>, [row]);
    this.noteWritten(table);
  }

  /** Inserts the row, or replaces the one with its primary key. */
  async put<Row extends ObjectLiteral>(table: Table<Row>, row: NoInfer<Row>): Promise<void> {
    await this.beforeWriting(table);
    const primary = this.manager.connection.getMetadata(table.entity).primaryColumns;
    await this.manager.upsert(
      table.entity,
      row,
      primary.map((column) => column.propertyName),
    );
  }

  /** Returns how many rows matched, which is how a row is claimed. */
  async update<Row extends ObjectLiteral>(
    table: Table<Row>,
    where: Where<Row>,
    changes: Partial<Row>,
  ): Promise<number> {
    await this.beforeWriting(table);
    return (await this.manager.update(table.entity, where, changes as QueryDeepPartialEntity<Row>)).affected ?? 0;
  }

  async remove<Row extends ObjectLiteral>(table: Table<Row>, where: Where<Row>): Promise<number> {
    await this.beforeWriting(table);
    return (await this.manager.delete(table.entity, where)).affected ?? 0;
  }

  async all<Row extends ObjectLiteral>(table: Table<Row>, where: Where<Row>, slice?: Slice<Row>): Promise<Row[]> {
    await this.beforeUsing(table);
    return select(this.manager, table, where, slice);
  }

  /** How many rows have each value of a column, other than null. */
  async countBy<Row extends ObjectLiteral>(
    table: Table<Row>,
    column: keyof Row & string,
  ): Promise<Map<string, number>> {
    await this.beforeUsing(table);
    const groups = await this.manager
      .createQueryBuilder(table.entity, "t")
      .select(`t.${column}`, "value")
      .addSelect("CAST(COUNT(*) AS integer)", "count")
      .where(`t.${column} IS NOT NULL`)
      .groupBy(`t.${column}`)
      .getRawMany<{ value: string; count: number }>();
    return new Map(groups.map(({ value, count }) => [value, count]));
  }

  /** For a statement on what is not one of our tables. */
  async sql(statement: string, values: unknown[]): Promise<void> {
    await this.begin();
    await this.runner.query(statement, values);
  }

  /** Leaves an item for `bulk`, which gets the items of all writes just before the commit. No read sees it sooner. */
  gather<Item>(bulk: Bulk<Item>, item: Item): void {
    const items = this.gathered.get(bulk);
    if (items) items.push(item);
    else this.gathered.set(bulk, [item]);
  }

  /** The only place for an effect outside the database, because a write can be rolled back and run again. */
  onCommit(effect: () => void): void {
    this.effects.push(effect);
  }

  /** Once this write has committed, every node hears this, this one too. */
  announce<News>({ name }: Topic<News>, news: News): void {
    const announcement: Announcement = [name, news];
    const text = JSON.stringify(announcement);
    if (!this.news.has(text)) this.onCommit(() => this.cluster.hear(announcement));
    this.news.set(text, announcement);
  }

  private noteWritten<Row>({ cached, entity }: Table<Row>): void {
    if (cached) this.written.add(entity.options.name);
  }

  private async commit(): Promise<void> {
    for (const [bulk, items] of this.gathered) for (const some of portions(items)) await bulk(this, some as never[]);
    // A lone insert, such as an event that waits for its ack, is a transaction by itself.
    if ([...this.unsent.values()].flatMap(portions).length > 1) await this.begin();
    for (const table of this.unsent.keys()) await this.send(table);
    const stale = Array.from(this.written, (name): Announcement => [staleTable, name]);
    if (this.transaction.commit) await this.transaction.commit([...stale, ...this.news.values()]);
    else if (this.begun) await this.runner.query("COMMIT");
  }

  /** `startTransaction` counts its depth, and after a failed ROLLBACK would make savepoints that nothing commits. */
  private begin(): Promise<unknown> {
    return (this.begun ??= this.runner.query("BEGIN"));
  }

  private beforeWriting<Row extends ObjectLiteral>(table: Table<Row>): Promise<void> {
    this.noteWritten(table);
    return this.beforeUsing(table);
  }

  private async beforeUsing<Row extends ObjectLiteral>(table: Table<Row>): Promise<void> {
    await this.begin();
    await this.send(table);
  }

  private async send<Row extends ObjectLiteral>(table: Table<Row>): Promise<void> {
    const rows = this.unsent.get(table as Table<ObjectLiteral>) ?? [];
    this.unsent.delete(table as Table<ObjectLiteral>);
    for (const some of portions(rows)) {
      const insert = this.manager.createQueryBuilder().insert().into(table.entity.options.name);
      await insert.values(some).updateEntity(false).callListeners(false).execute();
    }
  }
}

function portions<Item>(items: Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / rowsPerStatement) }, (_, index) =>
    items.slice(index * rowsPerStatement, (index + 1) * rowsPerStatement),
  );
}
