import { setTimeout as sleep } from "node:timers/promises";
import { shortAnswer } from "../harness/answer.mjs";
import { median, timesFloor } from "../harness/figures.mjs";

export default {
  name: "start",
  figures: {
    firstReady: { label: "first start to ready, with no data", unit: "ms" },
    ready: { label: "start to ready, p50", unit: "ms" },
    answered: { label: "start to first answer, p50", unit: "ms", target: timesFloor(2) },
    idle: { label: "idle memory", unit: "MB", target: timesFloor(1.3) },
  },
  async run(stage) {
    const first = await stage.start();
    await sleep(1000);
    const { memoryMb } = await stage.bot.usage();

    const ready = [];
    const answered = [];
    while (ready.length < 3) {
      await stage.bot.stop();
      const { launchedAt, readyAt } = await stage.start();
      const turn = stage.ask(shortAnswer);
      await stage.finish([turn]);
      ready.push(readyAt - launchedAt);
      answered.push(turn.completeAt - launchedAt);
    }
    return {
      firstReady: first.readyAt - first.launchedAt,
      ready: median(ready),
      answered: median(answered),
      idle: memoryMb,
    };
  },
};
