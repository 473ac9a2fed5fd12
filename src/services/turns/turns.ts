import {
  type Address,
  type InputPart,
  newId,
  type Person,
  Problem,
  type Project,
  type StoredFile,
  type Thread,
  type Turn,
  unfinished,
} from "../../model/index.ts";
import { In, tables, type Tx } from "../../store/index.ts";
import type { ThreadDraft, Threads } from "../threads/threads.ts";
import type { Brief, TurnContext } from "./assignment.ts";
import { conclude } from "./conclude.ts";
import { type Ending, Stopped, Suspended } from "./ending.ts";
import { handOver } from "./hand-over.ts";
import type { TurnHooks } from "./hooks.ts";
import { planNote } from "./instructions.ts";
import { giveLease } from "./lease.ts";
import { nobody, place } from "./placement.ts";
import { Progress } from "./progress.ts";
import { agentQuestion } from "./question.ts";
import { Runner } from "./runner.ts";
import { toolApproval } from "./tool-approval.ts";
import { TurnCard } from "./turn-card.ts";

export interface TurnRequest {
  id: string;
  project: Project;
  /** A stored thread as this write has read it, or one to make. */
  thread: Thread | ThreadDraft;
  input: InputPart[];
  prompt: string;
  person?: Person;
  chat?: string;
  cardAt?: Address;
  /** The run that it is part of. Without one, the turn is a run of its own. */
  runId?: string;
  carriesOn?: boolean;
  /** Makes the thread read-only until a plan is decided. */
  plan?: boolean;
  files?: StoredFile[];
  remark?: string;
}

/** A turn that another service waits for. It has no card, and after a crash that service asks again. */
export interface Errand extends Brief {
  runId: string;
  thread: ThreadDraft;
  input: InputPart[];
  signal: AbortSignal;
}

/** The one service that starts and finishes turns. A thread runs one at a time, in the order in which they came. */
export class Turns {
  private readonly runner: Runner;
  private readonly stops;
  private readonly sendings;

  constructor(
    private readonly context: TurnContext,
    private readonly threads: Threads,
  ) {
    const { cluster, store } = context.core;
    const runner = (this.runner = new Runner(context));
    context.projects.onMove(() => runner.recover());
    context.approvals.define(toolApproval);
    context.approvals.define(agentQuestion);
    this.stops = cluster.topic<{ id: string; threadId: string; by: string }>("stop", ({ id, threadId, by }) => {
      runner.executions.get(id)?.abort(new Stopped(by));
      runner.runningIn(threadId)?.withdraw(id);
    });
    this.sendings = cluster.topic<{ id: string; threadId: string }>("send now", async ({ id, threadId }) => {
      const running = runner.runningIn(threadId);
      // If it cannot be handed over, it goes on waiting for a turn of its own.
      if (running) await handOver(context, await store.get(tables.turns, { id }), running).catch(() => {});
    });
  }

  hook(hooks: TurnHooks): void {
    this.context.hooks.push(hooks);
  }

  /** Stores the turn with its card, and starts it on commit unless its thread is busy. */
  async submit(tx: Tx, request: TurnRequest): Promise<Thread> {
    const { id, project, person } = request;
    const { secrets, cluster } = this.context.core;
    const stored = "leaseOwner" in request.thread;
    const found = "leaseOwner" in request.thread ? request.thread : this.threads.prepare(tx, request.thread);
    const thread = { ...found, planning: request.plan ?? found.planning, notice: null };
    if (stored && (found.notice || thread.planning !== found.planning))
      await tx.update(tables.threads, { id: thread.id }, { planning: thread.planning, notice: null });

    const notes = [found.notice, thread.planning && planNote].filter((note) => typeof note === "string");
    const input = [...notes.map((note) => ({ type: "text" as const, text: `[${note}]\n` })), ...request.input];
    const shared = { projectId: project.id, personId: person?.id ?? null, createdAt: Date.now() };
    const turn: Turn = {
      ...shared,
      id,
      runId: request.runId ?? id,
      threadId: thread.id,
      chat: request.chat ?? null,
      status: "pending",
      input: input.map((part) => (part.type === "text" ? secrets.scrubAll(part) : part)),
      prompt: secrets.scrub(request.prompt),
      cardAt: request.cardAt ?? null,
      attempts: 0,
      carriesOn: request.carriesOn ?? false,
      plan: thread.planning,
      files: request.files ?? [],
      remark: request.remark ?? null,
      stoppedBy: null,
      snapshot: null,
    };
    const scope = { turn, thread, project };
    const owner = thread.leaseOwner ? undefined : await place(tx, this.context, scope, !stored);
    const lease = owner && (await giveLease(tx, thread, owner, stored));
    const here = owner === cluster.self.id;
    if (here) Object.assign(turn, { status: "running", attempts: 1 });

    tx.insert(tables.turns, turn);
    const run = { ...shared, id, status: turn.status, input: { message: turn.prompt }, error: null, finishedAt: null };
    if (!request.runId) tx.insert(tables.runs, { ...run, kind: "mention", chat: turn.chat });

    const card = new TurnCard(this.context, scope);
    const waiting = thread.leaseOwner === nobody ? "noMachine" : "queued";
    if (lease && !here) await this.runner.summon(tx, owner, thread, card);
    else await card.show(tx, card.live(here ? "working" : waiting), { progress: here, first: true });
    if (lease && here)
      tx.onCommit(() => this.runner.launch({ ...scope, lease, card, past: stored ? "thread" : "none" }));
    return thread;
  }

