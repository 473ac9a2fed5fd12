import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Conversation, until } from "../../src/testing/index.ts";
import { scratchFolder } from "../cli/launch.ts";
import { call, chatPlatforms, heldAnswer, team } from "../support/team.ts";

const write = (path, content) => call("write", { path, content });

const touch = (name) => call("bash", { command: `touch ${name}` });

describe.each(chatPlatforms)("a thread's work on %s", (platform) => {
  test("a plan is read-only, can be amended, and is carried out when its asker approves", async () => {
    const { channel, model, member, lead } = await team(platform);
    model.reply(write("early.txt", "no"), "1. Add a file.");
    const card = await (await channel.say(member, "/plan add “a greeting”")).finishes();
    expect(model.requests[0].lastUserText).toMatch(/\(contributor\): add “a greeting”$/);
    expect(model.requests[0].tools).not.toEqual(expect.arrayContaining(["write"]));
    expect(card.text).not.toContain("file changed");
    const first = await card.thread.card("Approve");

    await (await card.thread.say(member, "in French, please")).finishes();
    await first.shows("Plan replaced");
    expect(model.requests.at(-1).tools).not.toContain("bash");
    const second = await card.thread.card(/^Approve$/);
    await second.click(lead, "Approve");
    await channel.card("Only Mo");

    model.reply(write("salut.txt", "salut\n"), "Carried out.");
    await second.click(member, "Approve");
    await (await card.thread.card("Carried out.")).shows(/1 file changed[^]*salut\.txt/);
  });

  test("diff and undo, by button and by command, and the agent is told", async () => {
    const { chat, channel, model, member } = await team(platform);
    model.reply(write("a.txt", "one\n"), "First.", write("big.txt", "line\n".repeat(5000)), "Second.");
    const first = await (await channel.say(member, "add a")).finishes();
    const { thread } = first;
    const second = await (await thread.say(member, "add big")).finishes();
    expect(second.buttons).toEqual(["View diff", "Undo", "Open MR", "Merge"]);

    await first.click(member, "View diff");
    expect((await thread.card("+one")).text).not.toContain("big.txt");
    await (await channel.say(member, "/diff")).shows("Changes in add a");
    const { content } = await until(() => chat.files[0]);
    expect(String(content).match(/^\+(line|one)$/gm)).toHaveLength(5001);

    await first.click(member, "Undo");
    await thread.card(/are undone[^]*a\.txt/);
    await (await thread.say(member, "/undo")).shows(/are undone[^]*big\.txt/);
    await (await thread.say(member, "/undo")).shows("nothing to undo");
    await (await thread.say(member, "/diff")).shows("has changed no files");

    model.reply(call("glob", { pattern: "*" }), "Gone.");
    await (await thread.say(member, "what is left?")).shows("Gone.");
    expect(model.requests.at(-1).lastUserText).toMatch(/Mo undid .* a\.txt/);
    expect(model.requests.at(-1).lastResult.trim()).toBe("README.md");
  });

  test("Send now hands a waiting message to the running agent, and it is not answered twice", async () => {
    const { channel, model, member, dev } = await team(platform);
    const step = heldAnswer("Looking.");
    model.reply({ ...step.reply, ...call("read", { path: "README.md" }) }, "Both done.");
    const first = await (await channel.say(member, "one")).shows("Looking.");
    const second = await first.thread.say(dev, "use tabs");
    await second.click(dev, "Send now");
    await second.shows("at its next step");
    step.release();

    await Promise.all([first.shows("Both done."), second.shows("The agent has your message")]);
    expect(model.requests[1].lastUserText).toContain("Dev (developer): use tabs");
    await (await first.thread.say(dev, "three")).finishes();
    expect(model.requests).toHaveLength(3);
  });

  test("a binary attachment is in the workspace and in no commit, and the agent can send a file back", async () => {
    const { chat, channel, model, member } = await team(platform);
    const content = Buffer.from([0x50, 0x4b, 0, 1, 0xfe]);
    model.script = ({ lastUserText, lastResult }) =>
      lastResult ? "Sent." : call("send_file", { path: /workspace at (.*)\]/.exec(lastUserText)[1] });
    const card = await channel.say(member, "send it back", { files: [{ name: "数据 1.zip", content }] });

    expect(await until(() => chat.files[0])).toMatchObject({ name: "数据 1.zip", content });
    await card.shows("tokens in");
    expect(card.text).not.toContain("file changed");
    expect(model.requests[0].lastUserText).not.toContain("UTF-8");

    const gbk = Buffer.from("d6d0cec42c310a", "hex");
    await (await channel.say(member, "and this", { files: [{ name: "表.csv", content: gbk }] })).shows("tokens in");
    expect(model.requests.at(-1).lastUserText).toMatch(/workspace at[^]*not UTF-8[^]*iconv/);
  });
});

