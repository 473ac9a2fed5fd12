import type { AgentEvent, Backend, Project, Thread, Tool, Turn } from "../../model/index.ts";
import type { Tx } from "../../store/index.ts";
import type { Assignment } from "./assignment.ts";
import type { Ending } from "./ending.ts";
import type { Progress } from "./progress.ts";

export interface TurnScope {
  turn: Turn;
  thread: Thread;
  project: Project;
}

/** How other services take part in every turn. */
export interface TurnHooks {
  /** The machine that has something which the turn needs. Asked only where there is a choice. */
  machine?(tx: Tx, scope: TurnScope): Promise<string | null | undefined>;
  /** Before the backend is asked. Throwing a Problem fails the turn. */
  starting?(scope: Assignment): Promise<void>;
  /** Runs the turn in place of its thread's backend. */
  backend?(scope: TurnScope): Backend | undefined;
  /** More tools for a turn that is not a review's. The turn keeps them until `ended` aborts. */
  tools?(scope: TurnScope, ended: AbortSignal): Tool[] | Promise<Tool[]>;
  /** Each event but text and reasoning, as it happens. Throwing a Problem stops the turn. */
  event?(scope: TurnScope, event: AgentEvent): void;
  /** After each event, a token too, so it must cost next to nothing. */
  shown?(scope: TurnScope, progress: Progress, event: AgentEvent): void;
  /** In the write that stores these events, which holds each of them once. */
  saving?(tx: Tx, scope: TurnScope, events: AgentEvent[]): void | Promise<void>;
  /** In the write that ends the turn. */
  ended?(tx: Tx, scope: TurnScope, ending: Ending): void | Promise<void>;
}
