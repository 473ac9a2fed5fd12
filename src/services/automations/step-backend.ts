import {
  type AgentEvent,
  type AgentRequest,
  type Backend,
  clip,
  fillCommand,
  messageOf,
  Problem,
  type Project,
  unlessStopped,
} from "../../model/index.ts";
import type { Core } from "../core.ts";
import type { Catalogue } from "./catalogue.ts";
import { currentStage, type FlowRun } from "./flow-run.ts";

/** A command that ended with an error, which is what `onRetry` is for. */
export class CommandFailed extends Problem {
  constructor(readonly output: string) {
    super((t) => t.automation.commandFailed(output.slice(-3000).toWellFormed()));
  }
}

/** Runs a stage that is a command or a function as a turn, so that it has a turn's limits, snapshot and recovery. */
export function stepBackend(core: Core, catalogue: Catalogue, project: Project, run: FlowRun): Backend {
  const stage = currentStage(run);

  async function* runCommand(template: string, request: AgentRequest): AsyncGenerator<AgentEvent, string> {
    const previousOutput = clip(run.flow.stages[run.flow.at - 1]?.output ?? "", 10_000).replaceAll("\0", "");
    const command = fillCommand(template, { ...run.input, PREVIOUS_OUTPUT: previousOutput });
    // An admin wrote the command, but not the scripts that an agent may have left for it to run.
    if (!core.sandbox && run.flow.changed) {
      const answer = await request.ask("run", { tool: "bash", command: template, reason: "unsandboxed" });
      if (answer === "rejected") throw new Problem((t) => t.automation.rejected(), "APPROVAL_REJECTED");
    }

    const step = { type: "tool", id: "run", name: "bash", subject: template } as const;
    yield { ...step, status: "running" };
    const input = { command, network: stage.network, timeout_ms: core.settings.limits.turnMinutes * 60_000 + 1000 };
    await request.workspace({ setUp: true });
    try {
      // A shell of its own, so that a second try starts in the same directory as the first.
      const context = { ...request, threadId: `${request.threadId}-${run.flow.turns}` };
      const output = (await core.tools.find(({ name }) => name === "bash")?.run(input, context)) ?? "";
      yield { ...step, status: "done" };
      return output === "[Exit code 0.]" ? "" : output;
    } catch (error) {
      yield { ...step, status: "failed" };
      throw new CommandFailed(request.scrub(messageOf(error)));
    }
  }

  async function callFunction({ signal }: AgentRequest): Promise<string> {
    const { stages } = await catalogue.get(project, run.name ?? "");
    const work = stages.find(({ name }) => name === stage.name)?.run;
    if (typeof work !== "function") throw new Problem((t) => t.automation.stageGone(stage.name), "HAND_UNAVAILABLE");
    // A function that ignores the signal must not hold its run open.
    return (await unlessStopped(async () => work({ project, params: run.input, signal }), signal)) ?? "";
  }

  return {
    name: "step",
    label: stage.name,
    async *run(request) {
      const output =
        typeof stage.run === "string" ? yield* runCommand(stage.run, request) : await callFunction(request);
      yield { type: "text", delta: output };
    },
  };
}
