import { ModelFailure } from "../../backends/built-in/failure.ts";
import { type AgentEvent, clip, hourMs, type Turn } from "../../model/index.ts";
import { LessThan, tables, type Tx } from "../../store/index.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";
import type { Ending } from "../turns/ending.ts";
import type { TurnScope } from "../turns/hooks.ts";
import { costOf, priceOf } from "../usage/prices.ts";
import { bandOf } from "./figures.ts";
import { StepClock, type Timed } from "./step-clock.ts";
import { keptMs } from "./windows.ts";

type Step = Timed & Pick<tables.Timing, "kind"> & { costUsd?: number };

interface Watched {
  scope: TurnScope;
  clock: StepClock;
  unsaved: Step[];
}

/** Times every turn and its steps, and stores the times in the writes that the turn makes anyway. */
export class Recorder {
  private readonly watched = new Map<string, Watched>();
  private prunedAt = 0;

  constructor(
    private readonly core: Core,
    { turns }: Basics,
  ) {
    turns.hook({
      starting: async (scope) => {
        const isProgram = "command" in (core.settings.backends[scope.thread.backend] ?? {});
        this.watched.set(scope.turn.id, { scope, clock: new StepClock(isProgram, performance.now()), unsaved: [] });
      },
      event: (scope, event) => this.time(scope, event),
      saving: (tx, { turn }) => this.save(tx, turn),
      ended: (tx, scope, ending) => this.end(tx, scope, ending),
    });
  }

  /** The turns that have got their slot, and not yet ended. */
  get running(): TurnScope[] {
    return Array.from(this.watched.values(), ({ scope }) => scope);
  }

  private time({ turn, thread: { backend } }: TurnScope, event: AgentEvent): void {
    const watched = this.watched.get(turn.id);
    if (!watched) return;
    if (event.type === "tool") {
      const call = watched.clock.tool(event, performance.now());
      if (call) watched.unsaved.push({ kind: "tool", ...call });
    } else if (event.type === "usage") {
      const ms = watched.clock.model(performance.now());
      const price = priceOf(this.core.settings.backends[backend]);
      watched.unsaved.push({ kind: "model", name: backend, ms, failed: false, costUsd: price && costOf(event, price) });
    }
  }

  private save(tx: Tx, turn: Turn): void {
    const { unsaved = [] } = this.watched.get(turn.id) ?? {};
    const { length } = unsaved;
    if (length === 0) return;
    for (const step of unsaved) this.insert(tx, turn, step);
    tx.onCommit(() => unsaved.splice(0, length));
  }

  private async end(tx: Tx, { turn, thread: { backend: name } }: TurnScope, ending: Ending): Promise<void> {
    const { outcome, elapsedMs } = ending;
    const { clock } = this.watched.get(turn.id) ?? {};
    // It was withdrawn while it waited.
    if (!clock && outcome.status === "cancelled") return;

    const now = performance.now();
    for (const call of clock?.unfinished(now) ?? []) this.insert(tx, turn, { kind: "tool", ...call });
    if (clock && outcome.status === "failed" && outcome.error instanceof ModelFailure)
      this.insert(tx, turn, { kind: "model", name, ms: clock.modelSoFar(now), failed: true });
    this.insert(tx, turn, { kind: "turn", name, ms: elapsedMs, failed: outcome.status === "failed" });
    tx.onCommit(() => this.watched.delete(turn.id));

    if (Date.now() - this.prunedAt < hourMs) return;
    this.prunedAt = Date.now();
    await tx.remove(tables.timings, { at: LessThan(Date.now() - keptMs) });
  }

  private insert(tx: Tx, { projectId, runId }: Turn, { kind, failed, costUsd, ...step }: Step): void {
    const ms = Math.round(step.ms);
    // A model may call a tool by any name at all.
    const name = clip(this.core.secrets.scrub(step.name).replace(/\p{Cc}/gu, ""), 100);
    const timing = { kind, name, ms, band: bandOf(ms), failed, costUsd: costUsd ?? null };
    tx.insert(tables.timings, { ...timing, projectId, runId, at: Date.now() });
  }
}
