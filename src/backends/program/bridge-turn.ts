import { randomUUID } from "node:crypto";
import type { AgentRequest, Tool } from "../../model/index.ts";
import { eventOf, execute, isAllowed, type Outcome, prepare, rejection, type ToolEvent } from "../tool-call.ts";

export interface BridgeListener {
  /** A call's steps. The program's own account of the same call should not be shown too. */
  emit(event: ToolEvent): void;
  /** A call that ends the turn has succeeded, so the program should be interrupted, and the turn is not a failure. */
  endTurn(): void;
}

/** The tools that an agent program lacks. */
export function lent(tools: Tool[]): Tool[] {
  return tools.filter((tool) => !tool.basic);
}

/** The calls that an agent program makes to our tools during one turn. */
export class BridgeTurn {
  private readonly over = new AbortController();
  private readonly running = new Set<Promise<Outcome>>();

  constructor(
    private readonly request: AgentRequest,
    private readonly listener: BridgeListener,
  ) {}

  /** Rejects if the turn ends, or the program gives the call up, before it may run. */
  call(name: string, input: Record<string, unknown>, givenUp: AbortSignal): Promise<Outcome> {
    const signal = AbortSignal.any([this.request.signal, this.over.signal, givenUp]);
    const outcome = this.outcomeOf(name, input, { ...this.request, tools: lent(this.request.tools), signal }).then(
      (settled) => {
        this.listener.emit(eventOf(settled));
        if (settled.endsTurn) {
          this.over.abort();
          this.listener.endTurn();
        }
        return settled;
      },
    );
    this.running.add(outcome);
    return outcome.finally(() => this.running.delete(outcome));
  }

  /** Stops the calls that are running, and waits for them. */
  async end(): Promise<void> {
    this.over.abort();
    await Promise.allSettled(this.running);
  }

  private async outcomeOf(name: string, input: Record<string, unknown>, request: AgentRequest): Promise<Outcome> {
    request.signal.throwIfAborted();
    const ready = await prepare({ id: randomUUID(), name, input }, request);
    if ("status" in ready) return ready;
    if (!(await isAllowed(ready, request))) return rejection(ready.step);
    this.listener.emit({ type: "tool", ...ready.step, status: "running" });
    return execute(ready, request);
  }
}
