// Loaded into a node, which then prints on SIGUSR2 what it holds that a life of its could have left behind.
import { createHook } from "node:async_hooks";

const timers = new Map();
createHook({
  init: (id, type, _trigger, timer) => void (type === "Timeout" && timers.set(id, timer)),
  destroy: (id) => void timers.delete(id),
}).enable();

process.on("SIGUSR2", () => {
  const holdings = {
    listeners: process.eventNames().flatMap((name) => process.listeners(name)).length,
    intervals: [...timers.values()].filter((timer) => timer["_repeat"]).length,
  };
  console.log(`holdings ${JSON.stringify(holdings)}`);
});