  /** Runs a turn for another service, and resolves to what it showed. Throws what it failed with. */
  async perform(errand: Errand): Promise<Progress> {
    const { runId, thread, input, signal } = errand;
    const id = newId();
    const stop = () => this.runner.executions.get(id)?.abort(new Stopped());
    signal.addEventListener("abort", stop);
    try {
      const ending = await new Promise<Ending | undefined>((done, reject) => {
        this.runner.errands.set(id, { ...errand, done });
        const request = { id, runId, project: thread.project, thread, input, prompt: "" };
        const submit = async (tx: Tx) => {
          const { personId } = await tx.get(tables.runs, { id: runId });
          const person = personId ? await tx.get(tables.people, { id: personId }) : undefined;
          await this.submit(tx, { ...request, person });
        };
        this.context.core.store.write(submit).catch(reject);
      });
      if (ending?.outcome.status === "completed") return ending.progress;
      throw ending?.outcome.status === "failed" ? ending.outcome.error : (signal.reason ?? new Suspended());
    } finally {
      this.runner.errands.delete(id);
      signal.removeEventListener("abort", stop);
    }
  }

  find(project: Project, id: string): Promise<Turn | undefined> {
    return this.context.core.store.find(tables.turns, { id, projectId: project.id });
  }

  /** The turn that a thread is running, or is about to. */
  current(thread: Pick<Thread, "id">): Promise<Turn | undefined> {
    return this.context.core.store.find(tables.turns, { threadId: thread.id, status: In(unfinished) }, { seq: "ASC" });
  }

  /** Says whether it was still unfinished. Its card says "stopped" only once its tools have really ended. */
  stop(project: Project, id: string, person: Person): Promise<boolean> {
    return this.context.core.store.write((tx) => this.stopIn(tx, project, id, person));
  }

  async stopIn(tx: Tx, project: Project, id: string, person: Person): Promise<boolean> {
    const turn = await tx.find(tables.turns, { id, projectId: project.id, status: In(unfinished) });
    if (!turn) return false;
    await tx.update(tables.turns, { id }, { stoppedBy: person.name });
    tx.announce(this.stops, { id, threadId: turn.threadId, by: person.name });
    const thread = await tx.get(tables.threads, { id: turn.threadId });
    if (turn.status === "pending" || thread.leaseOwner === nobody) {
      const outcome = { status: "cancelled", by: person.name } as const;
      const ending = { outcome, progress: new Progress(), elapsedMs: 0, changes: [] };
      await conclude(tx, this.context, { turn, project, thread }, ending);
    }
    return true;
  }

  /** Hands a waiting message to the agent that its thread is running, at that agent's next step. */
  async sendNow(project: Project, id: string): Promise<void> {
    const { store } = this.context.core;
    const turn = await store.find(tables.turns, { id, projectId: project.id, status: "pending" });
    const running = turn && (await this.current({ id: turn.threadId }));
    if (!turn || !running || running.status === "pending") throw new Problem((t) => t.turn.notWaiting);
    if (turn.plan !== running.plan) throw new Problem((t) => t.turn.plansWait);
    await store.write((tx) => tx.announce(this.sendings, { id, threadId: turn.threadId }));
  }

  /** Takes over the threads that were busy in a process that has ended. */
  recover(): Promise<void> {
    return this.runner.recover();
  }

  /** Whether this node is running the turn. */
  isHere(id: string): boolean {
    return this.runner.executions.has(id);
  }

  /** Whether any turn is at work; one that waits for a person is not. */
  get busy(): boolean {
    return [...this.runner.executions.values()].some(({ activity }) => activity === "working");
  }

  get settled(): boolean {
    return this.runner.executions.size === 0;
  }

  /** Starts no more of people's turns. They stay stored for another node or the next start. */
  drain(): void {
    this.runner.draining = true;
  }

  suspend(): void {
    for (const execution of this.runner.executions.values()) execution.abort(new Suspended());
  }
}
