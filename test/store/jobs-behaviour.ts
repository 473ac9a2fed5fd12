import { EventEmitter, once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { Jobs } from "../../src/jobs/index.ts";
import { tables } from "../../src/store/index.ts";
import { until } from "../../src/testing/until.ts";
import { installation } from "./installation.ts";

/** One process's jobs, of the one kind `greet`. `ran` lists the words of each try. */
async function worker({ store, url }, handle = async () => {}, started = true) {
  const log = { debug: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const jobs = await Jobs.open(store, log, url);
  onTestFinished(() => jobs.stop());
  const ran = [];
  const greet = jobs.define("greet", ({ word }, attempt) => {
    ran.push(word);
    return handle(word, attempt);
  });
  if (started) await jobs.start();
  const add = (key, word, runAt) => store.write((tx) => greet(tx, key, { word }, runAt));
  const rows = () => store.all(tables.jobs, {});
  const leaves = (count) => until(async () => (await rows()).length === count && !jobs.busy);
  return { jobs, log, ran, greet, add, rows, leaves };
}

/** What jobs do on either database. */
export function jobsBehaviour(database) {
  test("a job runs when its write commits, and never if that is rolled back", async () => {
    const { store, url } = await installation(database);
    const { greet, add, ran, leaves } = await worker({ store, url });
    const abandoned = store.write(async (tx) => {
      await greet(tx, "a", { word: "never" });
      throw new Error("Changed my mind");
    });
    await Promise.allSettled([add("b", "hello"), abandoned]);
    await leaves(0);
    expect(ran).toEqual(["hello"]);
  });

  test("a job waits for its time, however far off, and adding one with its key replaces it", async () => {
    const { add, ran, leaves } = await worker(await installation(database));
    await add("a", "next year", Date.now() + 365 * 86_400_000);
    await add("b", "soon", Date.now() + 50);
    await leaves(1);
    await add("a", "now");
    await leaves(0);
    expect(ran).toEqual(["soon", "now"]);
  });

  test("a running job holds up its own key only, and is followed by the last one added", async () => {
    const held = new EventEmitter();
    const { store, url } = await installation(database);
    const { jobs, add, ran, leaves } = await worker(
      { store, url },
      (word) => word === "first" && once(held, "released"),
    );
    await add("a", "first");
    await until(() => ran.length === 1);
    for (const word of ["replaced", "last"]) await add("a", word);
    await add("b", "other");
    await until(() => ran.length === 2);
    expect(ran).toEqual(["first", "other"]);
    expect(jobs.busy).toBe(true);
    held.emit("released");
    await leaves(0);
    expect(ran).toEqual(["first", "other", "last"]);
  });

  test("a job added before the start runs once", async () => {
    const held = new EventEmitter();
    const { jobs, add, ran, leaves } = await worker(await installation(database), () => once(held, "released"), false);
    await add("a", "early");
    await jobs.start();
    await until(() => ran.length > 0);
    held.emit("released");
    await leaves(0);
    expect(ran).toEqual(["early"]);
  });

  test("a job that fails is tried again, and is told of its last try, counted across restarts", async () => {
    const { store, url, reopen } = await installation(database);
    const lasts = [];
    async function fail(_word, { last }) {
      lasts.push(last);
      throw new Error("No luck");
    }
    const before = await worker({ store, url }, fail);
    await before.add("a", "hello");
    await until(() => lasts.length >= 2);
    await before.jobs.stop();
    await until(() => !before.jobs.busy);

    // Skips the long waits between the later tries.
    await store.write((tx) => tx.update(tables.jobs, { id: "greet:a" }, { attempts: 4, runAt: 0 }));
    const after = await worker({ store: await reopen(), url }, fail);
    await after.leaves(0);
    expect(lasts).toEqual([...before.ran.map(() => false), true]);
    expect(after.log.warn).toHaveBeenCalledWith({ job: "greet:a", attempts: 5, cause: "No luck" }, "A job failed");
  });

  test("jobs that a stop cut short, or that had not begun, run after the next start", async () => {
    const { store, url, reopen } = await installation(database);
    const before = await worker({ store, url }, (_word, { signal }) =>
      once(signal, "abort").then(() => signal.throwIfAborted()),
    );
    await before.add("a", "cut short");
    await until(() => before.ran.length > 0);
    await before.jobs.stop();
    await before.add("b", "not begun");
    await before.leaves(2);
    expect(before.ran).toEqual(["cut short"]);

    const after = await worker({ store: await reopen(), url });
    await after.leaves(0);
    expect(after.ran.toSorted()).toEqual(["cut short", "not begun"]);
  });

  test("a job of a kind that this process does not know is kept", async () => {
    const { store, url } = await installation(database);
    const job = { id: "gone:a", stamp: "s", name: "gone", payload: {}, runAt: 0, attempts: 0 };
    await store.write((tx) => tx.insert(tables.jobs, job));
    const { jobs, log, rows } = await worker({ store, url });
    await until(() => log.warn.mock.calls.length > 0 && !jobs.busy);
    expect(await rows()).toEqual([job]);
    expect(log.warn).toHaveBeenCalledOnce();
  });
}
