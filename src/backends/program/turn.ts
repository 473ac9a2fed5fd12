import { PassThrough } from "node:stream";
import {
  type AgentEvent,
  type AgentRequest,
  type Answer,
  clip,
  idFrom,
  type InputPart,
  outputKept,
  type Permission,
  type Question,
  type ToolStep,
  type Usage,
} from "../../model/index.ts";
import type { BackendHost } from "../host.ts";
import { Meter } from "./meter.ts";
import { type Entry, logOf, promptFrom } from "./transcript.ts";

const over = new Error("The turn is over");

/** Runs `work`, which drives an agent program, as `Backend.run` must: checkpoints first and last, and a stop's reason. */
export function programTurn(request: AgentRequest, host: BackendHost, work: (turn: ProgramTurn) => Promise<void>) {
  return new ProgramTurn(request, host.machine?.()).run(work);
}

/** One turn of an agent program. It turns the program's callbacks into events, and keeps the transcript. */
export class ProgramTurn {
  /** Aborts on a stop, and when the turn is over or nobody reads its events any more. */
  readonly signal: AbortSignal;
  private readonly ending = new AbortController();
  private readonly queue = new PassThrough({ objectMode: true });
  private readonly entries: Entry[];
  private stored: number;
  private said = "";
  private readonly running = new Map<string, ToolStep>();
  private readonly waiting = new Set<string>();
  private readonly seen = new Set<string>();
  private meter?: Meter;

  constructor(
    readonly request: AgentRequest,
    private readonly machine?: string,
  ) {
    this.signal = AbortSignal.any([request.signal, this.ending.signal]);
    this.entries = [...(request.resume as Entry[])];
    this.stored = this.entries.length;
  }

  /** The agent's own id for this thread, if it has given one that is of use here. */
  get session(): string | undefined {
    return this.moved ? undefined : this.lastSession?.id;
  }

  /** The thread last ran on another machine, so no process or session here knows all of it. */
  get moved(): boolean {
    return (this.lastSession?.machine ?? this.machine) !== this.machine;
  }

  private get lastSession() {
    return this.entries.findLast((entry) => entry.type === "session");
  }

  /** The request for the bridge, whose approvals then hold across a restart too. */
  get bridged(): AgentRequest {
    return { ...this.request, signal: this.signal, ask: (_, permission) => this.ask(permission, true) };
  }

  /** Has the turn's tokens estimated from now on. The caller counts the last call. */
  startMeter(): Meter {
    const emit = (usage: Usage) => this.push({ type: "usage", ...usage });
    return (this.meter = new Meter(this.request.instructions + logOf(this.entries), emit));
  }

  /** Records the agent's session, and gives what to send it. `resumed`: it is the earlier one, with its memory. */
  begin(session: string | undefined, resumed: boolean): InputPart[] {
    const prompt = promptFrom(this.entries, this.request.input, resumed);
    if (session) this.remember(session);
    return prompt;
  }

  /** For a program that names its session only after it has the prompt. */
  remember(session: string): void {
    const { lastSession: last, machine } = this;
    if (session !== last?.id || machine !== last.machine) void this.save({ type: "session", id: session, machine });
  }

  /** Shows an event. A tool's start and end are step boundaries. */
  emit(event: Exclude<AgentEvent, { type: "checkpoint" }>): void {
    if (event.type === "tool") return this.step(event);
    if (event.type === "text") this.said += event.delta;
    if ("delta" in event) this.meter?.modelWrote(event.delta);
    if (event.type === "retry") this.said = "";
    this.push(event);
  }

  /** Takes the messages that people sent into this turn, which the caller must then give to the agent. */
  steering(): InputPart[] {
    const parts = this.request.steering();
    if (parts.length > 0) void this.save({ type: "input", parts });
    return parts;
  }

  /** Waits for a person, except in a read-only turn, where the answer is no unless the call `onlyReads`. */
  async ask(permission: Permission, onlyReads = false): Promise<Answer> {
    if (this.request.readOnly && !onlyReads) return "rejected";
    const asked = { type: "ask", command: this.request.scrub(permission.command) } as const;
    return this.wait(
      permission.command,
      (id) => this.request.ask(id, permission),
      (id, answer) => ({ ...asked, id, answer }),
    );
  }

