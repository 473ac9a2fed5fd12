import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { team } from "../../support/team.ts";
import { codexStories } from "./stories.ts";
import { codexEnvironment, fakeCodex as command, shell, startCodex } from "./start.ts";

describe("a fake app-server", () => codexStories({ command, type: "codex" }));

describe.each(["codex", "codex-exec"])("a fake %s", (type) => {
  test("C14 a line of 12 MB is read whole and shown short, and the thread outlives its process", async () => {
    const { model, say, file } = await startCodex({ command, type });
    model.reply(shell("yes 好好好好好 | head -c 12000000"));
    const { output } = (await say("first")).all("tool").find(({ status }) => status === "done");
    expect(output).toMatch(/^[好\n]{1000,2000}…$/);

    model.reply(shell("echo once >> log; kill -9 $PPID"));
    expect((await say("end it")).error.message).toContain("ended unexpectedly");

    expect((await say("second")).error).toBeUndefined();
    expect(model.requests.at(-1).lastUserText).toMatch(/cut short[^]*end it[^]*second/);
    expect(readFileSync(file("log"), "utf8")).toBe("once\n");
  });
});

test("an app-server that is missing or gone is named, with the fix", async () => {
  const missing = await startCodex({ command: ["no-such-codex"], type: "codex" });
  expect((await missing.thread.backend.check()).message).toContain("npm install -g @openai/codex");
  expect((await missing.say("hello")).error.message).toContain("npm install -g @openai/codex");

  const { model, say } = await startCodex({ command, type: "codex", attached: true });
  expect((await say("hello")).text).toBe("You said: hello");
  model.reply(shell("kill -9 $PPID"));
  expect((await say("end it")).error.message).toContain("backends.codex.url");
  // Its port may outlast its first connection by a moment.
  expect((await say("again")).error.message).toMatch(/ECONNREFUSED|ECONNRESET/);
});

test("in chat, Codex's request is an approval card, which holds across a restart", async () => {
  const { channel, model, bot, dev, lead } = await team("slack", {
    config: (cast) => ({
      backends: { codex: { type: "codex", command, env: codexEnvironment(cast.model) } },
    }),
  });
  model.script = ({ lastResult }) => (lastResult ? `It said ${lastResult}` : shell("echo hi | tee a.txt"));
  const card = await channel.say(dev, "write it");
  const approval = await card.thread.card("Approve");
  expect(approval.text).toContain("echo hi | tee a.txt");
  await bot.restart();
  await approval.click(lead, "Approve");
  await card.shows("It said hi");
});
