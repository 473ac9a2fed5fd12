import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { Loopback } from "../../../src/testing/loopback.ts";
import { until } from "../../../src/testing/index.ts";
import { deckhand, refusal } from "../../operate/round-trip.ts";
import { Api, signIn } from "../../support/api.ts";
import { cluster } from "../../support/cluster.ts";
import { Bot, simulated } from "../../support/team.ts";

const fileOf = (node, name) => join(node.folder, "data", name);
const keysOf = (node) => ["vault.key", "callback-secret"].map((name) => readFileSync(fileOf(node, name), "utf8"));

async function query({ url }, statement) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}

test("nodes that start at once agree on keys, password and first admin, and no later node replaces a key", async () => {
  const receiver = new Loopback(() => ({ status: 200 }));
  await simulated(receiver.listen().then(() => receiver));
  const automations = [{ name: "new-year", prompt: "Greet.", triggers: [{ cron: "0 0 1 1 *" }] }];
  const { bot, addNode, database, channel, dev, lead } = await cluster("slack", {
    started: false,
    // The server trusts its tests, so any password will do.
    env: { PGPASSWORD: "first" },
    config: { admins: [], automations, server: { port: 0, callbackHosts: [new URL(receiver.url).host] } },
  });
  const [, other] = await Promise.all([bot.start(), addNode()]);
  const keys = keysOf(bot);
  expect(keysOf(other)).toEqual(keys);
  const dump = JSON.stringify(await query(database, "SELECT * FROM shared_keys"));
  expect(keys.filter((key) => dump.includes(key))).toEqual([]);
  expect(bot.output + other.output).not.toMatch(/could not|not usable/);

  const makers = [bot, other].filter((node) => existsSync(fileOf(node, "initial-password")));
  expect(makers).toHaveLength(1);
  const password = readFileSync(fileOf(makers[0], "initial-password"), "utf8");
  for (const node of [bot, other]) expect((await new Api(node).post("/api/auth/login", { password })).status).toBe(200);
  const api = new Api(bot, (await signIn(makers[0])).token);
  expect((await api.get("/api/triggers")).body.items).toHaveLength(1);

  const codes = [other, bot].map((node) => /\/claim \w{12}/.exec(node.output)[0]);
  await other.kill();
  await (await channel.say(dev, codes[0])).shows("is an admin");
  await (await channel.say(lead, codes[1])).shows("has an admin already");

  await api.patch("/api/settings/budgets", { userDailyUsd: 5 });
  await api.post("/enqueue", { message: "Hello", project: "shop", callback: receiver.url });
  await until(() => receiver.requests.length > 0);
  await bot.kill();

  const fresh = new Bot(bot.config, { PGPASSWORD: "second" }, []);
  writeFileSync(join(fresh.folder, "config.yaml"), stringify(fresh.config));
  expect(await deckhand(fresh.folder, "start")).toEqual(refusal("under another database password"));
  bot.env = fresh.env;
  await bot.start();
  writeFileSync(fileOf(fresh, "vault.key"), "a key of its own");
  await fresh.start();
  expect(keysOf(fresh)).toEqual(keys);
  const kept = readdirSync(fileOf(fresh, "")).find((name) => name.startsWith("replaced-"));
  expect(readFileSync(fileOf(fresh, kept), "utf8")).toBe("a key of its own");

  // As a database is after an upgrade, or a restore from SQLite.
  await query(database, "DELETE FROM shared_keys");
  const early = new Bot(bot.config, {}, []);
  writeFileSync(join(early.folder, "config.yaml"), stringify(early.config));
  expect(await deckhand(early.folder, "start")).toEqual(refusal("vault.key. First start the node with the earlier"));
  writeFileSync(fileOf(early, "vault.key"), keys[0]);
  expect(await deckhand(early.folder, "start")).toEqual(refusal("callback-secret. First start"));
});
