import type { AgentEvent, AgentRequest, Usage } from "../../model/index.ts";
import type { BackendHost } from "../host.ts";
import { eachCount, nothing, type ProgramTurn, programTurn } from "../program/index.ts";

interface Entry {
  type: "codex";
  /** The tools that Codex's thread was started with, which it keeps for good. */
  declared: string[];
  /** What it has used so far. */
  total: Usage;
  /** The estimates for runs that were cut short, whose tokens the next total will hold. */
  ahead: Usage;
}

const blank: Entry = { type: "codex", declared: [], total: nothing, ahead: nothing };

/** What must be known of Codex's own thread after its process has gone. */
export class Memory {
  private saved: Entry;

  constructor(private entry = blank) {
    this.saved = entry;
  }

  get declared(): string[] {
    return this.entry.declared;
  }

  newThread(declared: string[]): void {
    this.entry = { ...blank, declared };
  }

  /**
   * Gives what is new in a thread's running total, which Codex repeats. A total that fell was started again, as was one that
   * stood still although the model `wasCalled`.
   */
  count(total: Usage, wasCalled = false): Usage | undefined {
    const growth = total.inputTokens - this.entry.total.inputTokens;
    const anew = growth < 0 || (growth === 0 && wasCalled);
    const { total: before, ahead } = anew ? blank : this.entry;
    const used = eachCount((key) => Math.max(0, total[key] - before[key] - ahead[key]));
    this.entry = { ...this.entry, total, ahead: nothing };
    return used.inputTokens + used.outputTokens > 0 ? used : undefined;
  }

  countedAhead(estimate: Usage): void {
    this.entry = { ...this.entry, ahead: eachCount((key) => this.entry.ahead[key] + estimate[key]) };
  }

  takeUnsaved(): Entry[] {
    return this.saved === this.entry ? [] : [(this.saved = this.entry)];
  }
}

/** A program's turn whose checkpoints carry a Memory too. */
export async function* rememberingTurn(
  request: AgentRequest,
  host: BackendHost,
  work: (turn: ProgramTurn, memory: Memory) => Promise<void>,
): AsyncGenerator<AgentEvent> {
  const memory = new Memory(request.resume.findLast(isOurs));
  const resume = request.resume.filter((entry) => !isOurs(entry));
  for await (const event of programTurn({ ...request, resume }, host, (turn) => work(turn, memory)))
    yield event.type === "checkpoint" ? { ...event, entries: [...memory.takeUnsaved(), ...event.entries] } : event;
}

function isOurs(entry: unknown): entry is Entry {
  return (entry as Entry).type === "codex";
}
