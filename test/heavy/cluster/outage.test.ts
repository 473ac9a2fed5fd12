import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { migrations } from "../../../migrations/index.ts";
import { begin } from "../../../src/cluster/statements.ts";
import { until } from "../../../src/testing/index.ts";
import { cluster, isReady, statusOf, threeNodes } from "../../support/cluster.ts";
import { postgresDatabase, query } from "../../support/database.ts";
import { heldAnswer } from "../../support/team.ts";

const timeout = 120_000;
const env = { NODE_OPTIONS: `--import=${new URL("holdings.mjs", import.meta.url)}` };

const everyNode = (nodes, check) => until(async () => (await Promise.all(nodes.map(check))).every(Boolean), `${check}`);
const answersIn = (channel) => channel.messages.map(({ text }) => /^(.*)\n[^]*tokens in/.exec(text)?.[1]);

async function holdingsOf({ program }) {
  const printed = program.stdout.length;
  program.child.kill("SIGUSR2");
  return JSON.parse((await until(() => /^holdings (.*)\n/m.exec(program.stdout.slice(printed))))[1]);
}

/** A way to a database that can go silent, as when its machine is unplugged. What was open then stays silent for good. */
async function cableTo({ url }) {
  const { hostname, port } = new URL(url);
  const sockets = [];
  const keep = (socket) => (sockets.push(socket), socket.on("error", () => {}));
  const server = createServer({ allowHalfOpen: true }, (near) => {
    keep(near);
    if (cable.plugged) near.pipe(keep(connect(port, hostname))).pipe(near);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const cable = {
    url: Object.assign(new URL(url), { port: server.address().port }).href,
    plugged: true,
    unplug() {
      cable.plugged = false;
      for (const socket of sockets) socket.unpipe();
    },
  };
  return cable;
}

test("three nodes migrate once, sit out each outage, and recover by themselves", { timeout }, async () => {
  const { nodes, postgres, chat, channel, model, member } = await threeNodes({ env });
  expect(await query(postgres.url, "SELECT name FROM migrations")).toHaveLength(migrations.length);
  const held = [];

  for (const mode of ["fast", "immediate", "fast"]) {
    model.script = () => heldAnswer("Half of an ans").reply;
    const running = await (await channel.say(member, `before a ${mode} stop`)).shows("Half of an ans");
    await postgres.stop(mode);
    model.script = () => "Whole.";
    const post = channel.write(member, "@bot while it is down");
    await everyNode(nodes, async (node) => (await statusOf(node, "/readyz")) === 503);
    await everyNode(nodes, async (node) => (await statusOf(node, "/healthz")) === 200);
    await until(() => chat.openSockets === 0);

    const returnedAt = performance.now();
    await postgres.start();
    await everyNode(nodes, isReady);
    expect((await post.acked).ackedAt).toBeGreaterThan(returnedAt);
    await running.shows(/^Whole\.[^]*tokens in/);
    await channel.threadOf(post).card(/^Whole\.[^]*tokens in/);
    held.push(await Promise.all(nodes.map(holdingsOf)));
  }
  expect(answersIn(channel)).toEqual(Array(6).fill("Whole."));

  // Nothing is left of the earlier lives.
  await expect.poll(() => Promise.all(nodes.map(holdingsOf)), { timeout: 20_000 }).toEqual(held[0]);
  expect(chat.openSockets).toBe(3);
  expect(await query(postgres.url, "SELECT FROM pg_stat_activity WHERE query ILIKE 'LISTEN%'")).toHaveLength(3);
  expect(nodes.map(({ output }) => output).join("")).not.toMatch(/Unhandled rejection|MaxListeners/);

  await postgres.stop();
  await everyNode(nodes, async (node) => (await statusOf(node, "/readyz")) === 503);
  for (const node of nodes) void node.kill("SIGTERM");
  await everyNode(nodes, ({ program }) => program.child.exitCode === 0);
});

test("a database that goes silent is given up on: a node can stop, or join again", { timeout }, async () => {
  const cable = await cableTo(await postgresDatabase());
  const { bot, addNode, channel, model, member } = await cluster("slack", { database: { url: cable.url } });
  model.reply(heldAnswer("Half of an ans").reply, "Whole.", "Whole.");
  await (await channel.say(member, "one")).shows("Half of an ans");
  const [stopped, staying] = [bot, await addNode()];

  cable.unplug();
  channel.write(member, "@bot two");
  await everyNode([stopped, staying], async (node) => (await statusOf(node, "/readyz")) === 503);
  void stopped.kill("SIGTERM");
  await until(() => stopped.program.child.exitCode === 0);

  cable.plugged = true;
  await expect.poll(() => answersIn(channel), { timeout: 40_000 }).toEqual(["Whole.", "Whole."]);
});

test("a rolling restart under traffic loses and repeats nothing", { timeout }, async () => {
  const { nodes, channel, model, member } = await threeNodes();
  model.script = ({ lastUserText }) => ({ text: `Answer ${/\d+$/.exec(lastUserText)}.`, overMs: 600 });
  const threads = [];
  const restart = { over: false };
  const traffic = async () => {
    for (let number = 0; !restart.over; number++, await sleep(200)) {
      await until(() => number - answersIn(channel).filter(Boolean).length < 6, "the backlog to shrink", 30_000);
      const where = number % 2 ? threads.at(-1) : channel;
      threads.push(where.threadOf(where.write(member, `@bot question ${number}`)));
    }
  };
  const roll = async () => {
    for (const node of nodes) {
      const seen = model.requests.length;
      await until(() => model.requests.length > seen + 2);
      expect(await node.kill("SIGTERM")).toBe(0);
      await node.start();
    }
  };
  await Promise.all([traffic(), roll().finally(() => (restart.over = true))]);

  const wanted = threads.map((_, number) => `Answer ${number}.`);
  await expect.poll(() => answersIn(channel).toSorted(), { timeout: 30_000 }).toEqual(wanted.toSorted());
  expect(model.requests).toHaveLength(wanted.length);
});

test("a node that freezes in the middle of a write does not hold the others up", { timeout }, async () => {
  const { bot, addNode, database, chat, channel, model, member } = await cluster("slack");
  model.script = ({ lastUserText }) => `You said: ${lastUserText.split(" ").at(-1)}`;
  const frozen = await addNode();
  // The node's write waits behind this one, and so gets the lock when the node is already frozen.
  const ahead = new pg.Client(database.url);
  await ahead.connect();
  onTestFinished(() => ahead.end());
  await ahead.query(begin);
  channel.write(member, "@bot one");
  const waiting = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'";
  await until(async () => (await query(database.url, waiting)).length > 0);
  frozen.program.child.kill("SIGSTOP");
  await ahead.query("COMMIT");

  chat.spreadOverSockets();
  await channel.card("You said: one");
  frozen.program.child.kill("SIGCONT");
  await until(() => isReady(frozen));
  await bot.kill("SIGTERM");
  await (await channel.say(member, "two")).shows("tokens in");
  await expect.poll(() => answersIn(channel)).toEqual(["You said: one", "You said: two"]);
});
