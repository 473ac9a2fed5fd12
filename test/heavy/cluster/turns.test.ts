import { describe, expect, test } from "vitest";
import { until } from "../../../src/testing/index.ts";
import { cluster } from "../../support/cluster.ts";
import { call, chatPlatforms, heldAnswer } from "../../support/team.ts";

const turnsOn = (node) => node.output.match(/A turn started/g)?.length ?? 0;

describe.each(chatPlatforms)("two nodes on %s", (platform) => {
  test("a dead node's turn goes on in its card, and so does the message behind it", async () => {
    const { bot, addNode, channel, model, member } = await cluster(platform);
    model.reply(heldAnswer("Half of an ans").reply, "The whole answer.");
    const post = channel.write(member, "@bot one");
    const first = await channel.card("Half of an ans");
    const other = await addNode();
    const second = await (await first.thread.say(member, "two")).shows("waiting");
    await post.redeliver();

    await bot.kill();
    await Promise.all([first.finishes(), second.finishes()]);
    expect(first.text).toMatch(/^The whole answer\./);
    expect([channel.messages.length, turnsOn(other)]).toEqual([2, 2]);
  });

  test("a node that was frozen is replaced, posts nothing when it wakes, and joins again", async () => {
    const { bot, addNode, chat, channel, model, member } = await cluster(platform);
    const stale = heldAnswer("Stale", " and late.");
    model.reply(stale.reply, "Fresh.");
    const card = await (await channel.say(member, "hello")).shows("Stale");
    const other = await addNode();

    bot.program.child.kill("SIGSTOP");
    await until(() => /^Fresh[^]*tokens in/.test(card.text), "the turn to end elsewhere", 30_000);
    let calls = 0;
    chat.http.inject((request) => void (chat.callOf(request) && calls++));
    stale.release();
    bot.program.child.kill("SIGCONT");
    await until(() => bot.output.includes("Joined the cluster again"));
    expect(calls).toBe(0);

    await other.kill("SIGTERM");
    await (await card.thread.say(member, "again")).shows("You said");
  });
});

test("Send now, Approve and Stop reach a turn on another node", async () => {
  const { bot, addNode, channel, model, lead } = await cluster("slack");
  model.reply(call("bash", { command: "touch a" }), heldAnswer("Going on").reply);
  const card = await channel.say(lead, "run it");
  const approval = await card.thread.card("Approve");
  const other = await addNode();

  const waiting = await (await card.thread.say(lead, "and be brief")).shows("waiting");
  await waiting.click(lead, "Send now");
  await waiting.shows("next step");
  await approval.click(lead, "Approve");
  await card.shows("Going on");
  expect(model.requests.at(-1).lastUserText).toContain("and be brief");

  await card.click(lead, "Stop");
  await card.shows("Stopped");
  expect([turnsOn(bot), turnsOn(other)]).toEqual([1, 0]);
});

test("a full node gives a turn to one with room, and a stopping node gives away what waits", async () => {
  const { bot, addNode, channel, model, member } = await cluster("slack", {
    config: { limits: { concurrentTurns: 1 } },
  });
  const other = await addNode();
  const answers = [heldAnswer("First"), heldAnswer("Second")];
  model.reply(...answers.map(({ reply }) => reply));
  const first = await (await channel.say(member, "one")).shows("First");
  await (await channel.say(member, "two")).shows("Second");
  expect([turnsOn(bot), turnsOn(other)]).toEqual([1, 1]);

  const next = await (await first.thread.say(member, "three")).shows("waiting");
  const exited = other.kill("SIGTERM");
  await until(() => fetch(other.url).then(() => false, Boolean));
  for (const { release } of answers) release();
  await next.shows("You said");
  expect([await exited, turnsOn(bot), model.requests.length]).toEqual([0, 2, 3]);
});
