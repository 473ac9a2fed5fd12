import {
  bullets,
  type Button,
  clip,
  code,
  fence,
  type Field,
  literal,
  paragraphs,
  type Params,
  type Project,
  type Run,
  type StageState,
  type Status,
  type Tone,
  type View,
} from "../../model/index.ts";
import type { Wording } from "../../wording/index.ts";
import type { Progress } from "../turns/progress.ts";
import { progressFolds } from "../turns/turn-card.ts";
import { currentStage, type FlowRun } from "./flow-run.ts";

const statusMarks: Record<Status, string> = {
  pending: "○",
  running: "▸",
  needs_approval: "⏸",
  completed: "✓",
  failed: "✗",
  cancelled: "⊘",
};

const tones: Record<Status, Tone> = {
  pending: "working",
  running: "working",
  needs_approval: "warning",
  completed: "success",
  failed: "error",
  cancelled: "warning",
};

export function runCardKey({ id }: Run): string {
  return `run:${id}`;
}

/** A run's one card, from its start to its whole report. */
export function runCard(run: FlowRun, project: Project, t: Wording, progress?: Progress): View {
  const { id, name, flow, status, error, startedAt, finishedAt } = run;
  const stage = currentStage(run);
  const text = finishedAt ? run.output : progress?.text;
  const report = text && typeof stage.run === "string" ? fence(text) : text;
  const footer = [
    t.automation.status[status],
    flow.late && t.automation.late,
    finishedAt && startedAt && t.common.duration(finishedAt - startedAt),
    flow.costUsd && t.usage.usd(flow.costUsd),
    t.automation.origin[flow.origin],
    t.turn.run(id),
  ];
  return {
    title: name ?? clip(String(run.input.message), 80),
    tone: tones[status],
    body: paragraphs(
      flow.workflow && bullets(flow.stages.map((each) => stageLine(each, t))),
      report || (!error && (finishedAt ? t.automation.nothingToReport : t.automation.doing[status as "pending"])),
      error ?? undefined,
    ),
    fields: name ? paramFields(run.input, 200) : [],
    folds: progress ? progressFolds(progress, t) : flow.workflow ? stageFolds(run) : [],
    footer: footer.filter(Boolean).join(" · "),
    buttons: finishedAt
      ? endButtons(run, project, t)
      : [{ label: t.turn.stop, command: `stop ${id}`, style: "danger" }],
  };
}

export function paramFields(params: Params, longest: number): Field[] {
  return Object.entries(params).map(([label, value]) => ({ label, value: code(clip(String(value), longest)) }));
}

function stageLine({ name, status, sentBack }: StageState, t: Wording): string {
  return `${statusMarks[status]} ${literal(name)}${sentBack > 0 ? ` (${t.automation.sentBack(sentBack)})` : ""}`;
}

function stageFolds({ flow }: FlowRun) {
  return flow.stages
    .slice(0, flow.at)
    .filter(({ output }) => output)
    .slice(-3)
    .map(({ name, run, output = "" }) => ({ title: name, body: typeof run === "string" ? fence(output) : output }));
}

function endButtons({ id, output, flow }: FlowRun, { source }: Project, t: Wording): Button[] {
  return [
    Boolean(output) && { label: t.automation.pdf, command: `report ${id}` },
    { label: t.turn.rerun, command: `replay ${id}` },
    flow.changed && source.kind === "gitlab" && { label: t.turn.openMr, command: `mr --thread ${id}` },
    flow.changed && source.kind !== "folder" && { label: t.turn.merge, command: `merge --thread ${id}` },
  ].filter((button) => button !== false);
}
