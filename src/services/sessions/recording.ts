import { EventEmitter, once } from "node:events";
import { type AgentEvent, newId, type Status } from "../../model/index.ts";
import type { ShownCard } from "./cards.ts";

/** One step of an answer, as a client is sent it. */
export type Part =
  | Exclude<AgentEvent, { type: "checkpoint" }>
  | { type: "card"; card: ShownCard }
  | { type: "done"; status: Status; text: string; error: string | null };

/** All of an answer's parts so far. A position means something only on the same `take`. */
export class Recording {
  private readonly news = new EventEmitter().setMaxListeners(0);

  constructor(
    readonly parts: Part[] = [],
    readonly take = newId(),
  ) {}

  add(part: Part): void {
    this.parts.push(part);
    this.news.emit("part");
  }

  /** From the first part to `done`, waiting for those that are yet to come. */
  async *play(signal: AbortSignal): AsyncGenerator<Part> {
    for (let at = 0; !signal.aborted;) {
      const part = this.parts[at];
      if (!part) {
        await once(this.news, "part", { signal }).catch(() => {});
        continue;
      }
      yield part;
      if (part.type === "done") return;
      at++;
    }
  }
}
