import type { Problem } from "./problem.ts";
import type { Permission, Tool, ToolContext } from "./tool.ts";

/** An agent. It keeps no conversation of its own between turns: that comes back to it as `resume`. */
export interface Backend {
  readonly name: string;
  /** How cards name it, such as the model. */
  readonly label: string;
  /** How many of its turns may run at once, if it has a limit of its own. */
  readonly slots?: number;
  /** Why it could not run a turn now, as far as that is known without calling a model. */
  check?(): Promise<Problem | undefined>;
  /**
   * Runs one turn. It throws a Problem when it fails; when `signal` aborts it ends its tools, then throws the reason.
   * Either way it first yields a checkpoint from which the thread can go on.
   */
  run(request: AgentRequest): AsyncIterable<AgentEvent>;
  close?(): Promise<void>;
}

export interface AgentRequest {
  threadId: string;
  /** Standing instructions, the same for every turn of a thread. */
  instructions: string;
  /** Absent when an interrupted or failed turn goes on from its last checkpoint. */
  input?: InputPart[];
  /** The entries of every checkpoint in this thread so far, in order. */
  resume: unknown[];
  tools: Tool[];
  /** A plan or a review: the agent must change nothing, with these tools or with its own. */
  readOnly: boolean;
  /** Makes the thread's workspace on first use. */
  workspace: ToolContext["workspace"];
  signal: AbortSignal;
  /** Waits for a person. Asking again with the same call id, after a restart too, gives the same approval. */
  ask(callId: string, permission: Permission): Promise<Answer>;
  /** Puts the agent's question to the people in the thread. Resolves to nothing if none of them answers. */
  question(callId: string, question: Question): Promise<string | undefined>;
  decide?: ToolContext["decide"];
  /** Takes the messages that people sent into the running turn; call it between steps. */
  steering(): InputPart[];
  /** Removes secrets. Every tool result passes through it before the model or a checkpoint sees it. */
  scrub(text: string): string;
}

export type InputPart =
  | { type: "text"; text: string }
  | { type: "image"; mediaType: "image/png" | "image/jpeg" | "image/gif" | "image/webp"; base64: string };

export type Answer = "approved" | "rejected";

export interface Question {
  text: string;
  /** Each becomes a button. People may also answer in their own words. */
  choices: string[];
}

export interface Todo {
  text: string;
  status: "pending" | "in_progress" | "completed";
}

export type AgentEvent =
  | { type: "text"; delta: string }
  | { type: "reasoning"; delta: string }
  /** The text and reasoning since the last checkpoint are void, because that step is being tried again. */
  | { type: "retry" }
  /** A later event with the same `id` replaces the earlier one. */
  | ({ type: "tool" } & ToolStep)
  /** The agent's whole list, which replaces the one before. */
  | { type: "todos"; todos: Todo[] }
  /** What one model call used; a turn's total is the sum. */
  | ({ type: "usage" } & Usage)
  /** A step boundary. The entries are plain JSON, and are stored before the backend is asked for its next event. */
  | { type: "checkpoint"; entries: unknown[] };

/** How much of a step's output is shown and stored. The model gets all of it. */
export const outputKept = 2000;

export interface ToolStep {
  id: string;
  name: string;
  /** What it acts on: a path, a pattern, a command. */
  subject: string;
  status: "running" | "done" | "failed" | "rejected";
  /** What it gave. The turn service shortens it. */
  output?: string;
}

export interface Usage {
  /** All input, cached tokens included. */
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
}
