import { type Approval, dayMs, idFrom, literal, Problem } from "../../model/index.ts";
import { tables, type Tx } from "../../store/index.ts";
import type { Basics } from "../basics.ts";
import type { TurnScope } from "../turns/hooks.ts";

interface PlanSubject {
  threadId: string;
  chat: string | null;
  asker: string;
  /** What was asked for, which names the commit that carries it out. */
  prompt: string;
}

const kind = "plan";

/** Each read-only turn of a planning thread ends in an approval for its asker, which starts the work. */
export function offerPlans(basics: Basics): void {
  basics.approvals.define<PlanSubject>({
    name: kind,
    role: "contributor",
    expiresAfterMs: 7 * dayMs,
    view({ status, subject, runId }, { approvers, rejecter }, t) {
      const names = (rejecter ? [rejecter] : approvers).map(({ name }) => literal(name));
      return {
        title: t.work.plan.title[status],
        tone: status === "pending" ? "warning" : status === "approved" ? "success" : "info",
        body: status === "pending" ? t.work.plan.waiting(subject.asker) : t.approval.outcome(status, names),
        footer: t.turn.run(runId ?? ""),
      };
    },
    refuse: ({ requesterId, subject }, person) =>
      person.id === requesterId ? undefined : new Problem((t) => t.work.plan.onlyAsker(subject.asker)),
    settled: (tx, approval) => settle(tx, basics, approval),
  });
  basics.turns.hook({
    ended: (tx, scope, { outcome }) => (outcome.status === "completed" ? offer(tx, basics, scope) : undefined),
  });
}

async function offer(tx: Tx, { approvals }: Basics, { turn, thread }: TurnScope): Promise<void> {
  const { projectId, runId, personId, cardAt, chat, prompt } = turn;
  if (!turn.plan || !cardAt || !personId) return;

  const earlier = (await tx.all(tables.approvals, { projectId, status: "pending", kind })) as Approval<PlanSubject>[];
  const replaced = earlier.find(({ subject }) => subject.threadId === thread.id);
  if (replaced) await approvals.close(tx, replaced.id, "withdrawn");

  const { name: asker } = await tx.get(tables.people, { id: personId });
  const subject: PlanSubject = { threadId: thread.id, chat, asker, prompt: replaced?.subject.prompt ?? prompt };
  const request = { id: idFrom(kind, turn.id), kind, projectId, runId, requesterId: personId, needed: 1, cardAt };
  await approvals.request(tx, { ...request, subject });
}

async function settle(tx: Tx, { turns }: Basics, approval: Approval<PlanSubject>): Promise<void> {
  const { id, status, subject, projectId, requesterId, cardAt } = approval;
  if (status === "withdrawn") return;
  if (status !== "approved") {
    const notice = "The plan was not approved, so do not carry it out. Your tools can change files again.";
    return void (await tx.update(tables.threads, { id: subject.threadId }, { planning: false, notice }));
  }
  await turns.submit(tx, {
    id: idFrom("carry out", id),
    project: await tx.get(tables.projects, { id: projectId }),
    thread: await tx.get(tables.threads, { id: subject.threadId }),
    person: await tx.get(tables.people, { id: requesterId ?? "" }),
    input: [{ type: "text", text: `[${subject.asker} approved the plan. You can change files now: carry it out.]` }],
    prompt: subject.prompt,
    chat: subject.chat ?? undefined,
    cardAt,
    plan: false,
  });
}
