import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { stringify } from "yaml";
import { Conversation, until } from "../../../src/testing/index.ts";
import { createRepository } from "../../../src/testing/repository.ts";
import { scratchFolder } from "../../cli/launch.ts";
import { deckhand } from "../../operate/round-trip.ts";
import { Api, signIn } from "../../support/api.ts";
import { cluster } from "../../support/cluster.ts";
import { postgresDatabase, sqliteDatabase } from "../../support/database.ts";
import { write } from "../../support/merge.ts";
import { Bot, call, heldAnswer, team } from "../../support/team.ts";

const config = { review: { auto: false } };
const size = { cols: 80, rows: 24 };

/** A turn that makes these calls. Resolves to its card, and what the last call gave. */
async function turn({ model }, where, user, ...calls) {
  model.reply(...calls, "Done.");
  const card = await (await (await where.say(user, "go on")).shows("Done.")).finishes();
  return { card, result: model.requests.at(-1).lastResult };
}

const read = (path) => call("read", { path });
const onlyEntry = (folder) => join(folder, readdirSync(folder)[0]);
const sessionPath = async (api) => `/api/session/${(await api.get("/api/sessions")).body.items[0].id}`;

/** A new machine with what a backup of `from` holds. */
async function restored(from, database) {
  const file = join(scratchFolder(), "team.tar.gz");
  expect(await deckhand(from.folder, "backup", file)).toMatchObject({ status: 0 });
  const moved = new Bot({ ...from.config, database }, {}, from.platforms);
  writeFileSync(join(moved.folder, "config.yaml"), stringify(moved.config));
  expect(await deckhand(moved.folder, "restore", file)).toMatchObject({ status: 0 });
  return moved;
}

test("a thread's files follow it to another node in mid-turn, and back, and any node shows, undoes and merges them", async () => {
  const cast = await cluster("slack", { config });
  const { bot, addNode, channel, shop, model, dev, lead } = cast;
  const { thread } = (await turn(cast, channel, dev, write("one.txt", "first\n"))).card;
  model.reply(write("two.txt", "second\n"), heldAnswer("Half of an ans").reply);
  const card = await (await thread.say(dev, "more")).shows("Half of an ans");
  const other = await addNode();

  const here = await signIn(bot);
  const [there, session] = [new Api(other, here.token), await sessionPath(here)];
  expect((await there.get(`${session}/file?path=two.txt`)).body.text).toBe("second\n");
  expect((await there.post(`${session}/terminal`, size)).body.error.message).toContain(bot.url);
  const { path } = (await here.post(`${session}/terminal`, size)).body;
  const [code, reason] = await once(new WebSocket(other.url + path), "close");
  expect([code, String(reason)]).toEqual([4421, bot.url]);

  model.reply(read("two.txt"), "The whole answer.");
  await bot.kill();
  await card.finishes();
  expect(model.requests.at(-1).lastResult).toContain("second");
  expect(card.text).toMatch(/The whole answer\.[^]*two\.txt/);
  await turn(cast, thread, dev, write("two.txt", "mistaken\n"));

  await bot.start();
  await (await thread.say(dev, "/diff")).shows(/\+first[^]*\+mistaken/);
  await (await thread.say(dev, "/undo")).shows("are undone");
  await turn(cast, thread, dev, write("one.txt", "rewritten\n"));
  await other.kill("SIGTERM");
  expect((await turn(cast, thread, dev, read("one.txt"))).result).toContain("rewritten");

  await other.start();
  await thread.say(dev, "/merge");
  const request = await thread.card("Approve");
  await request.click(lead, "Approve");
  await request.shows("It was merged");
  expect([await shop.read("main", "one.txt"), await shop.read("main", "two.txt")]).toEqual(["rewritten\n", "second\n"]);
});

