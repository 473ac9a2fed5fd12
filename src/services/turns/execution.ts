import {
  type AgentEvent,
  clip,
  type FileChange,
  type InputPart,
  outputKept,
  Problem,
  type Turn,
} from "../../model/index.ts";
import { tables, type Tx } from "../../store/index.ts";
import { Asking } from "./asking.ts";
import { type Assignment, type Brief, saveEvents, type TurnContext, writeFenced } from "./assignment.ts";
import { type Ending, type Outcome, Stopped, Suspended } from "./ending.ts";
import { instructionsFor } from "./instructions.ts";
import { Progress } from "./progress.ts";
import type { Slot } from "./slots.ts";
import { Stopwatch } from "./stopwatch.ts";
import type { Activity } from "./turn-card.ts";
import { TurnFiles } from "./turn-files.ts";

const over = new Error("The turn is over");

/** A waiting message that was sent into this turn. `taken` runs in the write that puts it in the transcript. */
export interface Steering {
  turn: Turn;
  taken(tx: Tx): Promise<void>;
}

/** One try at running a turn: it feeds the backend's events to the card and the store. */
export class Execution {
  activity: Activity = "working";
  private readonly controller = new AbortController();
  /** Aborts however the turn ends. The one above does not when it ends well, so background jobs live on. */
  private readonly ended = new AbortController();
  private readonly stopwatch: Stopwatch;
  readonly files: TurnFiles;
  private progress = new Progress();
  private asked = false;
  private readonly steering = { offered: new Map<string, Steering>(), given: new Map<string, Steering>() };

  constructor(
    private readonly context: TurnContext,
    readonly assignment: Assignment,
  ) {
    const minutes = context.core.settings.limits.turnMinutes;
    this.stopwatch = new Stopwatch(minutes * 60_000, () =>
      this.abort(new Problem((t) => t.turn.timedOut(minutes), "TIMEOUT")),
    );
    this.files = new TurnFiles(context, assignment, this.controller.signal, (event) => this.show(event));
  }

  abort(reason: Error): void {
    this.controller.abort(reason);
    this.ended.abort(reason);
  }

  /** If the agent takes no further step, the message goes on waiting for a turn of its own. */
  async steer(message: Steering): Promise<void> {
    await this.files.attach(message.turn.files);
    if (!this.steering.given.has(message.turn.id)) this.steering.offered.set(message.turn.id, message);
  }

  withdraw(turnId: string): void {
    this.steering.offered.delete(turnId);
  }

  /** Resolves to nothing if the turn was suspended. */
  async run(): Promise<Ending | undefined> {
    const { signal } = this.controller;
    const slots = this.slotsNeeded();
    let holding = false;
    let releaseShared: (() => void) | undefined;
    let readOnly = false;
    let outcome: Outcome = { status: "completed" };
    try {
      // Before any wait, so that after a restart the free slots go to the oldest turns.
      holding = this.context.slots.tryTake(slots);
      if (this.assignment.past === "turn") await this.restoreProgress();
      holding ||= this.context.slots.tryTake(slots);
      const waited = !holding && (holding = await this.waitFor(slots));
      releaseShared = await this.claimBackend(waited);
      signal.throwIfAborted();
      for (const hook of this.context.hooks) await hook.starting?.(this.assignment);
      this.stopwatch.start();
      const brief = this.assignment.brief ?? (await this.usualBrief());
      readOnly = brief.tools.every((tool) => tool.readOnly);
      await this.converse(brief, readOnly);
    } catch (thrown) {
      const error: unknown = signal.aborted ? signal.reason : thrown;
      outcome = error instanceof Stopped ? { status: "cancelled", by: error.by } : { status: "failed", error };
    }
    const suspended = signal.reason instanceof Suspended && outcome.status !== "completed";
    this.ended.abort(over);
    this.stopwatch.stop();

    let changes: FileChange[] = [];
    try {
      if (!suspended && !readOnly) changes = await this.files.snapshot();
    } catch (error) {
      if (outcome.status !== "failed") outcome = { status: "failed", error };
    }
    releaseShared?.();
    if (holding) this.context.slots.release(slots);
    const { progress, stopwatch, asked } = this;
    const mayHaveAsked = asked || this.assignment.past === "turn";
    return suspended ? undefined : { outcome, changes, progress, elapsedMs: stopwatch.elapsedMs, mayHaveAsked };
  }

  private async usualBrief(): Promise<Brief> {
    const { core, hooks } = this.context;
    const { project, turn } = this.assignment;
    const added = await Promise.all(hooks.map((hook) => hook.tools?.(this.assignment, this.ended.signal) ?? []));
    const tools = [...core.tools, ...added.flat()].filter((tool) => tool.readOnly || !turn.plan);
    return { instructions: core.secrets.scrub(instructionsFor(project)), tools };
  }

