import {
  bullets,
  type Button,
  clip,
  code,
  explain,
  type Fold,
  literal,
  type Post,
  type Project,
  type ToolStep,
  type Turn,
  type View,
} from "../../model/index.ts";
import type { Tx } from "../../store/index.ts";
import type { Wording } from "../../wording/index.ts";
import { diffstat } from "../diffstat.ts";
import { isFix } from "../fix/fix-turn.ts";
import type { TurnContext } from "./assignment.ts";
import type { Ending } from "./ending.ts";
import type { TurnScope } from "./hooks.ts";
import type { Progress } from "./progress.ts";

export type Activity = "working" | "queued" | "handedOver" | "noSlot" | "noMachine" | "needsApproval";

const stepsShown = 30;
const reasoningShown = 2000;
const marks = { running: "…", done: "✓", failed: "✗", rejected: "⊘", pending: "☐", in_progress: "▸", completed: "☑" };

/** What these give is for the agent: in a chat it would be noise. */
const fileTools = new Set(["read", "write", "edit", "glob", "grep", "todo"]);

function stepLine({ status, name, subject, output }: ToolStep): string {
  const result =
    output?.trim() && (status === "failed" || !fileTools.has(name)) ? ` → ${code(clip(output.trim(), 80))}` : "";
  return `${marks[status]} ${literal(name)} ${code(clip(subject, 120))}${result}`;
}

/** The one card of a turn, in each of its states. */
export class TurnCard {
  readonly key: string;
  private readonly turn: Turn;
  private readonly project: Project;
  private readonly backendLabel: string;
  private readonly t: Wording;

  constructor(
    private readonly context: TurnContext,
    { turn, thread, project }: TurnScope,
  ) {
    this.key = `turn:${turn.id}`;
    this.turn = turn;
    this.project = project;
    this.backendLabel = context.core.backends.get(thread.backend)?.label ?? thread.backend;
    this.t = context.projects.wording(project);
  }

  /** Only a turn that is a run of its own has a card. */
  async show(tx: Tx, view: View, options: Pick<Post, "progress" | "first"> = {}): Promise<void> {
    const { id, runId, cardAt: to, projectId } = this.turn;
    if (to && id === runId) await this.context.core.outbox.post(tx, { key: this.key, projectId, to, view, ...options });
  }

  live(activity: Activity, progress?: Progress): View {
    const { t, turn } = this;
    const says = t.turn.activity[activity];
    return {
      tone: "working",
      body: progress?.text || says,
      folds: progress && progressFolds(progress, t),
      footer: this.footer(Boolean(progress?.text) && says),
      buttons: [
        ...(activity === "queued" ? [{ label: t.turn.sendNow, command: `send-now ${turn.id}` }] : []),
        { label: t.turn.stop, command: `stop ${turn.id}`, style: "danger" },
      ],
    };
  }

  takenInto(running: Turn): View {
    return { tone: "success", body: this.t.turn.takenInto(running.runId), footer: this.footer() };
  }

  ended({ outcome, progress, elapsedMs, changes }: Ending): View {
    const { t, turn } = this;
    const fields = changes.length > 0 ? [diffstat(changes, t)] : [];
    const buttons = changes.length > 0 ? this.workButtons() : [];
    if (outcome.status === "failed") fields.unshift({ label: t.turn.failed, value: explain(outcome.error, t) });
    if (outcome.status === "cancelled") fields.unshift({ label: t.turn.stopped, value: t.turn.stoppedBy(outcome.by) });
    // A fix pushes, so it is asked for anew: of the branch as it is then, by someone who may push there.
    const again = isFix(turn) ? `fix --thread ${turn.threadId}` : `rerun ${turn.id}`;
    if (outcome.status !== "completed") buttons.unshift({ label: t.turn.rerun, command: again });

    const { inputTokens, outputTokens } = progress.usage;
    return {
      tone: ({ completed: "success", failed: "error", cancelled: "warning" } as const)[outcome.status],
      body: progress.text.trim() ? progress.text : outcome.status === "completed" ? t.turn.noText : undefined,
      fields,
      folds: progressFolds(progress, t),
      footer: this.footer(t.common.duration(elapsedMs), t.turn.tokens(inputTokens, outputTokens)),
      buttons,
    };
  }

  private workButtons(): Button[] {
    const { t, turn } = this;
    const { kind } = this.project.source;
    const viewDiff = { label: t.turn.viewDiff, command: `diff ${turn.id}` };
    if (isFix(turn)) return [viewDiff];
    return [
      viewDiff,
      { label: t.turn.undo, command: `undo ${turn.id}` },
      kind === "gitlab" && { label: t.turn.openMr, command: `mr --thread ${turn.threadId}` },
      kind !== "folder" && { label: t.turn.merge, command: `merge --thread ${turn.threadId}` },
    ].filter((button) => button !== false);
  }

  private footer(...first: (string | false)[]): string {
    return [
      ...first,
      this.turn.plan && this.t.work.plan.readOnly,
      this.backendLabel,
      this.turn.remark,
      this.t.turn.run(this.turn.runId),
    ]
      .filter(Boolean)
      .join(" · ");
  }
}

/** What a card keeps folded of a turn. */
export function progressFolds({ reasoning, steps, todos }: Progress, t: Wording): Fold[] {
  const done = todos.filter(({ status }) => status === "completed").length;
  const folds = [
    { title: t.turn.reasoning, body: reasoning.slice(-reasoningShown).toWellFormed().trim() },
    {
      title: t.turn.todos(done, todos.length),
      body: bullets(todos.map(({ status, text }) => `${marks[status]} ${literal(clip(text, 200))}`)),
    },
    { title: t.turn.steps(steps.size), body: bullets([...steps.values()].slice(-stepsShown).map(stepLine)) },
  ];
  return folds.filter((fold) => fold.body);
}