test("on plain git, a conflict is resolved away from its thread, and merges approved at once both land", async () => {
  // A URL, since a path would pin the project to one machine. Git's own settings turn it into the path.
  const repository = await createRepository({ "a.md": "one\n" }, { bare: true, path: scratchFolder() });
  const [url, settings] = ["https://git.invalid/plain.git", join(scratchFolder(), "gitconfig")];
  writeFileSync(settings, `[url "${repository.path}"]\ninsteadOf = ${url}\n`);
  const cast = await cluster("slack", { config, env: { GIT_CONFIG_GLOBAL: settings } });
  const { addNode, chat, model, admin } = cast;
  const room = Conversation.group(chat);
  await (await room.say(admin, `/project bind ${url}`)).shows("is bound");
  const { thread } = (await turn(cast, room, admin, write("a.md", "ours\n"))).card;
  await repository.commit({ "a.md": "theirs\n" });
  await addNode();

  model.reply(write("a.md", "both\n"), "Resolved.");
  await (await thread.say(admin, "/merge")).click(admin, "Resolve conflicts");
  const resolution = await thread.card("Accept");
  await resolution.click(admin, "Accept");
  await resolution.shows("needs its own approval");
  expect((await turn(cast, thread, admin, read("a.md"))).result).toContain("both");

  const rival = (await turn(cast, room, admin, write("b.md", "rival\n"))).card.thread;
  const requests = [];
  for (const each of [thread, rival]) requests.push(await (await each.say(admin, "/merge")).shows("must approve"));
  await Promise.all(requests.map((request) => request.click(admin, "Approve")));
  await Promise.all(requests.map((request) => request.shows("It was merged")));
  expect([await repository.read("main", "a.md"), await repository.read("main", "b.md")]).toEqual(["both\n", "rival\n"]);
});

test("Stop reaches a review on another node", async () => {
  const { bot, addNode, shop, alice, model, channel, member } = await cluster("slack");
  model.reply(heldAnswer("Reading").reply);
  await shop.openMr({ author: alice, files: { "a.js": "one\n" } });
  const card = await channel.card("Reviewing");
  await until(() => model.requests.length === 1);
  await addNode();
  await card.click(member, "Stop");
  await card.shows("was stopped");
  await until(() => /A turn ended/.test(bot.output));
});

test("an in-place project stays on the machine that has its folder", async () => {
  const cast = await cluster("slack", { config });
  const { bot, addNode, chat, model, admin } = cast;
  const other = await addNode();
  mkdirSync(join(bot.folder, "notes"));
  const room = Conversation.group(chat);
  await (await room.say(admin, "/project bind ./nowhere --in-place")).shows("nowhere");
  await (await room.say(admin, "/project bind ./notes --in-place")).shows("is bound");
  const { thread } = (await turn(cast, room, admin, write("a.txt", "one\n"))).card;
  await (await thread.say(admin, "/diff")).shows("+one");

  const there = new Api(other, (await signIn(bot)).token);
  expect((await there.get(`${await sessionPath(there)}/files`)).body.error.message).toContain(bot.url);

  await bot.kill("SIGTERM");
  await (await thread.say(admin, "/diff")).shows("not running now");
  model.reply(write("a.txt", "two\n"), "Back.");
  const waiting = await thread.say(admin, "again");
  await bot.start();
  await waiting.shows("Back.");
  expect(readFileSync(join(bot.folder, "notes/a.txt"), "utf8")).toBe("two\n");
});

test("a change over the size limit waits for its machine", async () => {
  const cast = await cluster("slack", { config });
  const { bot, addNode, channel, dev } = cast;
  const { card } = await turn(cast, channel, dev, write("a.txt", "small\n"));
  const files = join(onlyEntry(join(onlyEntry(join(bot.folder, "data/projects")), "workspaces")), "files");
  writeFileSync(join(files, "large.bin"), randomBytes(21 * 1024 * 1024));
  await turn(cast, card.thread, dev, read("a.txt"));
  await addNode();
  await bot.kill("SIGTERM");
  expect((await turn(cast, card.thread, dev, read("a.txt"))).result).toContain("over 20 MB");
  await bot.start();
  await (await card.thread.say(dev, "/diff")).shows("large.bin");
});

test("a team moves from SQLite to a cluster, and from another node's backup to SQLite again", async () => {
  const cast = await team("slack", { config: { ...config, database: await sqliteDatabase() } });
  const { bot, channel, dev } = cast;
  const early = (await turn(cast, channel, dev, write("a.txt", "from SQLite\n"))).card.thread;
  const untouched = (await turn(cast, channel, dev, write("b.txt", "never moved\n"))).card.thread;
  await bot.kill("SIGTERM");

  const first = await restored(bot, await postgresDatabase());
  const second = new Bot(first.config, {}, first.platforms);
  await first.start();
  await second.start();
  await first.kill("SIGTERM");
  expect((await turn(cast, early, dev, read("a.txt"))).result).toContain("from SQLite");
  await second.kill("SIGTERM");

  await (await restored(second, await sqliteDatabase())).start();
  await (await untouched.say(dev, "/diff")).shows("+never moved");
  expect((await turn(cast, untouched, dev, read("b.txt"))).result).toContain("never moved");
  expect((await turn(cast, early, dev, read("a.txt"))).result).toContain("from SQLite");
});
