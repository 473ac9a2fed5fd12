import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Conversation, until } from "../../src/testing/index.ts";
import { scratchFolder } from "../cli/launch.ts";
import { call, chatPlatforms, heldAnswer, team } from "../support/team.ts";

describe.each(chatPlatforms)("a mention on %s", (platform) => {
  test.each([
    ["anthropic", false],
    ["openai", true],
  ])(
    "streams %s's answer into one card, commits the work, and remembers it (webhooks: %s)",
    async (provider, webhooks) => {
      const { channel, model, member, chat } = await team(platform, { provider, webhooks });
      const answer = heldAnswer("I added", " the greeting.");
      model.reply(
        call("read", { path: "README.md" }),
        call("write", { path: "hello.txt", content: "hi\n" }),
        answer.reply,
      );

      const card = await channel.say(member, "add a greeting");
      await card.shows("I added");
      expect(card.buttons).toEqual(["Stop"]);
      answer.release();
      await card.finishes();

      expect(card.text).toContain("I added the greeting.");
      expect(card.text).toMatch(/1 file changed \(\+1 −0\)[^]*hello\.txt/);
      expect(card.text).toContain("2 tool steps");
      expect(card.text).toMatch(/\d s · \d+ tokens in, \d+ out/);
      expect(model.requests[0].tools).toEqual(
        expect.arrayContaining(["read", "write", "edit", "glob", "grep", "bash"]),
      );
      expect(model.requests[1].lastResult).toContain("# Shop");

      model.reply(call("read", { path: "hello.txt" }), "It says hi.");
      const followUp = await card.thread.say(member, "what does it say?");
      await followUp.shows("It says hi.");
      expect(model.requests.at(-1).text).toMatch(/add a greeting[^]*I added the greeting\.[^]*what does it say\?/);
      expect(model.requests.at(-1).lastResult).toContain("hi");

      model.reply(call("read", { path: "hello.txt" }), "Not here.");
      await (await channel.say(member, "and in a new thread?")).shows("Not here.");
      expect(model.requests.at(-1).text).not.toContain("add a greeting");
      expect(model.requests.at(-1).lastResult).toMatch(/no such|not exist|not found/i);
      expect(channel.messages).toHaveLength(3);
      expect(chat.refusals).toEqual([]);
    },
  );

  test("a risky command waits for a maintainer, and runs once or not at all (C21)", async () => {
    const { channel, model, dev, lead, second } = await team(platform);
    const folder = scratchFolder();
    model.reply(
      call("bash", { command: `touch ${folder}/rejected` }),
      call("bash", { command: `mkdir ${folder}/approved` }),
      "Done.",
    );

    const card = await channel.say(dev, "make the files");
    const refusedCard = await card.thread.card("Approve");
    expect(refusedCard.message).not.toBe(card.message);
    expect(refusedCard.text).toContain(`touch ${folder}/rejected`);

    await refusedCard.click(dev, "Approve");
    await card.thread.card(`/member add ${dev.ref} maintainer`);
    expect(refusedCard.buttons).toEqual(["Approve", "Allow in this thread", "Reject"]);
    await refusedCard.click(lead, "Reject");
    await refusedCard.shows("Rejected by Lea");
    expect(refusedCard.buttons).toEqual([]);

    const approval = await card.thread.card("Approve");
    await Promise.all([approval.click(lead, "Approve"), approval.click(second, "Approve")]);
    await approval.shows(/Approved by (Lea|Sam)\./);
    await card.shows("Done.");
    expect(existsSync(join(folder, "rejected"))).toBe(false);
    expect(existsSync(join(folder, "approved"))).toBe(true);
    expect(model.requests[1].lastResult).toMatch(/rejected/i);
    expect(model.requests[2].lastResult).not.toMatch(/exists/i);
  });

  test("Stop ends a running command before the card says so, and the thread goes on (C11)", async () => {
    const { channel, model, lead } = await team(platform);
    const folder = scratchFolder();
    model.reply(call("bash", { command: `echo $$ > ${folder}/pid; sleep 30; touch ${folder}/late.txt` }));
    const card = await channel.say(lead, "wait a while");
    await (await card.thread.card("Approve")).click(lead, "Approve");
    await until(() => existsSync(join(folder, "pid")));

    card.thread.write(lead, "@bot /stop");
    await card.shows("Lea stopped this turn");
    expect(card.buttons).toEqual(["Rerun"]);

    await (await card.thread.say(lead, "still there?")).shows("You said");
    expect(model.requests.at(-1).text).toContain("wait a while");
    expect(existsSync(join(folder, "late.txt"))).toBe(false);
  });

  test("stopping a turn withdraws the approval that it waits for", async () => {
    const { channel, model, member } = await team(platform);
    model.reply(call("bash", { command: "rm -rf build" }));
    const card = await channel.say(member, "clean up");
    const approval = await card.thread.card("Approve");

    await card.click(member, "Stop");
    await card.shows("Mo stopped this turn");
    await approval.shows("no longer needed");
    expect(approval.buttons).toEqual([]);
  });

  test("messages for a busy thread wait, say so, and are answered in order (C13)", async () => {
    const { channel, model, dev, lead, member } = await team(platform);
    const answer = heldAnswer("First", " done.");
    model.reply(answer.reply);
    const first = await channel.say(member, "one");
    await first.shows("First");

    const second = await (await first.thread.say(dev, "two")).shows("waiting");
    const dropped = await (await first.thread.say(dev, "never mind")).shows("waiting");
    const third = await (await first.thread.say(lead, "three")).shows("waiting");
    await dropped.click(dev, "Stop");
    await dropped.shows("stopped");
    answer.release();

    await Promise.all([first.shows("First done."), second.shows("You said"), third.shows("You said")]);
    const asked = model.requests.map(({ lastUserText }) => lastUserText.split("\n").at(-1));
    expect(asked).toEqual(["Mo (contributor): one", "Dev (developer): two", "Lea (maintainer): three"]);
  });

  test("a model error ends the card with the cause, and Rerun answers the same message", async () => {
    const { channel, model, member } = await team(platform);
    model.reply({ error: { status: 400, message: "Your credit balance is too low" } });
    const card = await channel.say(member, "explain the build");
    await card.shows("credit balance is too low");
    expect(card.buttons).toEqual(["Rerun"]);

    await card.click(member, "Rerun");
    await card.thread.card("You said: Mo (contributor): explain the build");
    expect(model.requests.at(-1).text.match(/explain the build/g)).toHaveLength(1);
  });

  test("a guest is refused, an unbound chat is told how to bind, and neither reaches the model", async () => {
    const { channel, chat, model, member } = await team(platform);
    const guest = chat.addUser("Gus", { guest: true });
    await (await channel.say(guest, "delete everything")).shows(`/member add ${guest.ref} contributor`);
    await (await Conversation.group(chat).say(member, "hello?")).shows("/project bind");
    expect(model.requests).toEqual([]);
  });

  test("a direct message continues one thread, on the sender's only project", async () => {
    const { chat, channel, model, member, dev } = await team(platform);
    const direct = Conversation.directWith(chat, member);
    await (await direct.say(member, "hello")).shows("no project");
    expect(model.requests).toEqual([]);

    await channel.say(member, "/project show");
    await (await direct.say(member, "remember 42")).finishes();
    await (await direct.say(member, "which number?")).finishes();
    expect(model.requests.at(-1).text).toContain("remember 42");

    model.reply({ error: { status: 400, message: "No credit" } });
    const [, run] = /run (\w+)/.exec((await (await direct.say(member, "again")).finishes()).text);
    await (await channel.say(dev, `/rerun ${run}`)).shows("Only a failed or stopped turn");
  });

  test("no secret reaches a command, the model, a card or the log (C15)", async () => {
    const env = {};
    const { channel, model, lead, gitlab, bot } = await team(platform, {
      env,
      config(cast) {
        env.GITLAB_TOKEN = cast.gitlab.config.token;
        env.MODEL_KEY = cast.model.apiKey;
        return {
          gitlab: { ...cast.gitlab.config, token: "${GITLAB_TOKEN}" },
          backends: { main: { ...cast.model.config(), apiKey: "${MODEL_KEY}" } },
        };
      },
    });
    const { token } = gitlab.config;
    const leaked = join(scratchFolder(), "leaked");
    writeFileSync(leaked, `Found ${token}\n`);
    model.reply(call("bash", { command: `env; cat '${leaked}'` }), `The token is ${token}.`);

    const card = await channel.say(lead, `is ${token} set?`);
    await (await card.thread.card("Approve")).click(lead, "Approve");
    await card.shows("The token is [redacted].");

    expect(model.requests[1].lastResult).toMatch(/PATH=[^]*Found \[redacted\]/);
    expect(model.requests[1].lastResult).not.toMatch(/GITLAB_TOKEN|MODEL_KEY/);
    const everything = JSON.stringify([model.requests.map(({ raw }) => raw), channel.messages, bot.output]);
    expect(everything).not.toContain(token);
    expect(everything).not.toContain(model.apiKey);
  });
});

test("a turn's time limit stops it, and the card says why", async () => {
  const { channel, model, member } = await team("slack", { config: { limits: { turnMinutes: 0.01 } } });
  model.reply(heldAnswer("Thinking").reply);
  const card = await channel.say(member, "take your time");
  await card.shows("time limit");
  expect(card.buttons).toEqual(["Rerun"]);
});

test("turns past the limit wait for a slot", async () => {
  const { channel, model, member } = await team("slack", { config: { limits: { concurrentTurns: 1 } } });
  const answer = heldAnswer("First");
  model.reply(answer.reply);
  await (await channel.say(member, "one")).shows("First");

  const second = await (await channel.say(member, "two")).shows("waiting");
  expect(model.requests).toHaveLength(1);
  answer.release();
  await second.shows("You said");
});
