import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { launch, scratchFolder } from "../cli/launch.ts";
import { chatPlatforms, team } from "../support/team.ts";
import { deckhand } from "./round-trip.ts";

const faultsIn = (output) => output.match(/(?<=FAIL ).*\n +Fix: .*/g) ?? [];

test.each(chatPlatforms)("beside a server on %s, it passes a sound set-up and finds each fault", async (platform) => {
  const { bot, chat, gitlab, shop, channel, admin } = await team(platform, { bound: false });
  await (await channel.say(admin, "/project bind acme/shop")).shows("/webhooks/gitlab");
  const hook = { id: 1, url: "https://bot.example.com/webhooks/gitlab", merge_requests_events: true };
  shop.hooks.push(Object.assign(hook, { note_events: true, pipeline_events: true }));

  const sound = await deckhand(bot.folder, "doctor");
  expect(sound.output).toMatch(/is running[^]*answers[^]*The bot is in[^]*No other instance[^]*acme\/shop is on/);
  expect(sound).toMatchObject({ status: 0, output: expect.stringContaining("Faults: 0. Warnings: 1.") });
  await (await channel.say(admin, "still there?")).shows("You said");

  if (platform === "slack") chat.scopes = ["app_mentions:read", "commands", "im:history", "users:read"];
  else {
    chat.missingScopes.add("im:message:send_as_bot");
    chat.subscriptions.callbacks.length = 0;
  }
  hook.alert_status = "disabled";
  gitlab.tokenExpires = new Date(Date.now() + 5 * 86_400_000).toISOString().slice(0, 10);
  // To an installation in another folder, the server is a second instance.
  const elsewhere = scratchFolder();
  const projects = [
    { name: "shop", repo: "acme/shop", chats: [`${platform}:C404`] },
    { name: "gone", repo: "acme/gone" },
  ];
  writeFileSync(join(elsewhere, "config.yaml"), stringify({ ...bot.config, database: {}, projects }));
  const { status, output } = await deckhand(elsewhere, "doctor");
  const expected = [
    platform === "slack" ? /chat:write[^]*reinstall/ : /send_as_bot[^]*publish/,
    ...(platform === "slack" ? [] : [/not subscribed to card\.action\.trigger/]),
    /C404.*not in it/,
    /second instance/,
    /disabled the webhook of acme\/shop[^]*Test/,
    /acme\/gone/,
  ];
  expect(faultsIn(output)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  expect(output).toContain(`warn The token expires on ${gitlab.tokenExpires}`);
  expect([status, existsSync(join(elsewhere, "data"))]).toEqual([1, false]);
  expect(output).not.toContain(gitlab.token);
});

test("it finds an old git and a missing sandbox", async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "git"), "#!/bin/sh\necho git version 2.9.5\n", { mode: 0o755 });
  writeFileSync(join(cwd, "config.yaml"), "sandbox: required\nserver: { port: 0 }");
  const program = launch(["doctor"], { cwd, env: { PATH: cwd } });
  expect(await program.exited).toBe(1);
  expect(faultsIn(program.stdout).join()).toMatch(/2\.9\.5 is too old[^]*2\.31[^]*no sandbox[^]*bubblewrap/);
});

test("it names what is wrong with each plugin, and runs no setup", async () => {
  const cwd = scratchFolder();
  const sound = `import { z } from "deckhand";
    export default { name: "sound", config: z.object({ url: z.url() }), setup() { process.exit(7); } };`;
  const plugins = {
    "sound.mjs": sound,
    "named.mjs": sound.replace("default", "const plugin ="),
    "typo.mjs": `${sound})`,
    "old.cjs": `const { definePlugin } = require("deckhand");`,
    "throws.mjs": `throw new Error("Refused: plugin-token-123");`,
  };
  for (const [name, text] of Object.entries(plugins)) writeFileSync(join(cwd, name), text);
  const config = { url: "https://ci.example.com", token: "plugin-token-123" };
  const entries = [...[...Object.keys(plugins), "gone.js"].map((use) => ({ use, config })), "sound.mjs"];
  writeFileSync(
    join(cwd, "config.yaml"),
    stringify({ server: { port: 0 }, plugins: entries }, { aliasDuplicateObjects: false }),
  );

  const { status, output } = await deckhand(cwd, "doctor");
  expect([status, output]).toEqual([1, expect.stringContaining("sound loads")]);
  const causes = ["no default export", "node --check", "ES module", "Refused", "no such file", "config.url"];
  expect(faultsIn(output)).toEqual(causes.map((cause) => expect.stringContaining(cause)));
  expect(output).not.toContain(config.token);
});
