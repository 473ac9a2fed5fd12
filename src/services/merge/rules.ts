import type { Approval, MergePolicy } from "../../model/index.ts";
import type { Outcome, Proposal, Standing, Voting } from "./subject.ts";

export type Step = Outcome | { kind: "wait" } | { kind: "merge" };

type Asked = Pick<Proposal, "sha" | "targetBranch" | "despitePipeline">;

/** Blockers that time alone clears. */
const passing = new Set(["ci_still_running", "merge_time", "checking"]);
/** Blockers that make it pointless to ask anyone, or to wait for a pipeline. */
const hopeless = new Set(["draft_status", "conflict", "forbidden", "commits_status"]);

export const isPassing = (blocker: string) => passing.has(blocker);
export const isHopeless = (blocker: string) => hopeless.has(blocker);

/** Whose approval counts. `interestedIds` are the requester and the authors; `maintainerIds` include the admins. */
export function votingFor(
  policy: Pick<MergePolicy, "approvals" | "selfApproval">,
  interestedIds: string[],
  maintainerIds: string[],
  namedIds: string[] = [],
): Voting {
  const others = maintainerIds.filter((id) => !interestedIds.includes(id));
  const selfApproval = policy.selfApproval ? "allowed" : others.length === 0 ? "alone" : undefined;
  const voters = (selfApproval ? maintainerIds : others).filter((id) => namedIds.length === 0 || namedIds.includes(id));
  return {
    excludedIds: selfApproval ? [] : interestedIds,
    selfApproval,
    shortHanded: policy.approvals > new Set(voters).size,
  };
}

export function hasFailed(pipeline: Standing["pipeline"]): boolean {
  return pipeline?.status === "failed" || pipeline?.status === "canceled";
}

/** GitLab's blocker, or else a failed pipeline, even where GitLab would overlook it. */
export function blockerOf({ despitePipeline }: Pick<Asked, "despitePipeline">, now: Standing): string | undefined {
  if (now.draft) return "draft_status";
  return now.blocker ?? (hasFailed(now.pipeline) && !despitePipeline ? "pipeline_failed" : undefined);
}

/** What to do about a live request, given how its work stands now. */
export function nextStep(asked: Asked, now: Standing, request: { approved: boolean; overdue: boolean }): Step {
  const moved = now.headSha !== asked.sha;
  const retargeted = now.targetBranch !== asked.targetBranch;
  if (now.state === "merged")
    return { kind: "merged", sha: now.mergedSha, elsewhere: !request.approved || moved || retargeted };
  if (now.state === "closed") return { kind: "closed" };
  // An approval is for the commit and the branch that the approver saw.
  if (moved) return { kind: "moved", headSha: now.headSha };
  if (retargeted) return { kind: "retargeted", branch: now.targetBranch };
  if (now.conflicts?.length) return { kind: "conflict", paths: now.conflicts };
  if (!request.approved) return { kind: "wait" };
  if (request.overdue) return { kind: "overdue" };

  const blocker = blockerOf(asked, now);
  if (now.pipeline?.status === "running" && !(blocker && isHopeless(blocker))) return { kind: "wait" };
  if (!blocker) return { kind: "merge" };
  return isPassing(blocker) ? { kind: "wait" } : { kind: "blocked", blocker };
}

/** It is waiting for votes, or approved and yet to end. */
export function isLive({ status, subject }: Pick<Approval<{ outcome?: Outcome }>, "status" | "subject">): boolean {
  return (status === "pending" || status === "approved") && !subject.outcome;
}

/** Whether two proposals are about the same merge request or workspace, at whatever commit. */
export function sameWork({ from: a }: Pick<Proposal, "from">, { from: b }: Pick<Proposal, "from">): boolean {
  return a.kind === "mr" ? b.kind === "mr" && a.iid === b.iid : b.kind === "workspace" && a.id === b.id;
}
