import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { simulateGitLab } from "../../dist/testing.js";
import { noPostgres, postgresPrograms, PostgresServer } from "../../scripts/postgres.mjs";
import { answerOf } from "../harness/answer.mjs";
import { median, percentile } from "../harness/figures.mjs";

const slots = 6;
const answer = answerOf(400, 2000);
const probe = new URL("../harness/write-lock-probe.mjs", import.meta.url).href;

/** Starts the nodes on a new PostgreSQL server, and gives a way to read what they have all used so far. */
async function startNodes(stage, count) {
  const { url } = await stage.use(PostgresServer.open({ shared_preload_libraries: "pg_stat_statements" }));
  const ask = async (statement) => {
    const client = new pg.Client(url);
    await client.connect();
    return (await client.query(statement).finally(() => client.end())).rows[0];
  };
  await ask("CREATE EXTENSION pg_stat_statements");

  // A project on a local path would stay on one node.
  const gitlab = await stage.use(simulateGitLab());
  await gitlab.addProject("acme/shop", { files: { "README.md": "# Shop\n" } });
  stage.config.projects[0].repo = "acme/shop";
  Object.assign(stage.config, { gitlab: gitlab.config, database: { url }, limits: { concurrentTurns: slots } });
  stage.chat.spreadOverSockets();
  stage.bot.execArgv.push("--import", probe);
  await stage.start();
  const nodes = [stage.bot];
  while (nodes.length < count) nodes.push(await stage.addNode());

  return async () => {
    const usages = await Promise.all(nodes.map((node) => node.usage()));
    const sum = (name) => usages.reduce((total, usage) => total + usage[name], 0);
    const { statements } = await ask("SELECT sum(calls)::int AS statements FROM pg_stat_statements");
    const ms = performance.now();
    return { ms, statements, transactions: sum("transactions"), lockedMs: sum("lockedMs"), cpuMs: sum("cpuMs") };
  };
}

function onNodes(count) {
  const label = (words) => `${count} ${count === 1 ? "node" : "nodes"}: ${words}`;
  const ceiling = (count * slots * 1000) / answer.overMs;
  return {
    name: `${count}-node`,
    figures: {
      rate: { label: label(`turns with a backlog, of the ${ceiling} that the slots allow`), unit: "a second" },
      latency: { label: label("mention to model request at 3/4 of that, p50"), unit: "ms" },
      slowest: { label: label("the same, p95"), unit: "ms" },
      statements: { label: label("database statements a turn") },
      transactions: { label: label("write transactions a turn") },
      locked: { label: label("the write lock is held, a turn"), unit: "ms" },
      lockedInBacklog: { label: label("the same with a backlog, when writes share commits"), unit: "ms" },
      cpu: { label: label("the nodes' processor time a turn"), unit: "ms" },
      idle: { label: label("database statements when idle"), unit: "a second" },
    },
    async run(stage) {
      const used = await startNodes(stage, count);
      /** What was used for each of the turns that `asking` gives. */
      async function perTurn(asking) {
        const before = await used();
        const turns = await asking();
        await stage.finish(turns);
        const shares = Object.entries(await used()).map(([name, now]) => [name, (now - before[name]) / turns.length]);
        return { ...Object.fromEntries(shares), turns };
      }

      await stage.finish(stage.askMany(count * slots * 2, answer));
      const steady = await perTurn(async () => {
        const [turns, start] = [[], performance.now()];
        while (turns.length < ceiling * 10) {
          await sleep(Math.max(0, start + (turns.length * 1000) / (ceiling * 0.75) - performance.now()));
          turns.push(stage.ask(answer));
        }
        return turns;
      });
      const backlog = await perTurn(() => stage.askMany(count * slots * 8, answer));
      if (!(steady.transactions > 0)) throw new Error("The probe saw no write transaction begin and end.");

      const before = await used();
      await sleep(3000);
      const after = await used();
      const delays = steady.turns.map(({ request, askedAt }) => request.at - askedAt);
      return {
        rate: 1000 / backlog.ms,
        latency: median(delays),
        slowest: percentile(delays, 95),
        statements: steady.statements,
        transactions: steady.transactions,
        locked: steady.lockedMs,
        lockedInBacklog: backlog.lockedMs,
        cpu: steady.cpuMs,
        idle: ((after.statements - before.statements) * 1000) / (after.ms - before.ms),
      };
    },
  };
}

export default {
  title: `A cluster on PostgreSQL, with ${slots} turn slots a node and a model that takes ${answer.overMs / 1000} s`,
  platform: "slack",
  bots: ["deckhand"],
  skipped: !postgresPrograms() && noPostgres,
  scenarios: [1, 2, 3].map(onNodes),
};
