import { expect, onTestFinished, test } from "vitest";
import { Drivers } from "../../src/store/drivers.ts";
import { isDuplicate, Store, tables } from "../../src/store/index.ts";
import { Bot } from "../support/team.ts";
import { installation } from "./installation.ts";

const { bindings, inbox, members, people, threads } = tables;
const event = (id) => ({ id, event: null, attempts: 0, receivedAt: 1 });
const eventIds = async (reader) => (await reader.all(inbox, {}, { order: { seq: "ASC" } })).map(({ id }) => id);
const byName = (columns) => Object.fromEntries(columns.map(({ name, ...column }) => [name, column]));

/** What the store does on either database. */
export function storeBehaviour(database) {
  test("the migrations make exactly the tables that the entities describe, and can be undone", async () => {
    // Not as a node, which would leave its cluster when the tables go.
    const [drivers, { url }] = [new Drivers(), await database()];
    onTestFinished(() => drivers.close());
    const writer = await (url ? drivers.postgres(url) : drivers.sqlite(":memory:"));
    await writer.runMigrations();
    const runner = writer.createQueryRunner();
    const ours = async () => (await runner.getTables()).filter(({ name }) => !/\.|^migrations$|^sqlite_/.test(name));

    const made = (await ours()).map(({ name, columns }) => [
      name,
      byName(
        columns.map((c) => ({
          name: c.name,
          type: c.type,
          key: c.isPrimary,
          optional: c.isNullable,
        })),
      ),
    ]);
    const described = writer.entityMetadatas.map(({ tableName, columns }) => [
      tableName,
      byName(
        columns.map((c) => ({
          name: c.databaseName,
          type: writer.driver.normalizeType(c),
          key: c.isPrimary,
          optional: c.isNullable,
        })),
      ),
    ]);
    expect(made).toHaveLength(Object.keys(tables).length);
    expect(Object.fromEntries(made)).toEqual(Object.fromEntries(described));

    for (const _ of writer.migrations) await writer.undoLastMigration();
    expect(await ours()).toEqual([]);
  });

  test("rows come back as they went in, after a restart too", async () => {
    const { store, reopen } = await installation(database);
    const thread = {
      id: "t",
      projectId: "it's $1 ? :name",
      workspaceId: "工作区 🎉",
      name: 'NUL \0, half a pair \ud83d and "quotes"',
      backend: "007",
      chat: null,
      leaseOwner: null,
      leaseGeneration: 3,
      planning: false,
      notice: null,
      activeAt: 1_798_848_000_123,
    };
    const person = { id: "p", name: "Ada", admin: false };
    await store.write((tx) => [tx.insert(threads, thread), tx.insert(people, person)]);
    const later = await reopen();
    expect(await later.all(threads, { projectId: thread.projectId })).toEqual([thread]);
    expect(await later.all(people, { admin: false })).toEqual([person]);
  });

  test("among overlapping writes, one that fails keeps nothing and harms no other", async () => {
    const { store } = await installation(database);
    const effects = [];
    const write = (id) =>
      store.write(async (tx) => {
        tx.insert(inbox, event(id));
        await tx.put(bindings, { chat: id, projectId: "p" });
        tx.onCommit(() => effects.push(id));
        if (id === "bad") throw new Error("Changed my mind");
        return eventIds(tx);
      });
    const outcomes = await Promise.allSettled(["a", "bad", "b"].map(write));
    expect(outcomes.map(({ value, reason }) => value ?? reason.message)).toEqual([
      ["a"],
      "Changed my mind",
      ["a", "b"],
    ]);
    expect(await eventIds(store)).toEqual(["a", "b"]);
    expect(await store.find(bindings, { chat: "bad" })).toBeUndefined();
    expect(effects).toEqual(["a", "b"]);
  });

  test("of writes with one key, the first wins and the rest are known as duplicates", async () => {
    const { store } = await installation(database);
    const receive = (id) => store.write((tx) => tx.insert(inbox, event(id))).then(() => "new", isDuplicate);
    expect(await Promise.all(["a", "b", "a", "c", "a"].map(receive))).toEqual(["new", "new", true, "new", true]);
    expect(await receive("b")).toBe(true);
    expect(await receive(null)).toBe(false);
    expect(await eventIds(store)).toEqual(["a", "b", "c"]);
  });

  test("a burst keeps its order, and a row is claimed once", async () => {
    const { store } = await installation(database);
    const ids = Array.from({ length: 1200 }, (_, index) => `e${index}`);
    await Promise.all(ids.map((id) => store.write((tx) => tx.insert(inbox, event(id)))));
    expect(await eventIds(store)).toEqual(ids);
    const claim = () => store.write((tx) => tx.update(inbox, { id: "e7", attempts: 0 }, { attempts: 1 }));
    expect(await Promise.all([claim(), claim(), claim()])).toEqual([1, 0, 0]);
  });

  test("what overlapping writes gather is handled together, without the share of one that fails", async () => {
    const { store } = await installation(database);
    const handled = [];
    async function bind(tx, chats) {
      for (const chat of chats) tx.insert(bindings, { chat, projectId: "p" });
      tx.onCommit(() => handled.push(chats));
    }
    const write = (chat) =>
      store.write((tx) => {
        tx.gather(bind, chat);
        if (chat === "bad") throw new Error("Changed my mind");
      });
    await Promise.all(["a", "b"].map(write));
    await Promise.allSettled(["bad", "c"].map(write));
    expect(handled).toEqual([["a", "b"], ["c"]]);
    expect(await store.all(bindings, {})).toHaveLength(3);
  });

  test("a write of inserts alone is kept whole or not at all", async () => {
    const { store } = await installation(database);
    const ids = [...Array.from({ length: 600 }, (_, index) => `e${index}`), "e0"];
    await expect(store.write((tx) => ids.map((id) => tx.insert(inbox, event(id))))).rejects.toSatisfy(isDuplicate);
    const twoTables = store.write((tx) => [tx.insert(inbox, event("a")), tx.insert(people, { id: "nameless" })]);
    await expect(twoTables).rejects.toThrow(/null/i);
    expect(await eventIds(store)).toEqual([]);
  });

  test("readers see a write once it is committed, and not before", async () => {
    const { store } = await installation(database);
    const read = () => Promise.all([store.find(bindings, { chat: "c" }), eventIds(store)]);
    const binding = { chat: "c", projectId: "p" };
    await store.write(async (tx) => {
      await tx.put(bindings, binding);
      tx.insert(inbox, event("a"));
      expect(await eventIds(tx)).toEqual(["a"]);
      expect(await read()).toEqual([undefined, []]);
    });
    expect(await read()).toEqual([binding, ["a"]]);
    (await store.all(bindings, {})).pop();
    expect(await store.all(bindings, {})).toEqual([binding]);
  });

  test("a condition with no value is an error, and never matches every row", async () => {
    const { store } = await installation(database);
    const member = { projectId: "p", personId: "ada", role: "maintainer" };
    await store.write((tx) => tx.insert(members, member));
    expect(await store.find(members, { projectId: "p" })).toEqual(member);
    const nobody = { projectId: "p", personId: undefined };
    await expect(store.find(members, nobody)).rejects.toThrow("Undefined value");
    await expect(store.write((tx) => tx.update(members, nobody, { role: null }))).rejects.toThrow("Undefined value");
    await expect(store.write((tx) => tx.remove(members, nobody))).rejects.toThrow("Undefined value");
  });

  test("closing waits for the writes that were asked for", async () => {
    const { store, reopen } = await installation(database);
    void store.write((tx) => tx.insert(inbox, event("a")));
    expect(await eventIds(await reopen())).toEqual(["a"]);
  });

  test("a second process is refused the data folder until the first has died", async () => {
    const config = { server: { port: 0 }, dataDir: "data", database: await database(), sandbox: "off" };
    const first = new Bot(config, {}, []);
    await first.start();
    const open = ({ url }) => Store.open(`${first.folder}/data`, url);
    await expect(open(await database())).rejects.toThrow("Another Deckhand is using the data folder");
    await first.kill();
    await (await open(config.database)).close();
  });
}
