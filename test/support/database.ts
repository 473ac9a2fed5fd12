import { randomUUID } from "node:crypto";
import pg from "pg";
import { onTestFinished } from "vitest";
import { PostgresServer } from "../../scripts/postgres.mjs";

/** The rows of one statement, on a connection of its own. */
export async function query(url, statement) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}

/** The `database` section for one test: a new database on the PostgreSQL server that CI names. */
export async function postgresDatabase() {
  const server = process.env.DECKHAND_TEST_POSTGRES;
  if (!server) throw new Error("This test needs PostgreSQL. Put `node scripts/with-postgres.mjs` before the command.");
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await query(server, `CREATE DATABASE ${name}`);
  return { url: Object.assign(new URL(server), { pathname: name }).href };
}

/** A whole server for one test, which may stop it. */
export async function ownPostgres() {
  const server = await PostgresServer.open({ fsync: "off" });
  onTestFinished(() => server.close());
  return server;
}

export const sqliteDatabase = async () => ({});

export const flowsOnPostgres = Boolean(process.env.DECKHAND_FLOWS_ON_POSTGRES);

/** What the flows run on. */
export const testDatabase = flowsOnPostgres ? postgresDatabase : sqliteDatabase;