test("a command allowed in a thread runs again unasked: that command, for that person, there", async () => {
  const { channel, model, member, dev, lead } = await team("slack");
  model.reply(touch("a"), touch("a"), "Twice.");
  const card = await channel.say(member, "go");
  await (await card.thread.card("Approve")).click(lead, "Allow in this thread");
  await card.shows("Twice.");
  expect(channel.messages).toHaveLength(2);

  for (const [where, user, name] of [
    [card.thread, member, "b"],
    [card.thread, dev, "a"],
    [channel, member, "a"],
  ]) {
    model.reply(touch(name), "Over.");
    const again = await where.say(user, "again");
    await (await again.thread.card(/^Approve$/)).click(lead, "Reject");
    await again.shows("Over.");
  }
});

test("setup runs once, AGENTS.md is followed, and an idle workspace is rebuilt with its work", async () => {
  const log = join(scratchFolder(), "log");
  const { bot, channel, model, admin, member } = await team("slack", {
    files: { "AGENTS.md": "Indent with tabs.\n" },
    config: { limits: { idleWorkspaceHours: 0.0005 } },
  });
  await (await channel.say(admin, `/project set setup echo "set  up" >> ${log}`)).shows("setup");
  model.reply(write("a.txt", "kept\n"), "Written.");
  const card = await (await channel.say(member, "write")).finishes();
  expect(model.requests[0].system).toContain("Indent with tabs.");

  const projects = join(bot.folder, "data/projects");
  await until(
    () => !existsSync(join(projects, readdirSync(projects)[0], "workspaces", /run (\w+)/.exec(card.text)[1])),
  );
  model.reply(call("read", { path: "a.txt" }), "Read.");
  await (await card.thread.say(member, "read")).shows("Read.");
  expect(model.requests.at(-1).lastResult).toContain("kept");
  // With no sandbox, setup does not run again on files that an agent has written.
  expect(readFileSync(log, "utf8")).toBe("set  up\n");
});

test("in place, undo takes back the agent's change, but no file that has changed since", async () => {
  const { chat, model, admin } = await team("slack");
  const folder = scratchFolder();
  const channel = Conversation.group(chat);
  await (await channel.say(admin, `/project bind ${folder} --in-place`)).shows("is bound");
  model.reply(write("a.txt", "agent\n"), "One.", write("b.txt", "agent\n"), "Two.");
  const first = await (await channel.say(admin, "one")).finishes();
  const second = await (await first.thread.say(admin, "two")).finishes();

  writeFileSync(join(folder, "b.txt"), "mine\n");
  await second.click(admin, "Undo");
  await channel.card(/changed since: .?b\.txt/);
  await first.click(admin, "Undo");
  await channel.card("are undone");
  expect([existsSync(join(folder, "a.txt")), readFileSync(join(folder, "b.txt"), "utf8")]).toEqual([false, "mine\n"]);
});

test("a new thread is routed by its first message, says why, and keeps its backend", async () => {
  const programs = scratchFolder();
  writeFileSync(join(programs, "opencode"), "", { mode: 0o755 });
  const { channel, model, member } = await team("slack", {
    env: { PATH: `${programs}:${process.env.PATH}` },
    config: (cast) => ({
      routing: "auto",
      backends: Object.fromEntries(
        ["claude", "codex"].map((name) => [name, { ...cast.model.config(), model: `${name}-model` }]),
      ),
    }),
  });
  const card = await (await channel.say(member, "Refactor the cart")).shows("codex-model · routed by “refactor”");
  await (await card.thread.say(member, "explain it")).finishes();
  await (await channel.say(member, "/thread new mine --backend codex")).shows("mine");
  await (await channel.say(member, "explain it")).finishes();
  expect(model.requests.map(({ raw }) => raw.model)).toEqual(Array(3).fill("codex-model"));
  await (
    await channel.say(member, "/backend")
  ).shows(/claude-model, default\): available[^]*this thread[^]*opencode. is installed/);
});
