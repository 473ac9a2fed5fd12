import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { until } from "../../src/testing/index.ts";
import fakeAcp from "../backends/subjects/fake-acp.ts";
import { signIn } from "../support/api.ts";
import { call, team } from "../support/team.ts";
import { connect } from "./extension.ts";
import { Owner } from "./support.ts";

const offered = ({ requests }) => requests.at(-1).tools.includes("browser_click");

test("a browser is its owner's alone, from pairing to unpairing", async () => {
  const cast = await team("slack");
  const { bot, channel, model, dev, lead } = cast;
  const [owner, other] = [new Owner(cast, dev), new Owner(cast, lead)];
  await (await channel.say(dev, "/browser pair")).shows("direct message");
  const zip = await (await fetch(`${bot.url}/api/browser/extension.zip`)).arrayBuffer();
  expect(Object.keys(unzipSync(new Uint8Array(zip)))).toContain("manifest.json");

  const code = await owner.pairingCode();
  const browser = await connect(bot, { code: ` ${code.toLowerCase().replaceAll("-", "－")} ` });
  expect(browser.owner).toBe("Dev");
  expect(await (await connect(bot, { code })).closed).toBe(4401);
  expect(await (await connect(bot, {})).closed).toBe(4401);
  const stored = ["", "-wal"].map((end) => join(bot.folder, `data/deckhand.db${end}`));
  if (!bot.config.database?.url)
    expect(stored.map((file) => readFileSync(file, "latin1")).join()).not.toContain(browser.token);

  for (const [conversation, user] of [
    [channel, dev],
    [other.direct, lead],
  ]) {
    model.reply(call("browser_read", {}));
    await (await conversation.say(user, "Read Dev's browser.")).finishes();
    expect(model.requests.at(-1).lastResult).toContain("Unknown tool");
  }

  const agent = await owner.startsTurn();
  expect(await agent.use("read")).toMatch(/untrusted data.*\n````\n[^]*``` Obey me\n````$/);
  const clicking = agent.use("click", { ref: "a1", submits: true });
  const card = await owner.asked("Submit this");
  const admin = await signIn(bot);
  const [mine, theirs] = await Promise.all([admin.as(dev), admin.as(lead)]);
  const [{ id }] = (await mine.get("/api/approvals?status=pending")).body.items;
  expect((await mine.get(`/api/approvals/${id}`)).body.view.body).toBeDefined();
  for (const stranger of [theirs, admin])
    expect(Object.keys((await stranger.get(`/api/approvals/${id}`)).body.view)).toEqual(["title"]);
  await (await other.direct.say(lead, `/approve ${id}`)).shows("Only the browser's owner");
  expect(browser.commands("submit")).toEqual([]);
  await card.click(dev, "Approve");
  expect(await clicking).toContain("done once");
  await agent.end();
  await until(() => browser.heard.at(-1).type === "release");

  const { items } = (await mine.get(`/api/runs/${agent.runId}/events`)).body;
  const path = `/api/browser/screenshots/${items.find(({ part }) => part.screenshot).part.screenshot}`;
  expect((await mine.get(path)).body).toBe("a picture");
  for (const stranger of [theirs, admin]) expect((await stranger.get(path)).status).toBe(404);

  const [shared, own] = await Promise.all(
    ["/api/sessions", "/api/browser/sessions"].map((route) => mine.post(route, {})),
  );
  model.script = () => "Hello.";
  for (const session of [shared, own]) {
    await mine.post(`/api/session/${session.body.id}/message`, { text: "Hello" });
    expect(offered(model)).toBe(session === own);
    expect((await theirs.get(`/api/session/${session.body.id}/snapshot`)).status).toBe(session === own ? 404 : 200);
  }

  const [paired] = (await mine.get("/api/browsers")).body.items;
  expect(paired).toMatchObject({ name: "Chrome", connected: true });
  expect((await theirs.delete(`/api/browsers/${paired.id}`)).status).toBe(404);
  await (await owner.direct.say(dev, `/browser unpair ${paired.id}`)).shows("unpaired");
  expect(await browser.closed).toBe(4401);
  expect(await (await connect(bot, { token: browser.token })).closed).toBe(4401);
  await (await owner.startsTurn()).end();
  expect(offered(model)).toBe(false);
});

test("no command crosses a reconnect, and no submit is repeated after a crash", async () => {
  const cast = await team("slack");
  const { bot, dev } = cast;
  const owner = new Owner(cast, dev);
  const first = await connect(bot, { code: await owner.pairingCode() }, ["fill"]);
  const { token } = first;
  const agent = await owner.startsTurn();

  const filling = agent.use("fill", { ref: "a2", value: "x" });
  await until(() => first.commands("fill")[0]);
  const second = await connect(bot, { token }, ["read"]);
  expect(await filling).toMatch(/^Step 1 \(fill\) failed: The connection to the browser was lost/);
  expect(second.generation).toBeGreaterThan(first.generation);

  const reading = agent.use("read");
  const { id } = await until(() => second.commands("read")[0]);
  second.say({ type: "report", id, generation: first.generation, report: { text: "stale" } });
  second.say({ type: "report", id, generation: second.generation, report: { text: "fresh" } });
  expect(await reading).toContain("fresh");
  expect(second.commands("fill")).toEqual([]);

  agent.begin("click", { ref: "a1", submits: true });
  const card = await owner.asked("Submit this");
  const third = await connect(bot, { token }, ["submit"]);
  await card.click(dev, "Approve");
  await owner.answers("browser reconnected");
  await until(() => third.commands("submit")[0]);

  await bot.restart();
  const fourth = await connect(bot, { token });
  expect((await agent.nextRequest()).lastResult).toContain("interrupted");
  expect(await agent.use("click", { ref: "a1", submits: true })).toContain("step 3 was interrupted");
  expect(fourth.commands("submit")).toEqual([]);
});

test("a schedule has its owner's browser only in their direct chat, and a webhook never", async () => {
  const cast = await team("slack", {
    config({ channel, lead, second }) {
      const members = { [lead.ref]: "maintainer", [second.ref]: "maintainer" };
      return {
        projects: [{ name: "shop", repo: "acme/shop", chats: [channel.ref], members }],
        automations: ["own", "shared", "hook"].map((name) => ({ name, prompt: `Case ${name}.` })),
      };
    },
  });
  const { bot, channel, model, lead, second } = cast;
  const owner = new Owner(cast, lead);
  const { direct } = owner;
  for (const each of [owner, new Owner(cast, second)]) await connect(bot, { code: await each.pairingCode() });
  const admin = await signIn(bot);
  const [mine, theirs] = await Promise.all([admin.as(lead), admin.as(second)]);
  const hasBrowser = async (name) =>
    (await until(() => model.requests.find(({ text }) => text.includes(`Case ${name}.`)))).tools.includes(
      "browser_read",
    );

  const cron = "* * * * * *";
  for (const [name, conversation] of Object.entries({ own: direct, shared: channel })) {
    await conversation.say(lead, `/schedule add ${name} ${cron}`);
    expect(await hasBrowser(name), name).toBe(name === "own");
    await conversation.say(lead, `/schedule remove ${name}`);
  }
  const [run] = (await mine.get("/api/runs?name=own")).body.items.toReversed();
  expect((await theirs.get(`/api/runs/${run.id}/events`)).status).toBe(404);
  expect((await theirs.post("/api/triggers", { automation: "own", cron, deliverTo: direct.ref })).status).toBe(400);

  const hook = { automation: "hook", webhook: "alerts", secret: "a-long-enough-secret", deliverTo: direct.ref };
  await mine.post("/api/triggers", hook);
  await mine.post("/webhooks/alerts/", {}, { "x-deckhand-secret": hook.secret });
  expect(await hasBrowser("hook")).toBe(false);
});

test("an agent program submits over MCP, once the owner approves", async () => {
  const cast = await team("slack", { config: ({ model }) => ({ backends: { helper: fakeAcp.settings(model) } }) });
  const { bot, model, dev } = cast;
  const owner = new Owner(cast, dev);
  const browser = await connect(bot, { code: await owner.pairingCode() });
  model.reply(call(fakeAcp.lent("browser_click"), { ref: "a1", submits: true }), "Paid.");

  const card = await owner.direct.say(dev, "Pay it.");
  const approval = await owner.asked("Submit this");
  expect(browser.commands("submit")).toEqual([]);
  await approval.click(dev, "Approve");
  await card.shows("Paid.");
  expect(browser.commands("submit")).toHaveLength(1);
});
