import { once } from "node:events";
import { get } from "node:http";
import { describe, expect, test } from "vitest";
import { livingTree } from "../../src/sandbox/index.ts";
import { Conversation, until } from "../../src/testing/index.ts";
import { Api, signIn } from "../support/api.ts";
import { chatPlatforms, team } from "../support/team.ts";
import { natappStandIn } from "./natapp.ts";
import { ngrokStandIn } from "./ngrok-stand-in.ts";

const server = { port: 0, password: "a password of our own" };
const shows = (api, status) =>
  expect.poll(async () => (await api.get("/api/tunnel")).body, { timeout: 30_000 }).toMatchObject(status);

/** The status of a request to the bot's own port, with the headers that a browser sends through a tunnel. */
async function statusAs({ bot, token }, url) {
  const headers = { host: new URL(url).host, origin: url, authorization: `Bearer ${token}` };
  const [response] = await once(get(`${bot.url}/api/auth/me`, { headers }), "response");
  return response.resume().statusCode;
}

test("with only the generated password, neither the file nor the console opens a tunnel", async () => {
  const { env, authtoken, pids } = natappStandIn();
  const { bot } = await team("slack", { env, config: { tunnel: { provider: "natapp", authtoken } } });
  const api = await signIn(bot);
  await shows(api, { state: "failed", error: expect.stringContaining("server.password") });
  expect((await api.put("/api/tunnel", { enabled: false, provider: "natapp" })).body.error.message).toMatch("config");

  delete bot.config.tunnel;
  await bot.restart();
  const refused = await api.put("/api/tunnel", { enabled: true, provider: "natapp", authtoken });
  expect([refused.status, refused.body.error.message]).toEqual([403, expect.stringContaining("server.password")]);
  expect(pids()).toEqual([]);
});

test("NATAPP opens from the console, comes back after a drop or a restart, and ends with Deckhand", async () => {
  const { env, authtoken, pids } = natappStandIn();
  const { bot, channel, lead } = await team("slack", { env, config: { server } });
  await channel.say(lead, "/help");
  const api = await signIn(bot);
  const on = { enabled: true, provider: "natapp" };
  const address = (start) => `http://p${pids()[start]}.natapp.test`;
  const opens = async (start) => {
    await until(() => pids()[start]);
    await shows(api, { state: "open", url: address(start) });
  };
  expect((await (await api.as(lead)).put("/api/tunnel", { ...on, authtoken })).status).toBe(403);
  expect((await api.put("/api/tunnel", on)).body.error.message).toMatch("needs an authtoken");

  await api.put("/api/tunnel", { ...on, authtoken });
  await opens(0);
  expect([await statusAs(api, address(0)), await statusAs(api, "http://other.natapp.test")]).toEqual([200, 403]);
  expect((await api.post("/api/auth/links", { person: lead.ref })).body.url).toContain(`${address(0)}/#code=`);

  process.kill(pids()[0]);
  await opens(1);
  expect([await statusAs(api, address(0)), await statusAs(api, address(1))]).toEqual([403, 200]);

  await bot.restart("SIGKILL");
  await opens(2);
  await api.put("/api/tunnel", { ...on, enabled: false });
  expect(await statusAs(api, address(2))).toBe(403);
  expect((await api.post("/api/auth/links", { person: lead.ref })).body.url).toContain(bot.url);
  expect(pids().flatMap((pid) => livingTree(pid))).toEqual([]);

  await api.put("/api/tunnel", { ...on, authtoken: "a-mistyped-token" });
  await shows(api, { state: "failed", error: expect.stringContaining("Authtoken [redacted] is not valid") });
  expect(await bot.kill("SIGTERM")).toBe(0);
  expect(bot.output).not.toMatch(/natapp-good-token|a-mistyped-token/);
});

test("ngrok's SDK carries a request, reconnects after a drop, and reports a wrong authtoken", async () => {
  const ngrok = await ngrokStandIn("ngrok-good-token");
  const tunnel = { provider: "ngrok", authtoken: "ngrok-good-token", server: ngrok.server };
  const { bot } = await team("slack", { config: { server, tunnel, caFile: ngrok.caFile } });
  const api = await signIn(bot);
  const headers = [`Host: shop.ngrok.test`, `Origin: ${ngrok.url}`, `Authorization: Bearer ${api.token}`];
  const visit = () => ngrok.visit(["GET /api/auth/me HTTP/1.1", ...headers, "", ""].join("\r\n"));
  await shows(api, { state: "open", url: ngrok.url, readOnly: true });
  expect(await visit()).toMatch("200 OK");

  ngrok.drop();
  await until(() => bot.output.includes("The tunnel is not open"));
  await shows(api, { state: "open", url: ngrok.url });
  expect(await visit()).toMatch("200 OK");

  expect(await bot.kill("SIGTERM")).toBe(0);
  tunnel.authtoken = "a-mistyped-token";
  await bot.start();
  await shows(api, { state: "failed", error: expect.stringContaining("not valid") });
  expect(await bot.kill("SIGTERM")).toBe(0);
});

describe.each(chatPlatforms)("/console on %s", (platform) => {
  test("gives a link only in a direct chat, which signs its asker in once with their own role", async () => {
    const { bot, chat, channel, lead, dev, member } = await team(platform);
    const stranger = Conversation.directWith(chat, member);
    expect((await stranger.say(member, "/console")).text).not.toContain("code=");
    const inGroup = await (await channel.say(member, "/console")).shows("direct message");
    expect(inGroup.text).not.toContain("code=");

    for (const [user, role] of [
      [dev, "developer"],
      [member, "contributor"],
    ]) {
      const card = await Conversation.directWith(chat, user).say(user, "/console");
      const [, code] = /#code=([\w-]+)/.exec(card.text);
      const redeem = () => new Api(bot).post("/api/auth/redeem", { code });
      const api = new Api(bot, (await redeem()).body.token);
      expect((await api.get("/api/projects")).body.items).toMatchObject([{ name: "shop", role }]);
      expect((await redeem()).status).toBe(401);
    }

    const guest = chat.addUser("Gus", { guest: true });
    const withGuest = Conversation.directWith(chat, guest);
    await (await channel.say(guest, "/project show")).shows("shop");
    await (await withGuest.say(guest, "/console")).shows("a guest needs a role");
    await (await channel.say(lead, `/member add ${guest.ref} viewer`)).shows("viewer");
    await (await withGuest.say(guest, "/console")).shows("#code=");
  });
});