  async question(question: Question): Promise<string | undefined> {
    const asked = { type: "question", text: this.request.scrub(question.text) } as const;
    const put = async (id: string) => (await this.request.question(id, question)) ?? null;
    return (await this.wait(question.text, put, (id, answer) => ({ ...asked, id, answer }))) ?? undefined;
  }

  async *run(work: (turn: ProgramTurn) => Promise<void>): AsyncGenerator<AgentEvent> {
    const working = this.perform(work);
    working.catch(() => {});
    try {
      for await (const { event, taken } of this.queue as AsyncIterable<{ event: AgentEvent; taken?(): void }>) {
        yield event;
        taken?.();
      }
      await working;
    } finally {
      this.ending.abort(over);
      await working.catch(() => {});
    }
  }

  private async perform(work: (turn: ProgramTurn) => Promise<void>): Promise<void> {
    const { input, signal } = this.request;
    try {
      if (input) void this.save({ type: "input", parts: input });
      else if (this.entries.at(-1)?.type === "done") return;
      signal.throwIfAborted();
      await work(this);
      void this.save({ type: "done" });
    } catch (error) {
      // The transcript keeps them as interrupted.
      for (const step of this.running.values()) this.push({ type: "tool", ...step, status: "failed" });
      void this.save();
      throw signal.aborted ? signal.reason : error;
    } finally {
      this.queue.end();
    }
  }

  /**
   * An agent that is started again gives its call a new id. So ours counts the times that the same thing was settled
   * before, and what a person approved while Deckhand was down is granted, once.
   */
  private async wait<T>(subject: string, put: (id: string) => Promise<T>, entry: (id: string, answer?: T) => Entry) {
    const settled = new Set(this.entries.flatMap((old) => ("answer" in old && old.answer !== undefined ? old.id : [])));
    let id = idFrom(subject);
    while (settled.has(id) || this.waiting.has(id)) id = idFrom(id);
    this.waiting.add(id);
    await this.save(entry(id));
    this.signal.throwIfAborted();
    const answer = await put(id);
    await this.save(entry(id, answer));
    this.signal.throwIfAborted();
    return answer;
  }

  private step(given: ToolStep): void {
    const { scrub } = this.request;
    const output = given.output && clip(scrub(given.output), outputKept);
    const step = { ...given, type: "tool", subject: scrub(given.subject), output } as const;
    const known = this.running.get(step.id);
    this.measure(given);
    if (step.status === "running") this.running.set(step.id, step);
    else this.running.delete(step.id);
    this.push(step);
    if (step.status !== known?.status || step.subject !== known.subject) void this.save(step);
  }

  /** A step that starts while none is running came from a new model call. */
  private measure({ id, name, subject, status, output }: ToolStep): void {
    const isNew = !this.seen.has(id);
    this.seen.add(id);
    if (isNew) this.meter?.modelWrote(name + subject);
    // The call that gives the result is counted as the turn ends, so that a budget does not void what it has paid for.
    const last = this.request.tools.some((tool) => tool.endsTurn && tool.name === name);
    if (isNew && !last && this.running.size === 0) this.meter?.countCall();
    if (status !== "running") this.meter?.toolGave(output ?? "");
  }

  /** Resolves once the checkpoint is stored, or never will be. */
  private save(...entries: Entry[]): Promise<void> {
    if (this.said) this.entries.push({ type: "text", text: this.request.scrub(this.said) });
    this.said = "";
    this.entries.push(...entries);
    const event: AgentEvent = { type: "checkpoint", entries: this.entries.slice(this.stored) };
    this.stored = this.entries.length;
    return new Promise((resolve) => {
      const taken = () => {
        this.queue.off("close", taken);
        resolve();
      };
      if (this.push(event, taken)) this.queue.setMaxListeners(0).once("close", taken);
      else resolve();
    });
  }

  private push(event: AgentEvent, taken?: () => void): boolean {
    if (this.queue.writable) this.queue.write({ event, taken });
    return this.queue.writable;
  }
}
