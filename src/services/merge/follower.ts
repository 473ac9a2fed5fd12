import type { AddJob } from "../../jobs/index.ts";
import { backOffMs, explain, type Markdown, messageOf, type Project } from "../../model/index.ts";
import { type Reader, tables, type Tx } from "../../store/index.ts";
import { recordAudit } from "../audit/record.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";
import { destinationOf } from "./destination.ts";
import type { Policies } from "./policy.ts";
import { blockerOf, isLive, nextStep } from "./rules.ts";
import { describe, lifetimeMs, type MergeApproval, type MergeSubject, type Outcome, type Standing } from "./subject.ts";
import type { Recount, Voters } from "./voters.ts";

/** Webhooks bring most news at once. These cover the ones that are lost, or that GitLab does not send. */
const recheckMs = { pending: 60_000, approved: 10_000, atMost: 5 * 60_000 };

interface Check {
  id: string;
  /** Takes the job to the machine that has the project, if only one has. */
  projectId: string;
  /** How many checks in a row could not tell how things stand. */
  failures: number;
}

type News = Pick<MergeSubject, "pipeline" | "blocker" | "fits" | "trouble" | "outcome"> & { count?: Recount };

/**
 * Sees each request through to its outcome, and is the only writer of one. Every check begins by looking at how things
 * stand, so one that is repeated after a crash finds the merge that it made.
 */
export class Follower {
  private readonly checkNow: AddJob<Check>;
  private readonly checkLater: AddJob<Check>;

  constructor(
    private readonly core: Core,
    private readonly basics: Basics,
    private readonly policies: Policies,
    private readonly voters: Voters,
  ) {
    this.checkNow = core.jobs.define("check-merge", (check) => this.check(check));
    // A job of its own, or it would replace a check that is due now.
    this.checkLater = core.jobs.define("recheck-merge", (check) =>
      core.store.write((tx) => this.checkNow(tx, check.id, check)),
    );
  }

  wake(tx: Tx, { id, projectId }: MergeApproval): Promise<void> {
    return this.checkNow(tx, id, { id, projectId, failures: 0 });
  }

  private async check({ id, failures }: Check): Promise<void> {
    const approval = await read(this.core.store, id);
    if (!isLive(approval)) return;
    const project = await this.basics.projects.get(approval.projectId);
    const approved = approval.status === "approved";

    const advance = () => this.advance(project, approval);
    const queue = `merge ${project.id} ${approval.subject.targetBranch}`;
    const { count, ...news } = await (approved ? this.core.cluster.exclusively(queue, advance) : advance()).catch(
      (error): News => {
        this.core.log.warn({ approval: id, cause: messageOf(error) }, "A merge could not be checked");
        return { trouble: this.cause(project, error), outcome: isOverdue(approval) ? { kind: "overdue" } : undefined };
      },
    );

    await this.core.store.write(async (tx) => {
      const current = await read(tx, id);
      // If it was approved meanwhile, another check is due already.
      if (current.status !== approval.status) return;
      if (news.outcome && !current.subject.outcome) this.record(tx, current, news.outcome);
      if (news.outcome && !approved) return this.basics.approvals.withdraw(tx, current, news);
      await this.basics.approvals.amend(tx, id, news);
      if (news.outcome) return;
      if (count) await this.apply(tx, current, count);

      const next = { id, projectId: project.id, failures: news.trouble ? failures + 1 : 0 };
      const usualMs = approved ? recheckMs.approved : recheckMs.pending;
      const pauseMs = news.trouble ? backOffMs(next.failures + 2, recheckMs.atMost) : usualMs;
      await this.checkLater(tx, id, next, Date.now() + pauseMs);
    });
  }

  private record(tx: Tx, { id, projectId, runId, requesterId, subject }: MergeApproval, ending: Outcome): void {
    const merged = ending.kind === "merged";
    const how = merged ? [ending.sha && `as ${ending.sha}`, ending.elsewhere && "outside Deckhand"] : [ending.kind];
    recordAudit(tx, this.core.secrets, {
      projectId,
      runId,
      personId: merged && ending.elsewhere ? null : requesterId,
      action: "merge",
      detail: [describe(subject), ...how, `approval ${id}`].filter(Boolean).join(", "),
      outcome: merged ? "merged" : "failed",
    });
  }

  private async apply(tx: Tx, approval: MergeApproval, { voting, needed, voided, enough }: Recount): Promise<void> {
    const { approvals } = this.basics;
    const names = new Set([...(approval.subject.voided ?? []), ...voided.map(({ name }) => name)]);
    await approvals.amend<MergeSubject>(tx, approval.id, { voting, voided: [...names] });
    const voidIds = voided.map(({ id }) => id);
    if (voided.length > 0 || needed !== approval.needed || (approval.status === "approved" && !enough))
      await approvals.recount(tx, approval.id, voidIds, needed);
  }

  /** Throws only if it cannot tell how things stand. */
  private async advance(project: Project, approval: MergeApproval): Promise<News> {
    const { subject } = approval;
    const destination = destinationOf(this.core, this.basics, project, approval);
    const request = { approved: approval.status === "approved", overdue: isOverdue(approval) };
    const decide = (now: Standing) => nextStep(subject, now, request);

    // The work is looked at last, as the shortest time before the merge is what a change of target can slip into.
    const count = await this.voters.recount(project, approval);
    const now = await destination.look();
    let step = decide(now);
    if (step.kind === "merge" && (count.voided.length > 0 || !count.enough)) step = { kind: "wait" };
    if (step.kind === "merge") {
      step = await destination.merge(this.policies.of(project, subject.targetBranch)).catch(async (error) => {
        // It may have gone through, with only the reply lost.
        const after = decide(await destination.look());
        return after.kind === "merge" ? ({ kind: "failed", cause: this.cause(project, error) } as const) : after;
      });
    }
    return {
      pipeline: now.headSha === subject.sha ? now.pipeline : subject.pipeline,
      blocker: blockerOf(subject, now),
      fits: now.fits,
      count,
      trouble: undefined,
      outcome: step.kind === "wait" ? undefined : step,
    };
  }

  private cause(project: Project, error: unknown): Markdown {
    return this.core.secrets.scrub(explain(error, this.basics.projects.wording(project)));
  }
}

async function read(from: Reader, id: string): Promise<MergeApproval> {
  return (await from.get(tables.approvals, { id })) as MergeApproval;
}

function isOverdue({ createdAt }: MergeApproval): boolean {
  return Date.now() > createdAt + lifetimeMs;
}
