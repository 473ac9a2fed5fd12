import { dayMs, fence, idFrom, literal, paragraphs, type Permission } from "../../model/index.ts";
import { tables } from "../../store/index.ts";
import type { ApprovalKind } from "../approvals/approvals.ts";

export interface ToolSubject extends Permission {
  /** The name of the person whose turn it is. */
  asker: string;
  threadId: string;
  /** It was approved for that person's later turns in this thread too. */
  always?: boolean;
}

export function grantId(threadId: string, personId: string | null, { tool, reason, command }: Permission): string {
  return idFrom(threadId, personId ?? "", tool, reason, command);
}

/** A call that the agent may not make unasked. */
export const toolApproval: ApprovalKind<ToolSubject> = {
  name: "tool",
  expiresAfterMs: dayMs,
  describe: ({ tool, command, always }) => `${tool}${always ? " (always)" : ""} ${command}`,
  view({ id, status, subject, runId }, { approvers, rejecter }, t) {
    const names = (status === "rejected" && rejecter ? [rejecter] : approvers).map((person) => literal(person.name));
    return {
      title: t.approval.toolTitle[status],
      tone: status === "pending" ? "warning" : status === "approved" ? "success" : "info",
      body: paragraphs(
        fence(subject.command),
        status === "pending" ? t.approval.toolReason[subject.reason] : t.approval.outcome(status, names),
        subject.always && t.approval.allowedAgain(subject.asker),
      ),
      footer: [t.approval.askedFor(subject.asker), runId && t.turn.run(runId)].filter(Boolean).join(" · "),
      buttons: status === "pending" ? [{ label: t.approval.always, command: `approve ${id} --always` }] : [],
    };
  },
  async settled(tx, { status, subject, requesterId }) {
    if (status !== "approved" || !subject.always) return;
    await tx.put(tables.grants, { id: grantId(subject.threadId, requesterId, subject), threadId: subject.threadId });
  },
};
