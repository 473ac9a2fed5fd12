import { mkdirSync, renameSync } from "node:fs";
import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonLines, Pool } from "../../src/backends/program/index.ts";
import { until } from "../../src/testing/until.ts";
import { stage } from "./stage.ts";
import fake from "./subjects/fake-acp.ts";

test("JSON lines come out whole, wherever the bytes are cut", async () => {
  const texts = fc.array(fc.string({ unit: "binary" }));
  const property = fc.asyncProperty(texts, fc.integer({ min: 1, max: 9 }), async (given, size) => {
    const bytes = Buffer.from(["noise", ...given.map((text) => JSON.stringify({ text }))].join("\r\n"));
    const chunks = [];
    for (let at = 0; at < bytes.length; at += size) chunks.push(bytes.subarray(at, at + size));
    const [read, noise] = [[], []];
    for await (const { text } of jsonLines(Readable.from(chunks), (line) => noise.push(line))) read.push(text);
    expect([read, noise]).toEqual([given, ["noise"]]);
  });
  await fc.assert(property, { seed: 1 });
});

test("a thread keeps its process, until its slot is needed or its settings change", async () => {
  const { thread, reply, shell, requests, path } = await stage(fake);
  async function processOf(threadId, options) {
    reply(shell("echo $PPID"));
    await thread.say("go", { threadId, resume: [], ...options });
    return Number(requests.at(-1).lastResult);
  }
  const [a, b] = [await processOf("a"), await processOf("b")];
  expect(await processOf("a")).toBe(a);

  await processOf("c");
  expect(() => process.kill(b, 0)).toThrow("ESRCH");
  expect(await processOf("a")).toBe(a);

  const withNoTools = await processOf("a", { tools: [] });
  expect(() => process.kill(a, 0)).toThrow("ESRCH");
  renameSync(path, `${path}-old`);
  mkdirSync(path);
  expect(await processOf("a", { tools: [] })).not.toBe(withNoTools);
});

test("an idle agent is reaped, and a busy one is not", async () => {
  const pool = new Pool(2, 1);
  const [idle, busy] = [0, 1].map(() => ({
    alive: true,
    async close() {
      this.alive = false;
    },
  }));
  const use = (name, agent, work = async () => {}) => pool.use({ request: { threadId: name } }, "", () => agent, work);
  await use("busy", busy);
  await use("busy", busy, async () => {
    await use("idle", idle);
    await until(() => !idle.alive);
    expect(busy.alive).toBe(true);
  });
});
