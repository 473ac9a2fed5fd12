import { EventEmitter, once } from "node:events";
import type { Topic } from "../../cluster/index.ts";
import type { AddJob } from "../../jobs/index.ts";
import {
  type Approval,
  atLeast,
  type AuditRecord,
  type Person,
  Problem,
  type Project,
  type Role,
  type View,
} from "../../model/index.ts";
import { tables, type Tx } from "../../store/index.ts";
import type { Wording } from "../../wording/index.ts";
import { recordAudit } from "../audit/record.ts";
import type { Core } from "../core.ts";
import type { Feed } from "../feed.ts";
import type { Actor, Gate } from "../members/gate.ts";
import type { Projects } from "../projects/projects.ts";

/** One thing that people can be asked to approve. */
export interface ApprovalKind<Subject> {
  name: string;
  expiresAfterMs: number;
  /** The least role that may vote, if it is not maintainer. */
  role?: Role;
  /** False for one that is settled in some other way, and so has no Approve or Reject. */
  byVote?: boolean;
  /** The card. Approve and Reject are added while it is pending. */
  view(approval: Approval<Subject>, tally: Tally, t: Wording): View;
  /** What is being decided, in a line for the audit trail. */
  describe?(subject: Subject): string;
  /** The parts of the subject that must be up to date when someone votes, such as who may. */
  refresh?(approval: Approval<Subject>): Promise<Partial<Subject>>;
  /** Why this person's approval would not count. */
  refuse?(approval: Approval<Subject>, person: Person): Problem | undefined | Promise<Problem | undefined>;
  /** Runs in each write that changes its card. */
  shown?(tx: Tx, approval: Approval<Subject>, tally: Tally, t: Wording): Promise<void>;
  /** Runs in the write that settles it, and so exactly once. */
  settled?(tx: Tx, approval: Approval<Subject>): Promise<void>;
}

export interface Tally {
  approvers: Person[];
  rejecter?: Person;
}

export type ApprovalRequest<Subject> = Omit<Approval<Subject>, "status" | "createdAt">;

/** Every approval is a row with a card of its own, so it outlives a restart and is settled once. */
export class Approvals {
  private readonly kinds = new Map<string, ApprovalKind<unknown>>();
  private readonly settlements = new EventEmitter();
  private readonly settled: Topic<string>;
  private readonly expire: AddJob<{ id: string }>;

  constructor(
    private readonly core: Core,
    private readonly projects: Projects,
    private readonly gate: Gate,
    private readonly feed: Feed,
  ) {
    this.settled = core.cluster.topic("approval", (id) => this.settlements.emit(id));
    this.expire = core.jobs.define("expire-approval", async ({ id }) => {
      await core.store.write((tx) => this.close(tx, id, "expired"));
    });
  }

  define<Subject>(kind: ApprovalKind<Subject>): void {
    this.kinds.set(kind.name, kind);
  }

  /** Asking again under the same id gives the approval that is there. */
  async request<Subject>(tx: Tx, request: ApprovalRequest<Subject>): Promise<Approval<Subject>> {
    const known = await tx.find(tables.approvals, { id: request.id });
    if (known) return known as Approval<Subject>;

    const approval = { ...request, status: "pending" as const, createdAt: Date.now() };
    tx.insert(tables.approvals, approval);
    this.record(tx, approval, "approval", "pending", approval.requesterId);
    await this.expire(tx, approval.id, { id: approval.id }, approval.createdAt + this.kindOf(approval).expiresAfterMs);
    await this.show(tx, approval);
    return approval;
  }

  /** Waits until it is no longer pending. */
  async outcome(id: string, signal: AbortSignal): Promise<Approval> {
    const done = new AbortController();
    const settled = once(this.settlements, id, { signal: AbortSignal.any([signal, done.signal]) });
    settled.catch(() => {});
    try {
      const approval = await this.core.store.get(tables.approvals, { id });
      if (approval.status !== "pending") return approval;
      await settled;
      return await this.core.store.get(tables.approvals, { id });
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    } finally {
      done.abort();
    }
  }

  find(project: Project, id: string): Promise<Approval | undefined> {
    return this.core.store.find(tables.approvals, { id, projectId: project.id });
  }

  async roleToVote(project: Project, id: string): Promise<Role> {
    const approval = await this.find(project, id);
    return (approval && this.kindOf(approval).role) ?? "maintainer";
  }

  /** One rejection settles it; approvals settle it once there are enough. `terms` are added to its subject. */
  async vote(project: Project, id: string, actor: Actor, approves: boolean, terms?: object): Promise<void> {
    const found = await this.find(project, id);
    if (!found || this.kindOf(found).byVote === false) throw new Problem((t) => t.approval.unknown(id));
    const fresh = (await this.kindOf(found).refresh?.(found)) ?? {};
    const refreshed = { ...found, subject: { ...(found.subject as object), ...fresh } };
    // Any maintainer may say no. Where a lesser role votes, it is because the decision is one person's own.
    const checked = approves || !atLeast(actor.rank, "maintainer");
    const excluded = checked ? await this.kindOf(found).refuse?.(refreshed, actor.person) : undefined;

    const refusal = await this.core.store.write(async (tx) => {
      const { status } = await tx.get(tables.approvals, { id });
      if (status !== "pending") return new Problem((t) => t.approval.alreadySettled(status));

      const approval = await this.amend(tx, id, fresh);
      const attempt = {
        actor,
        project,
        action: approves ? "approve" : "reject",
        detail: id,
        runId: approval.runId ?? undefined,
      };
      if (excluded) return this.gate.refuse(tx, attempt, excluded);

      if (terms) await tx.update(tables.approvals, { id }, { subject: { ...(approval.subject as object), ...terms } });
      await tx.put(tables.votes, { approvalId: id, personId: actor.person.id, approves, at: Date.now() });
      this.record(tx, approval, "vote", approves ? "approved" : "rejected", actor.person.id);
      const inFavour = await tx.all(tables.votes, { approvalId: id, approves: true });
      if (!approves) await this.close(tx, id, "rejected");
      else if (inFavour.length >= approval.needed) await this.close(tx, id, "approved");
      else await this.show(tx, approval);
      return undefined;
    });
    if (refusal) throw refusal;
  }

