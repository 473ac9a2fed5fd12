import { dayMs, idFrom, literal, paragraphs, type Params, Problem } from "../../model/index.ts";
import type { Tx } from "../../store/index.ts";
import type { ApprovalKind, Approvals } from "../approvals/approvals.ts";
import { currentStage, type FlowRun } from "./flow-run.ts";
import { paramFields } from "./run-card.ts";

interface RunSubject {
  name: string;
  /** Absent when it is the whole run that waits. */
  stage?: string;
  params: Params;
  /** Given with a rejection. */
  reason?: string;
}

const kind = "automation";

/** A run, or one of its stages, waiting for a maintainer. `decided` gets why it may not go on, if it may not. */
export function runApproval(
  decided: (tx: Tx, runId: string, refusal?: Problem) => Promise<void>,
): ApprovalKind<RunSubject> {
  return {
    name: kind,
    expiresAfterMs: 7 * dayMs,
    view({ status, subject, runId }, { approvers, rejecter }, t) {
      const names = (rejecter ? [rejecter] : approvers).map(({ name }) => literal(name));
      return {
        title: t.automation.approvalTitle(subject.name, subject.stage),
        tone: status === "pending" ? "warning" : status === "approved" ? "success" : "info",
        body:
          status === "pending"
            ? t.automation.needsMaintainer
            : paragraphs(t.approval.outcome(status, names), literal(subject.reason ?? "")),
        fields: paramFields(subject.params, Infinity),
        footer: t.turn.run(runId ?? ""),
      };
    },
    async settled(tx, { status, runId, subject }) {
      if (status === "withdrawn" || !runId) return;
      const why = new Problem(
        (t) => (status === "expired" ? t.approval.outcome(status, []) : t.automation.rejected(subject.reason)),
        "APPROVAL_REJECTED",
      );
      await decided(tx, runId, status === "approved" ? undefined : why);
    },
  };
}

export async function askToRun(tx: Tx, approvals: Approvals, run: FlowRun): Promise<void> {
  const { id: runId, projectId, personId: requesterId, flow } = run;
  const stage = run.startedAt ? currentStage(run).name : undefined;
  const subject: RunSubject = { name: run.name ?? "", stage, params: run.input };
  const id = idFrom(runId, "approval", stage ?? "", flow.turns);
  await approvals.request(tx, { id, kind, projectId, runId, requesterId, needed: 1, cardAt: flow.cardAt, subject });
}
