import { mkdirSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Conversation } from "../../../src/testing/index.ts";
import { createRepository } from "../../../src/testing/repository.ts";
import { scratchFolder } from "../../cli/launch.ts";
import { cluster } from "../../support/cluster.ts";
import { write } from "../../support/merge.ts";
import { call } from "../../support/team.ts";

const config = { review: { auto: false } };

test("a project on a local path moves when it is bound again, but only once its machine has gone", async () => {
  const { bot, addNode, chat, model, admin } = await cluster("slack", { config });
  const folder = realpathSync(scratchFolder());
  const repository = await createRepository({ "a.md": "one\n" }, { bare: true, path: scratchFolder() });
  const binds = [`${folder} --in-place`, repository.path].map((what) => `/project bind ${what}`);
  const threads = [];
  for (const bind of binds) {
    const room = Conversation.group(chat);
    await (await room.say(admin, bind)).shows("is bound");
    model.reply(write("b.md", "before\n"), "Done.");
    threads.push((await (await (await room.say(admin, "write")).shows("Done.")).finishes()).thread);
  }

  await addNode();
  for (const bind of binds) await (await Conversation.group(chat).say(admin, bind)).shows("is bound");
  await bot.kill("SIGTERM");
  for (const [at, thread] of threads.entries()) {
    const stopped = await (await thread.say(admin, "never mind")).shows("waiting for the machine");
    await stopped.click(admin, "Stop");
    await stopped.shows("Stopped");
    const waiting = await (await thread.say(admin, "go on")).shows("waiting for the machine");

    model.reply(write("c.md", "after\n"), call("read", { path: "b.md" }), "Moved.");
    await (await thread.say(admin, binds[at])).shows("is bound");
    await (await waiting.shows("Moved.")).finishes();
    expect(model.requests.at(-1).lastResult).toContain("before");
    await (await thread.say(admin, "/diff")).shows("+after");
  }
  expect(readFileSync(join(folder, "c.md"), "utf8")).toBe("after\n");
});

test("a chat is bound anew to a folder that only the node which took the command has", async () => {
  const { bot, addNode, chat, admin } = await cluster("slack", { config });
  const other = await addNode();
  mkdirSync(join(bot.folder, "old"));
  mkdirSync(join(other.folder, "new"));
  const room = Conversation.group(chat);
  await (await room.say(admin, "/project bind ./old --in-place")).shows("is bound");
  await (await room.say(admin, "/project bind ./new --in-place")).shows("is bound");
});

test("an earlier message's attachment follows its thread to another node", async () => {
  const { bot, addNode, channel, model, dev } = await cluster("slack", { config });
  model.reply("Got it.");
  const files = [{ name: "data.txt", content: Buffer.from("attached words\n".repeat(20_000)) }];
  const { thread } = await (await (await channel.say(dev, "keep this", { files })).shows("Got it.")).finishes();
  const [path] = /\.attached-[\w-]+\/data\.txt/.exec(JSON.stringify(model.requests.at(-1)));

  await addNode();
  await bot.kill("SIGTERM");
  model.reply(call("read", { path }), "Read.");
  await (await thread.say(dev, "read it")).shows("Read.");
  expect(model.requests.at(-1).lastResult).toContain("attached words");
});
