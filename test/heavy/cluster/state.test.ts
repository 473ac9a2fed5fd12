import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { Conversation, until } from "../../../src/testing/index.ts";
import fakeAcp from "../../backends/subjects/fake-acp.ts";
import { connect } from "../../browser/extension.ts";
import { Owner } from "../../browser/support.ts";
import { listed, tracker } from "../../mcp/support.ts";
import { plugin, sources } from "../../plugins/support.ts";
import { Api, signIn } from "../../support/api.ts";
import { cluster } from "../../support/cluster.ts";
import { call, heldAnswer } from "../../support/team.ts";
import { natappStandIn } from "../../tunnel/natapp.ts";

const server = { port: 0, password: "a password of our own" };
const turnsOn = (node) => node.output.match(/A turn started/g)?.length ?? 0;
const polled = (read) => expect.poll(read, { timeout: 30_000 });

/** `here` is a client of `bot`, and `there` of `other`, which is the one that Slack sends to. */
async function twoNodes({ config, env } = {}) {
  const own = (cast) => ({ server, ...(typeof config === "function" ? config(cast) : config) });
  const cast = await cluster("slack", { env, config: own });
  const [here, other] = await Promise.all([signIn(cast.bot), cast.addNode()]);
  return { ...cast, other, here, there: new Api(other, here.token) };
}

test("settings, spending, plugins, repeats and failed sign-ins hold on the other node", async () => {
  const code = sources({ "tea.js": plugin("tea", ""), "milk.js": plugin("milk", "") });
  const { bot, other, here, there, channel, model, admin } = await twoNodes({
    config: (cast) => ({ backends: { main: { ...cast.model.config(), price: { input: 1, output: 1 } } } }),
  });
  await Promise.all([
    here.put("/api/settings/backends/second", model.config()),
    there.patch("/api/settings/budgets", { projectDailyUsd: 1 }),
  ]);
  expect((await there.get("/api/setup")).body.backends).toContain("second");
  expect((await here.get("/api/settings/budgets")).body.projectDailyUsd.value).toBe(1);

  const twice = [here, there].map((api) => api.post("/api/browsers/codes", {}, { "idempotency-key": "k" }));
  expect((await Promise.all(twice)).map(({ status }) => status).toSorted()).toEqual([201, 400]);

  model.reply({ text: "Dear.", usage: { inputTokens: 2_000_000, cachedTokens: 0, outputTokens: 0 } });
  await here.post("/enqueue", { message: "Spend", project: "shop" });
  await (await channel.card("Dear.")).shows("completed");
  await (await channel.say(admin, "more")).shows("$2.00 of $1.00");
  for (const api of [here, there])
    expect(JSON.stringify((await api.get("/api/projects/shop/usage")).body)).toContain("$2.00 of $1.00");

  const install = (node, name) =>
    writeFileSync(join(node.folder, "config.yaml"), stringify({ ...node.config, plugins: [code.path(name)] }));
  for (const node of [bot, other]) install(node, "tea.js");
  await here.post("/api/plugins/reload");
  expect((await there.get("/api/plugins")).body.items).toMatchObject([{ name: "tea" }]);
  install(bot, "milk.js");
  install(other, "missing.js");
  expect((await here.post("/api/plugins/reload")).body.error.message).toMatch(/not on every node[^]*missing\.js/);

  const tries = [here, there].flatMap((api) => [1, 2, 3].map(() => api.post("/api/auth/login", { password: "typo" })));
  expect((await Promise.all(tries)).map(({ status }) => status).toSorted()).toEqual([401, 401, 401, 401, 401, 429]);
});

