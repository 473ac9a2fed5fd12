// Runs a command beside a PostgreSQL server of its own, which DECKHAND_TEST_POSTGRES names.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { PostgresServer } from "./postgres.mjs";

const [command, ...args] = process.argv.slice(2);
try {
  if (!command) throw new Error("Name a command, as in: node scripts/with-postgres.mjs npx vitest run test/flows");
  const server = await PostgresServer.open({ fsync: "off", full_page_writes: "off", max_connections: 300 });
  const child = spawn(command, args, { stdio: "inherit", env: { ...process.env, DECKHAND_TEST_POSTGRES: server.url } });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
  const [status] = await once(child, "exit").finally(() => server.close());
  process.exitCode = status ?? 1;
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
