// Loaded into the bot, to add to its usage what it holds once its garbage has been collected.
import { readdirSync } from "node:fs";
import { counters } from "../harness/probe.mjs";

process.prependListener("message", () => {
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  const timers = process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;
  const handles = readdirSync("/dev/fd").length + timers;
  Object.assign(counters, { pid: process.pid, heapMb: (heapUsed + external) / 2 ** 20, handles });
});
