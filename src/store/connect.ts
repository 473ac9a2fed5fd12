import { mkdir } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import type { DataSource } from "typeorm";
import { Cluster, machineOf } from "../cluster/index.ts";
import { openBeside } from "./copy.ts";
import { orDiskFull } from "./disk-full.ts";
import { Drivers, InUse, sqliteFileIn } from "./drivers.ts";
import { appliedMigrations, pendingAfter } from "./versions.ts";

export interface Connections {
  writer: DataSource;
  /** Sees only what is committed, and never waits for the writer's disk. */
  reader: DataSource;
  cluster: Cluster;
  close(): Promise<void>;
}

/** Opens the data folder for this process alone, migrates the database and, on PostgreSQL, joins its cluster. */
export async function connect(dataDir: string, url: string | undefined): Promise<Connections> {
  const drivers = new Drivers();
  try {
    await drivers.lockFolder(dataDir);
    const opened = await (url ? joinPostgres(drivers, dataDir, url) : openSqlite(drivers, dataDir));
    return { ...opened, close: () => opened.cluster.leave().then(() => drivers.close()) };
  } catch (error) {
    await drivers.close();
    throw orDiskFull(error);
  }
}

async function openSqlite(drivers: Drivers, dataDir: string) {
  const writer = await drivers.sqliteWriter(sqliteFileIn(dataDir));
  await migrate(writer, dataDir);
  const reader = await drivers.sqlite(sqliteFileIn(dataDir));
  return { writer, reader, cluster: new Cluster(machineOf(dataDir), hostname()) };
}

async function joinPostgres(drivers: Drivers, dataDir: string, url: string) {
  const { connectionName, PostgresCluster } = await import("../cluster/postgres-cluster.ts");
  const cluster = new PostgresCluster(machineOf(dataDir), hostname());
  const { pool, session } = await drivers.postgresNode(url, connectionName(cluster.self.id));
  try {
    if (!(await cluster.attach(session))) throw new InUse();
    // Only if need be: nobody can put out a node that froze with this lock, since it has yet to join.
    if (pendingAfter(await appliedMigrations(pool)).length > 0)
      await cluster.exclusively("migrations", () => migrate(pool, dataDir, url));
    await cluster.join();
    return { writer: pool, reader: pool, cluster };
  } catch (error) {
    await cluster.leave();
    throw error;
  }
}

/** Takes no lock, and makes and migrates nothing. */
export async function connectBeside(dataDir: string, url: string | undefined): Promise<Connections | undefined> {
  const drivers = new Drivers();
  let connections: Connections | undefined;
  try {
    const source = await openBeside(drivers, { dataDir, url });
    if (source && pendingAfter(await appliedMigrations(source)).length === 0)
      connections = {
        writer: source,
        reader: source,
        cluster: new Cluster("", hostname()),
        close: () => drivers.close(),
      };
    return connections;
  } finally {
    if (!connections) await drivers.close();
  }
}

async function migrate(writer: DataSource, dataDir: string, url?: string): Promise<void> {
  const applied = await appliedMigrations(writer);
  const [next] = pendingAfter(applied);
  if (!next) return;
  if (applied.length > 0) {
    const { backUp } = await import("../backup/back-up.ts");
    await mkdir(join(dataDir, "backups"), { recursive: true });
    await backUp({ dataDir, url }, join(dataDir, "backups", `before-${next}.tar.gz`));
  }
  await writer.runMigrations({ transaction: "each" });
}
