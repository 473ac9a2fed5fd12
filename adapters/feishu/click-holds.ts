import { setTimeout as sleep } from "node:timers/promises";
import type { AdapterHost } from "../../src/model/index.ts";

/** Time for the answer to reach Feishu, which confirms nothing. */
const graceMs = 250;
/** Time for another node to store a click and answer it. */
const othersAnswerMs = 500;

/** A click locks its card: an edit that gets there before the click's answer fails, or is silently undone. */
export class ClickHolds {
  private readonly holds = new Map<string, Promise<unknown>>();

  private readonly tellOthers;

  constructor(host: AdapterHost) {
    this.tellOthers = host.share?.<string>((messageId) => void this.hold(messageId, () => sleep(othersAnswerMs)));
  }

  /** Holds edits of a message, on every node, from before `answer` starts until just after it settles. */
  during(messageId: string, answer: () => Promise<void>): Promise<void> {
    return this.hold(messageId, async () => {
      await this.tellOthers?.(messageId);
      await answer();
    });
  }

  private hold(messageId: string, answer: () => Promise<void>): Promise<void> {
    const answered = Promise.resolve().then(answer);
    const hold = Promise.allSettled([this.holds.get(messageId), answered]).then(async () => {
      await sleep(graceMs);
      if (this.holds.get(messageId) === hold) this.holds.delete(messageId);
    });
    this.holds.set(messageId, hold);
    return answered;
  }

  async released(messageId: string): Promise<void> {
    while (this.holds.has(messageId)) await this.holds.get(messageId);
  }
}
