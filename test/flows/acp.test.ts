import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { until } from "../../src/testing/index.ts";
import fake from "../backends/subjects/fake-acp.ts";
import { scratchFolder } from "../cli/launch.ts";
import { everything, listed } from "../mcp/support.ts";
import { finding, submit, summaryWith, titled } from "../support/review.ts";
import { call, team } from "../support/team.ts";

function isRunning(pid) {
  try {
    return process.kill(pid, 0) && !(existsSync("/proc") && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8")));
  } catch {
    return false;
  }
}

test("an ACP agent asks on a card, dies with Deckhand, and its approval and its thread outlive the crash", async () => {
  const { channel, model, dev, lead, bot } = await team("slack", {
    config: (cast) => ({ backends: { helper: fake.settings(cast.model) } }),
  });
  const pidFile = join(scratchFolder(), "pid");
  const greet = call("bash", { command: "echo hi >> hello.txt" });
  model.reply(call("bash", { command: `echo $PPID > ${pidFile}` }), greet, greet, "I added the greeting.");

  const card = await channel.say(dev, "add a greeting");
  const first = await card.thread.card("Approve");
  await first.click(lead, "Approve");
  await until(() => first.buttons.length === 0);
  const approval = await card.thread.card(/^Approve$/);
  expect(approval.text).toContain("echo hi >> hello.txt");
  const agent = Number(readFileSync(pidFile, "utf8"));
  expect(isRunning(agent)).toBe(true);

  await bot.restart();
  await until(() => !isRunning(agent));
  await approval.click(lead, "Approve");
  await card.shows("I added the greeting.");
  await card.finishes();
  expect(card.text).toMatch(/1 file changed \(\+1 −0\)[^]*hello\.txt/);
  expect(model.requests.at(-1).text).toContain("add a greeting");
});

const onAcp = (more, settings) => ({
  config: (cast) => ({ backends: { helper: { ...fake.settings(cast.model), ...settings } }, ...more }),
});

test("an ACP agent reviews a merge request, and its tokens are counted", async () => {
  const { channel, model, shop, alice, dev } = await team("slack", onAcp());
  const [{ name, input }] = submit([finding("cart.js", 1, "Runs input")]).calls;
  const verdict = { ...call(fake.lent(name), input), usage: { inputTokens: 4000, outputTokens: 10 } };
  // The agent may ask once more before it hears that its turn is over.
  model.script = ({ lastResult }) => (lastResult === undefined ? verdict : new Promise(() => {}));
  const mr = await shop.openMr({ author: alice, files: { "cart.js": "eval(input)\n" } });

  await summaryWith(mr, "1 finding");
  expect(titled(mr, "Runs input").position).toMatchObject({ new_path: "cart.js", new_line: 1 });
  await (await channel.say(dev, "/usage")).shows(/helper.*\b8(\.\dk|,\d{3}|k)/);
});

test("an ACP agent calls a project's MCP tools, and one that is not allowed asks once", async () => {
  const mcp = { servers: { demo: everything({ allow: ["echo"] }) } };
  const { channel, model, dev, lead } = await team("slack", onAcp({ mcp }));
  await listed(channel, lead, /\d+ tools/);
  model.reply(
    call(fake.lent("mcp__demo__echo"), { message: "hello" }),
    call(fake.lent("mcp__demo__get-sum"), { a: 2, b: 3 }),
    "It is five.",
  );

  const card = await channel.say(dev, "add two and three");
  const approval = await card.thread.card(/^Approve$/);
  expect(approval.text).toContain("get-sum");
  await approval.click(lead, "Approve");
  await card.shows("It is five.");
  expect(model.requests.at(-1).text).toMatch(/Echo: hello[^]*is 5/);
});

test("a budget stops an ACP agent between two steps", async () => {
  const budgets = { projectDailyUsd: 0.1 };
  const { channel, model, dev } = await team("slack", onAcp({ budgets }, { price: { input: 10, output: 10 } }));
  const step = call("send", { method: "nothing", notify: true });
  model.script = () => ({ ...step, usage: { inputTokens: 60_000, outputTokens: 10 } });

  const card = await channel.say(dev, "work for ever");
  await card.shows("budgets.projectDailyUsd");
  await card.finishes();
});