test("an MCP login ends on another node than it began on, and one node at a time renews its token", async () => {
  const remote = await tracker();
  const { bot, other, here, chat, channel, model, admin } = await twoNodes({
    config: { limits: { concurrentTurns: 1 } },
  });
  await here.put("/api/settings/mcp", { servers: { tracker: remote.config() } });
  expect((await channel.say(admin, "/mcp")).text).toMatch(/tracker/);
  await listed(channel, admin, /not signed in/);

  const direct = Conversation.directWith(chat, admin);
  await (await direct.say(admin, "/mcp login tracker")).shows("works once");
  const [link] = /http:[^\s"|>)]+authorize[^\s"|>)]+/.exec(JSON.stringify(direct.messages.at(-1)));
  const callback = (await fetch(link, { redirect: "manual" })).headers.get("location");
  expect(await (await fetch(callback.replace(other.url, bot.url))).text()).toContain("signed in to tracker");
  expect((await fetch(callback)).status).toBe(400);

  let answer;
  const asking = new Promise((resolve) => (answer = resolve));
  model.script = ({ lastResult }) => (lastResult ? `Told: ${lastResult}` : asking);
  const cards = [await channel.say(admin, "who?"), await channel.say(admin, "and who?")];
  await until(() => model.requests.length === 2);
  remote.issued.access.clear();
  answer(call("mcp__tracker__whoami", {}));
  for (const card of cards) await card.shows(/Told: You are Bearer .*redacted/);
  expect([turnsOn(bot), turnsOn(other), remote.issued.access.size]).toEqual([1, 1, 1]);
});

test("the tunnel, a schedule and a webhook's secret outlive the node that they were set on", async () => {
  const { env, authtoken, pids } = natappStandIn();
  const automations = [{ name: "tick", prompt: "Tick." }];
  const { bot, other, addNode, here, there, channel, model, admin } = await twoNodes({ env, config: { automations } });
  const shows = async (api, start) => {
    const url = `http://p${await until(() => pids()[start])}.natapp.test`;
    await polled(async () => (await api.get("/api/tunnel")).body).toMatchObject({ state: "open", url });
    expect((await api.get("/api/auth/me", { origin: url })).status).toBe(200);
  };
  await here.put("/api/tunnel", { enabled: true, provider: "natapp", authtoken });
  for (const api of [here, there]) await shows(api, 0);
  const late = new Api(await addNode(), here.token);
  await shows(late, 0);
  expect(pids()).toHaveLength(1);

  await here.post("/api/triggers", { automation: "tick", webhook: "pager", secret: "the-pager-secret" });
  model.reply(`They are the-pager-secret and ${authtoken}.`);
  await (await channel.say(admin, "secrets?")).shows(/redacted.* and .*redacted/);

  await here.post("/api/triggers", { automation: "tick", cron: "* * * * * *" });
  await Promise.all([bot.kill(), other.kill()]);
  const asked = model.requests.length;
  await until(() => model.requests.length > asked + 1);
  await shows(late, 1);
});

test("a turn follows its person's browser, and an agent's slots and memory are the cluster's", async () => {
  const cast = await twoNodes({
    config: ({ model }) => ({ backends: { main: { ...fakeAcp.settings(model), slots: 1 } } }),
  });
  const { bot, other, here, there, channel, model, admin } = cast;
  const owner = new Owner(cast, admin);
  const first = await connect(bot, { code: await owner.pairingCode() });
  await polled(async () => (await there.get("/api/browsers")).body.items).toMatchObject([{ connected: true }]);

  const held = heldAnswer("Apple.");
  model.reply(held.reply, "Waited.");
  const card = await (await owner.direct.say(admin, "Name a fruit.")).shows("Apple.");
  const waiting = await (await channel.say(admin, "Me too.")).shows("waiting for another turn");
  expect(model.requests).toHaveLength(1);
  held.release();
  await Promise.all([card.finishes(), waiting.finishes()]);
  expect([turnsOn(bot), turnsOn(other)]).toEqual([1, 1]);

  const second = await connect(other, { token: first.token });
  await first.closed;
  model.reply("Banana.");
  await (await owner.direct.say(admin, "Another.")).finishes();
  const third = await connect(bot, { token: first.token });
  await second.closed;
  await (await owner.direct.say(admin, "And another.")).finishes();
  expect([turnsOn(bot), turnsOn(other)]).toEqual([2, 2]);
  expect(model.requests.at(-1).text).toMatch(/Apple[^]*Banana/);

  let answer;
  model.script = ({ lastResult }) => lastResult ?? new Promise((resolve) => (answer = resolve));
  const stranded = await owner.direct.say(admin, "Read the page.");
  await until(() => answer);
  const fourth = await connect(other, { token: first.token });
  await third.closed;
  answer(call(fakeAcp.lent("browser_read"), {}));
  await stranded.shows("connected to another Deckhand node");

  await here.delete(`/api/browsers/${(await here.get("/api/browsers")).body.items[0].id}`);
  expect(await fourth.closed).toBe(4401);
});
