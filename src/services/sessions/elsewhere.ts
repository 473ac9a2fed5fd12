import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { newId, type Turn } from "../../model/index.ts";
import type { Core } from "../core.ts";
import type { Part, Recording } from "./recording.ts";

type Excerpt = Pick<Recording, "take" | "parts">;

const askEveryMs = 80;
const answerWithinMs = 400;

/** Follows turns that run on other nodes. It asks for their parts, so a turn that nobody watches costs nothing. */
export class Elsewhere {
  private readonly answered = new EventEmitter().setMaxListeners(0);
  private readonly questions;

  constructor(
    cluster: Core["cluster"],
    private readonly here: (turnId: string) => Recording | undefined,
  ) {
    const answers = cluster.topic<[string, Excerpt]>("parts", (answer) => this.answered.emit(...answer));
    this.questions = cluster.topic<[string, number]>("parts wanted", ([id, from]) => {
      const excerpt = this.excerpt(id, from);
      return excerpt && answers.tell([`${id} ${from}`, excerpt]);
    });
  }

  /**
   * `stored` gives the turn's parts once it has ended. If the turn begins again on another node, the playing stops short,
   * as it would at a restart, and the client comes back for the new take.
   */
  async follow(
    { id, status }: Turn,
    stored: () => Promise<Part[] | undefined>,
  ): Promise<Pick<Recording, "take" | "play">> {
    const ask = (from: number) => this.ask(id, from);
    const first = status === "pending" ? undefined : await ask(0);

    async function* play(signal: AbortSignal): AsyncGenerator<Part> {
      for (let [excerpt, take, at] = [first, first?.take, 0]; !signal.aborted; excerpt = await ask(at)) {
        if (excerpt && excerpt.take !== (take ??= excerpt.take)) return;
        const parts = excerpt?.parts ?? (await stored())?.slice(at > 0 ? -1 : 0) ?? [];
        yield* parts;
        if (parts.at(-1)?.type === "done") return;
        at += parts.length;
        await sleep(askEveryMs);
      }
    }
    return { take: first?.take ?? newId(), play };
  }

  private excerpt(id: string, from: number): Excerpt | undefined {
    const recording = this.here(id);
    return recording && { take: recording.take, parts: recording.parts.slice(from) };
  }

  private async ask(id: string, from: number): Promise<Excerpt | undefined> {
    const own = this.excerpt(id, from);
    if (own) return own;
    const signal = AbortSignal.timeout(answerWithinMs);
    const answer = once(this.answered, `${id} ${from}`, { signal }).catch(() => []);
    void this.questions.tell([id, from]);
    return (await answer)[0];
  }
}
