import { expect, test } from "vitest";
import { until } from "../../../src/testing/index.ts";
import { cluster } from "../../support/cluster.ts";
import { heldAnswer } from "../../support/team.ts";

/** Keeps the next request from a simulator, and resolves to the way to let it through. */
function holdNextRequest({ http: { server } }) {
  const [serve] = server.listeners("request");
  return new Promise((held) =>
    server.off("request", serve).once("request", (...request) => {
      server.on("request", serve);
      held(() => serve(...request));
    }),
  );
}

test("an edit that a frozen node had under way, and that lands on the final answer, is put right", async () => {
  const { bot, addNode, chat, channel, model, member } = await cluster("slack");
  const more = heldAnswer("Stale", " and late");
  async function* endless() {
    yield* more.reply.text;
    yield* heldAnswer("").reply.text;
  }
  model.reply({ text: endless() }, "Fresh.");
  const card = await (await channel.say(member, "hello")).shows("Stale");
  await addNode();
  const held = holdNextRequest(chat);
  more.release();
  const letThrough = await held;

  bot.program.child.kill("SIGSTOP");
  await until(() => /^Fresh[^]*tokens in/.test(card.text), "the turn to end elsewhere", 30_000);
  letThrough();
  await card.shows("Stale and late");
  bot.program.child.kill("SIGCONT");

  await card.shows(/^Fresh[^]*tokens in/);
  expect([channel.messages.length, card.buttons]).toEqual([1, []]);
});

test("two nodes keep within one chat's rate limit between them", async () => {
  const config = { delivery: { pacing: true }, limits: { concurrentTurns: 1 } };
  const { bot, addNode, chat, channel, model, member } = await cluster("slack", { config });
  const other = await addNode();
  chat.rateLimits = true;
  model.script = () => ({ text: "One of six.", overMs: 50 });

  for (let count = 0; count < 6; count++) channel.write(member, `@bot question ${count}`);
  await until(() => channel.messages.filter(({ text }) => text.includes("tokens in")).length === 6);
  for (const node of [bot, other]) expect(node.output).toContain("A turn started");
  expect(bot.output + other.output).not.toContain("tried again");
});
