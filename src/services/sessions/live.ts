import { LRUCache } from "lru-cache";
import { explain, type Turn, unfinished } from "../../model/index.ts";
import { tables } from "../../store/index.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";
import type { ShownCard } from "./cards.ts";
import { Elsewhere } from "./elsewhere.ts";
import { type Part, Recording } from "./recording.ts";

/** Records every turn in memory, so that any number of clients can follow it, leave and come back. */
export class Live {
  private readonly running = new Map<string, Recording>();
  private readonly byThread = new Map<string, Recording>();
  private readonly ended = new LRUCache<string, Recording>({ max: 100 });
  private readonly elsewhere: Elsewhere;
  private readonly cards;

  constructor(
    private readonly core: Core,
    private readonly basics: Basics,
  ) {
    const { turns, projects } = basics;
    this.elsewhere = new Elsewhere(core.cluster, (id) => this.running.get(id) ?? this.ended.get(id));
    this.cards = core.cluster.topic<[string, ShownCard]>("card", (news) => this.record(...news));
    turns.hook({
      starting: async ({ turn, past }) => {
        const earlier = past === "turn" ? await storedParts(core, turn) : [];
        const recording = this.open(turn);
        for (const part of earlier) recording.add(part);
        this.byThread.set(turn.threadId, recording);
      },
      shown: ({ turn }, progress, event) => {
        // The step as the turn keeps it, with its output shortened.
        const part = event.type === "tool" ? { ...event, ...progress.steps.get(event.id) } : event;
        if (part.type !== "checkpoint") this.open(turn).add(part);
      },
      ended: (tx, { turn, project }, { outcome, progress }) =>
        tx.onCommit(() => {
          const recording = this.open(turn);
          const error = outcome.status === "failed" ? explain(outcome.error, projects.wording(project)) : null;
          recording.add({ type: "done", status: outcome.status, text: progress.text, error });
          this.running.delete(turn.id);
          this.ended.set(turn.id, recording);
          if (this.byThread.get(turn.threadId) === recording) this.byThread.delete(turn.threadId);
        }),
    });
  }

  /** A card, such as an approval's, is a part of the turn that its thread is running. */
  show(threadId: string, card: ShownCard): void {
    this.record(threadId, card);
    if (!this.byThread.has(threadId)) void this.cards.tell([threadId, card]);
  }

  /** From memory if it is there, from its node if it is running, and otherwise made from what was stored. */
  async of(turn: Turn): Promise<Pick<Recording, "take" | "play">> {
    const known = this.running.get(turn.id) ?? this.ended.get(turn.id);
    if (known) return known;
    if (!unfinished.includes(turn.status)) return new Recording(await this.stored(turn), "stored");
    if (!this.core.cluster.shared || this.basics.turns.isHere(turn.id)) return this.open(turn);
    return this.elsewhere.follow(turn, async () => {
      const now = await this.core.store.get(tables.turns, { id: turn.id });
      return unfinished.includes(now.status) ? undefined : this.stored(now);
    });
  }

  private async stored(turn: Turn): Promise<Part[]> {
    const { output, error } = await this.core.store.get(tables.runs, { id: turn.runId });
    return [...(await storedParts(this.core, turn)), { type: "done", status: turn.status, text: output ?? "", error }];
  }

  private record(threadId: string, card: ShownCard): void {
    this.byThread.get(threadId)?.add({ type: "card", card });
  }

  private open({ id }: Turn): Recording {
    let recording = this.running.get(id);
    if (!recording) this.running.set(id, (recording = new Recording()));
    return recording;
  }
}

async function storedParts({ store }: Core, { id, runId }: Turn): Promise<Part[]> {
  const events = await store.all(tables.events, { runId, turnId: id }, { order: { seq: "ASC" } });
  return events.map(({ part }) => part as Part);
}
