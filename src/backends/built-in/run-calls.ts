import type { AgentEvent, AgentRequest } from "../../model/index.ts";
import { eventOf, execute, isAllowed, type Outcome, prepare, rejection } from "../tool-call.ts";
import type { Transcript } from "./transcript.ts";

/**
 * Gives each open call its result, in order. Read-only calls run side by side; any other runs alone and at most once,
 * because it is checkpointed before it starts. A stop leaves open the calls that changed nothing.
 */
export async function* runCalls(transcript: Transcript, request: AgentRequest): AsyncGenerator<AgentEvent> {
  const { signal } = request;
  const pending: (Outcome | Promise<Outcome>)[] = [];

  function* record(outcome: Outcome): Generator<AgentEvent> {
    const { step, status, text, images, endsTurn } = outcome;
    transcript.add({ type: "result", id: step.id, text, failed: status !== "done", images, endsTurn });
    yield eventOf(outcome);
  }

  async function* drain(): AsyncGenerator<AgentEvent> {
    for (const running of pending.splice(0)) {
      const outcome = await running;
      if (signal.aborted) yield eventOf(outcome);
      else yield* record(outcome);
    }
    signal.throwIfAborted();
  }

  for (const call of Array.from(transcript.open.values())) {
    const ready = await prepare(call, request);
    if (signal.aborted) break;
    if ("status" in ready) {
      pending.push(ready);
      continue;
    }
    const { step, tool, permission } = ready;
    if (permission || !tool.readOnly) yield* drain();
    if (permission) {
      yield* transcript.checkpoint();
      if (!(await isAllowed(ready, request))) {
        yield* record(rejection(step));
        continue;
      }
    }

    if (tool.readOnly) {
      pending.push(execute(ready, request));
      yield { type: "tool", ...step, status: "running" };
    } else {
      yield { type: "tool", ...step, status: "running" };
      transcript.add({ type: "started", id: call.id });
      yield* transcript.checkpoint();
      yield* record(await execute(ready, request));
      // The last result is stored while the next request is on its way.
      if (transcript.open.size > 0) yield* transcript.checkpoint();
    }
  }
  yield* drain();
}
