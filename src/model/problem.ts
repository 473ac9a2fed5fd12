import { type Wording, wording } from "../wording/index.ts";
import type { Markdown } from "./markdown.ts";

/** The kind of failure, for programs. */
export type ProblemCode =
  | "APPROVAL_REJECTED"
  | "APPROVAL_REQUIRED"
  | "BUSY"
  | "CONNECTION_LOST"
  | "EXECUTION_FAILED"
  | "HAND_UNAVAILABLE"
  | "NOT_FOUND"
  | "PARAM_INVALID"
  | "PERMISSION_DENIED"
  | "RATE_LIMITED"
  | "TIMEOUT";

/**
 * A failure that people are told of, in their language: what happened and what to do next.
 *
 * @example throw new Problem((t) => t.project.notFound(name));
 */
export class Problem extends Error {
  readonly say: (t: Wording) => Markdown;

  constructor(
    words: Markdown | ((t: Wording) => Markdown),
    readonly code?: ProblemCode,
  ) {
    const say = typeof words === "string" ? () => words : words;
    super(say(wording("en")));
    this.say = say;
  }

  /** Trying again later may cure it. */
  get passing(): boolean {
    return false;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What to tell a person about anything that was thrown. */
export function explain(error: unknown, t: Wording): Markdown {
  return error instanceof Problem ? error.say(t) : t.common.unexpected(messageOf(error));
}

/** A request that another node can serve: that of `machine`, or else any that has not tried. If none can, it fails so. */
export class NotHere extends Problem {
  constructor(
    words: (t: Wording) => Markdown,
    readonly machine?: string,
  ) {
    super(words);
  }
}