  /** Settles it if it is still pending, and says whether it was. */
  async close(tx: Tx, id: string, status: Exclude<Approval["status"], "pending">): Promise<boolean> {
    if (!(await tx.update(tables.approvals, { id, status: "pending" }, { status }))) return false;
    const approval = await tx.get(tables.approvals, { id });
    this.record(tx, approval, "approval", status, null);
    await this.show(tx, approval);
    await this.kindOf(approval).settled?.(tx, approval);
    tx.announce(this.settled, id);
    return true;
  }

  /** Changes what the card says, as when the approved action has an outcome. */
  async amend<Subject>(tx: Tx, id: string, changes: Partial<Subject>): Promise<Approval> {
    const before = await tx.get(tables.approvals, { id });
    const subject = { ...(before.subject as Subject), ...changes };
    if (JSON.stringify(subject) === JSON.stringify(before.subject)) return before;
    await tx.update(tables.approvals, { id }, { subject });
    const approval = { ...before, subject };
    await this.show(tx, approval);
    return approval;
  }

  /** Strikes out some people's votes, and asks again if an approval that is yet to be acted on is then left short. */
  async recount(tx: Tx, id: string, voidIds: string[], needed: number): Promise<void> {
    for (const personId of voidIds) await tx.remove(tables.votes, { approvalId: id, personId });
    await tx.update(tables.approvals, { id }, { needed });
    const inFavour = await tx.all(tables.votes, { approvalId: id, approves: true });
    if (inFavour.length < needed) await tx.update(tables.approvals, { id, status: "approved" }, { status: "pending" });
    await this.show(tx, await tx.get(tables.approvals, { id }));
  }

  /** Takes back a pending approval. `changes` to its subject let the card say why. */
  async withdraw<Subject>(tx: Tx, { id, subject }: Approval<Subject>, changes: Partial<Subject>): Promise<void> {
    await tx.update(tables.approvals, { id, status: "pending" }, { subject: { ...subject, ...changes } });
    await this.close(tx, id, "withdrawn");
  }

  /** Takes back whatever a run that has ended still asks. */
  async withdrawAll(tx: Tx, project: Project, runId: string): Promise<void> {
    for (const { id } of await tx.all(tables.approvals, { projectId: project.id, status: "pending", runId })) {
      await this.close(tx, id, "withdrawn");
    }
  }

  pending(project: Project): Promise<Approval[]> {
    return this.core.store.all(
      tables.approvals,
      { projectId: project.id, status: "pending" },
      { order: { createdAt: "ASC" } },
    );
  }

  /** What its card says, for a list. */
  viewOf(approval: Approval, tally: Tally, t: Wording): View {
    return this.kindOf(approval).view(approval, tally, t);
  }

  private record(tx: Tx, approval: Approval, action: string, outcome: AuditRecord["outcome"], personId: string | null) {
    const { id, kind, projectId, runId, subject } = approval;
    const detail = `${id} ${this.kindOf(approval).describe?.(subject) ?? kind}`;
    recordAudit(tx, this.core.secrets, { projectId, personId, runId, action, detail, outcome });
  }

  private async show(tx: Tx, approval: Approval): Promise<void> {
    const { id, projectId, cardAt, status } = approval;
    const t = this.projects.wording(await tx.get(tables.projects, { id: projectId }));
    const tally: Tally = { approvers: [] };
    for (const vote of await tx.all(tables.votes, { approvalId: id }, { order: { at: "ASC" } })) {
      const person = await tx.get(tables.people, { id: vote.personId });
      if (vote.approves) tally.approvers.push(person);
      else tally.rejecter = person;
    }

    const view = this.kindOf(approval).view(approval, tally, t);
    if (status === "pending" && this.kindOf(approval).byVote !== false) {
      view.buttons = [
        { label: t.approval.approve, command: `approve ${id}`, style: "primary" },
        ...(view.buttons ?? []),
        { label: t.approval.reject, command: `reject ${id}`, style: "danger" },
      ];
    }
    this.feed.append(tx, { projectId, runId: approval.runId ?? id }, [
      { type: "approval", id, kind: approval.kind, status },
    ]);
    await this.core.outbox.post(tx, { key: `approval:${id}`, projectId, to: cardAt, view });
    await this.kindOf(approval).shown?.(tx, approval, tally, t);
  }

  private kindOf({ kind }: Approval): ApprovalKind<unknown> {
    const defined = this.kinds.get(kind);
    if (!defined) throw new Error(`Nothing defines approvals of kind ${kind}`);
    return defined;
  }
}
