import { z } from "zod";
import {
  type AgentEvent,
  type AgentRequest,
  type Image,
  type Permission,
  type Tool,
  type ToolStep,
  unlessStopped,
} from "../model/index.ts";
import { messageOf } from "../model/problem.ts";
import { notes } from "./built-in/notes.ts";
import type { Call } from "./built-in/provider.ts";

// The steps of one call to one of our tools, whether the built-in agent or an agent program makes it.

type Step = Pick<ToolStep, "id" | "name" | "subject">;

export type ToolEvent = Extract<AgentEvent, { type: "tool" }>;

export interface Outcome {
  step: Step;
  status: "done" | "failed" | "rejected";
  /** What the model is told, with no secret in it. */
  text: string;
  images?: Image[];
  endsTurn?: boolean;
}

export interface Ready {
  step: Step;
  tool: Tool;
  input: unknown;
  permission?: Permission;
}

/** Checks a call, and gives its outcome at once if it must not run. */
export async function prepare(call: Call & { started?: boolean }, request: AgentRequest): Promise<Ready | Outcome> {
  const { tools, threadId, workspace, signal, scrub } = request;
  const step = { id: call.id, name: call.name, subject: "" };
  const fail = (text: string) => failure(step, call.started ? notes.interrupted : text, request);

  const tool = tools.find(({ name }) => name === call.name);
  if (!tool) return fail(notes.unknownTool(call.name, tools));
  if (call.malformed) return fail(notes.malformed);
  try {
    const input = tool.input.parse(call.input);
    step.subject = scrub(tool.subject(input));
    if (call.started) return fail(notes.interrupted);
    return { step, tool, input, permission: await tool.permission?.(input, { threadId, workspace, signal }) };
  } catch (error) {
    return fail(error instanceof z.ZodError ? notes.invalid(z.prettifyError(error)) : messageOf(error));
  }
}

export async function execute({ step, tool, input }: Ready, request: AgentRequest): Promise<Outcome> {
  const { threadId, workspace, signal, decide } = request;
  if (signal.aborted) return failure(step, notes.notRun, request);
  try {
    const images: Image[] = [];
    const text = await tool.run(input, { threadId, workspace, signal, decide, show: (image) => images.push(image) });
    return {
      step,
      status: "done",
      text: cleaned(text, request),
      endsTurn: tool.endsTurn,
      ...(images.length > 0 && { images }),
    };
  } catch (error) {
    return failure(step, signal.aborted ? notes.interrupted : messageOf(error), request);
  }
}

/** Asks, if the call needs approval. A stop does not wait for a person, and is not taken for their answer. */
export async function isAllowed({ step, permission }: Ready, request: AgentRequest): Promise<boolean> {
  return !permission || (await unlessStopped(() => request.ask(step.id, permission), request.signal)) !== "rejected";
}

export function rejection(step: Step): Outcome {
  return { step, status: "rejected", text: notes.rejected };
}

export function eventOf({ step, status, text }: Outcome): ToolEvent {
  return { type: "tool", ...step, status, ...(status !== "rejected" && { output: text }) };
}

function failure(step: Step, text: string, request: AgentRequest): Outcome {
  return { step, status: "failed", text: cleaned(text, request) };
}

/** Output that was cut inside an emoji would make the provider refuse every later request. */
function cleaned(text: string, { scrub }: AgentRequest): string {
  return text.trim() ? scrub(text).toWellFormed() : notes.noOutput;
}
