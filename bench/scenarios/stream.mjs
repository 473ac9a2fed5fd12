import { setTimeout as sleep } from "node:timers/promises";
import { atMost, halfOfChatSdk, median } from "../harness/figures.mjs";

/** One API call, and at most as long again. A call takes 2 ms on loopback, and half a round trip more to arrive. */
const twoCalls = (context) => atMost(2 * (2 + context.roundTripMs / 2))(context);

export default {
  name: "stream",
  figures: {
    firstText: { label: "first model text to visible, p50", unit: "ms", target: twoCalls },
    longestWait: { label: "longest wait for new text", unit: "ms", target: atMost(1100) },
    cpu: { label: "CPU for one standard turn", unit: "ms", target: halfOfChatSdk },
  },
  async run(stage) {
    await stage.startWarm();
    const before = await stage.bot.usage();
    const turns = [];
    while (turns.length < 9) {
      await sleep(110);
      turns.push(stage.ask());
    }
    await stage.finish(turns);
    const after = await stage.bot.usage();
    return {
      firstText: median(turns.map((turn) => turn.visibleAt - turn.request.firstTextAt)),
      longestWait: Math.max(...turns.flatMap(waits)),
      cpu: (after.cpuMs - before.cpuMs) / turns.length,
    };
  },
};

function waits({ request, growth }) {
  return growth.map((at, index) => at - (growth[index - 1] ?? request.firstTextAt));
}
