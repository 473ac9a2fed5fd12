// Runs a command beside a PostgreSQL server of its own, which DECKHAND_TEST_POSTGRES names.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { PostgresServer } from "./postgres.mjs";

/** Gives every new database its tables, which spares each flow half a second of migrations. */
async function migrateTemplate(server) {
  const { createDeckhand } = await import("../dist/index.js");
  const url = Object.assign(new URL(server), { pathname: "template1" }).href;
  const dataDir = await mkdtemp(join(tmpdir(), "deckhand-template-"));
  await (await createDeckhand({ config: { dataDir, database: { url } }, env: {}, http: false })).stop();
  await rm(dataDir, { recursive: true });
  const client = new pg.Client(url);
  await client.connect();
  await client.query("DELETE FROM shared_keys").finally(() => client.end());
}

const [command, ...args] = process.argv.slice(2);
try {
  if (!command) throw new Error("Name a command, as in: node scripts/with-postgres.mjs npx vitest run test/flows");
  const server = await PostgresServer.open({ fsync: "off", full_page_writes: "off", max_connections: 300 });
  if (process.env.DECKHAND_FLOWS_ON_POSTGRES) await migrateTemplate(server.url);
  const child = spawn(command, args, { stdio: "inherit", env: { ...process.env, DECKHAND_TEST_POSTGRES: server.url } });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
  const [status] = await once(child, "exit").finally(() => server.close());
  process.exitCode = status ?? 1;
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
