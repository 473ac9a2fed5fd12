import { type AgentEvent, type AgentRequest, newId, type ToolStep } from "../model/index.ts";
import { eventOf, execute, isAllowed, type Outcome, prepare, type Ready, rejection } from "./tool-call.ts";

/**
 * Calls one of a turn's tools from a backend: checks the input, asks for any approval, shows the step on the card and
 * removes secrets from the result. An `id` that is the same after a restart keeps the approval that was asked for.
 *
 * @example const { status, text } = yield* callTool(request, { name: "read", input: { path: "README.md" } });
 */
export async function* callTool(
  request: AgentRequest,
  { id = newId(), name, input }: { id?: string; name: string; input: Record<string, unknown> },
): AsyncGenerator<AgentEvent, { status: Exclude<ToolStep["status"], "running">; text: string }> {
  const prepared = await prepare({ id, name, input }, request);
  if ("tool" in prepared) yield { type: "tool", ...prepared.step, status: "running" };
  const outcome = "tool" in prepared ? await askAndRun(prepared, request) : prepared;
  yield eventOf(outcome);
  request.signal.throwIfAborted();
  return { status: outcome.status, text: outcome.text };
}

async function askAndRun(ready: Ready, request: AgentRequest): Promise<Outcome> {
  return (await isAllowed(ready, request)) ? execute(ready, request) : rejection(ready.step);
}