  private async converse(brief: Brief, readOnly: boolean): Promise<void> {
    const { backends, store, secrets } = this.context.core;
    const { turn, thread, past } = this.assignment;
    const own = this.context.hooks.map((hook) => hook.backend?.(this.assignment)).find(Boolean);
    const backend = own ?? backends.get(thread.backend);
    if (!backend) throw new Problem((t) => t.turn.unknownBackend(thread.backend, [...backends.keys()]));

    await this.files.attach(turn.files);
    const checkpoints =
      past === "none" ? [] : await store.all(tables.checkpoints, { threadId: thread.id }, { order: { seq: "ASC" } });
    const begun = turn.carriesOn || checkpoints.at(-1)?.turnId === turn.id;
    const { signal } = this.controller;
    const asking = new Asking(this.context, this.assignment, this.ended.signal, (waiting) =>
      this.waitForPeople(waiting),
    );
    const events = backend.run({
      ...brief,
      readOnly,
      threadId: thread.id,
      input: begun ? undefined : turn.input,
      resume: checkpoints.flatMap((checkpoint) => checkpoint.entries),
      workspace: this.files.folder,
      signal,
      ask: asking.permission,
      question: asking.question,
      decide: asking.decide,
      steering: () => this.takeSteering(),
      scrub: secrets.scrub,
    });

    for await (const event of events) {
      // A suspended turn must look as it would after a crash, not as if someone had stopped it.
      if (signal.reason instanceof Suspended) continue;
      if (event.type === "checkpoint")
        await this.checkpoint(event.entries, readOnly ? undefined : await this.files.draft());
      else this.show(event);
    }
  }

  private takeSteering(): InputPart[] {
    const { offered, given } = this.steering;
    const messages = [...offered.values()];
    offered.clear();
    for (const message of messages) given.set(message.turn.id, message);
    return messages.flatMap(({ turn }) => turn.input);
  }

  private show(event: AgentEvent): void {
    const firstText = event.type === "text" && this.progress.text === "";
    const output = event.type === "tool" && event.output && this.context.core.secrets.scrub(event.output);
    this.progress.add(output ? { ...event, output: clip(output, outputKept) } : event);
    if (event.type === "tool") this.files.noteStep(event);
    if (event.type !== "usage") this.stream(firstText);
    for (const hook of this.context.hooks) hook.shown?.(this.assignment, this.progress, event);
    if ("delta" in event) return;
    try {
      for (const hook of this.context.hooks) hook.event?.(this.assignment, event);
    } catch (error) {
      this.abort(error as Error);
    }
  }

  private readonly view = () => this.assignment.card.live(this.activity, this.progress);

  private stream(atOnce: boolean): void {
    this.context.core.outbox.stream(this.assignment.card.key, this.view, atOnce);
  }

  private setActivity(activity: Activity): void {
    this.activity = activity;
    this.stream(false);
  }

  private waitForPeople(waiting: boolean): void {
    this.asked = true;
    if (waiting) this.stopwatch.pause();
    else this.stopwatch.start();
    this.setActivity(waiting ? "needsApproval" : "working");
  }

  private async checkpoint(entries: unknown[], saveDraft?: (tx: Tx) => Promise<void>): Promise<void> {
    const { turn, lease } = this.assignment;
    const events = this.progress.takeUnsaved();
    const steered = [...this.steering.given.values()];
    await writeFenced(this.context, lease, async (tx) => {
      tx.insert(tables.checkpoints, { threadId: turn.threadId, turnId: turn.id, entries });
      await saveDraft?.(tx);
      await saveEvents(tx, this.context, this.assignment, events);
      for (const message of steered) await message.taken(tx);
    });
    for (const message of steered) this.steering.given.delete(message.turn.id);
  }

  private async restoreProgress(): Promise<void> {
    const { id, runId } = this.assignment.turn;
    const stored = await this.context.core.store.all(tables.events, { runId, turnId: id }, { order: { seq: "ASC" } });
    this.progress = new Progress(stored.map((event) => event.part as AgentEvent));
    this.stream(false);
  }

  /** Nobody is watching it, so it leaves some slots to people, and lets them go first. */
  private get unattended(): boolean {
    const { id, runId } = this.assignment.turn;
    return id !== runId;
  }

  private slotsNeeded(): Slot[] {
    const { settings, backends } = this.context.core;
    const { project, thread } = this.assignment;
    const { concurrentTurns } = settings.limits;
    return [
      { pool: "turns", limit: concurrentTurns },
      ...(this.unattended ? [{ pool: "unattended", limit: Math.max(1, Math.floor(concurrentTurns * 0.75)) }] : []),
      { pool: `backend:${thread.backend}`, limit: backends.get(thread.backend)?.slots ?? Infinity },
      ...(project.source.kind === "folder" ? [{ pool: `folder:${project.id}`, limit: 1 }] : []),
    ];
  }

  /** A backend's slots are the whole cluster's. A node with a queue of its own must not keep them to itself. */
  private async claimBackend(waited: boolean): Promise<(() => void) | undefined> {
    const { cluster, backends } = this.context.core;
    const { backend } = this.assignment.thread;
    const length = backends.get(backend)?.slots ?? Infinity;
    if (!cluster.shared || length === Infinity) return undefined;
    const slots = Array.from({ length }, (_, at) => `backend ${backend} ${at}`);
    const slow = setTimeout(() => this.setActivity("noSlot"), 500);
    try {
      return await cluster.claim(slots, { signal: this.controller.signal, politely: waited });
    } finally {
      clearTimeout(slow);
      if (this.activity === "noSlot") this.setActivity("working");
    }
  }

  private async waitFor(slots: Slot[]): Promise<true> {
    this.setActivity("noSlot");
    await this.context.slots.wait(slots, this.controller.signal, { patient: this.unattended });
    this.setActivity("working");
    return true;
  }
}
