import { setTimeout as sleep } from "node:timers/promises";
import { exactly, halfOfChatSdk, percentile, timesFloor } from "../harness/figures.mjs";

const threads = 200;

export default {
  name: "crowd",
  figures: {
    finished: { label: `${threads} threads at once: finished in 30 s`, target: exactly(threads) },
    visible: { label: `${threads} threads: mention to visible, p99`, unit: "ms", target: timesFloor(0.5) },
    peak: { label: `${threads} threads: peak memory`, unit: "MB", target: halfOfChatSdk },
  },
  async run(stage) {
    await stage.startWarm();
    const turns = stage.askMany(threads);
    const settled = stage.settle(turns, { withinMs: 30_000 });
    const [unfinished, peak] = await Promise.all([settled, peakMemory(stage.bot, settled)]);
    const delays = turns.map((turn) => turn.visibleAt - turn.askedAt);
    return { finished: threads - unfinished.length, visible: percentile(delays, 99), peak };
  },
};

/** Sampled, because the peak that Linux keeps for a process starts at the size of its parent. */
async function peakMemory(bot, end) {
  let peak = 0;
  do peak = Math.max(peak, (await bot.usage()).memoryMb);
  while (!(await Promise.race([end, sleep(100)])));
  return peak;
}
