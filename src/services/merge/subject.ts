import { type Approval, dayMs, type FileChange, type Markdown, type MergeRequest } from "../../model/index.ts";

export const mergeKind = "merge";

/** How long a request has to be approved and merged. */
export const lifetimeDays = 7;
export const lifetimeMs = lifetimeDays * dayMs;

export type MergeApproval = Approval<MergeSubject>;

/** One commit, and the branch that it would go into. */
export interface Proposal {
  /** A merge request, or on a plain git project a thread's workspace. */
  from:
    { kind: "mr"; iid: number; url: string; fromFork: boolean } | { kind: "workspace"; id: string; threadId: string };
  title: string;
  sha: string;
  targetBranch: string;
  changes: FileChange[];
  authorIds: string[];
  pipeline?: MergeRequest["pipeline"];
  blocker?: string;
  /** On plain git, the target's last commit that it is known not to conflict with. */
  fits?: string;
  /** The pipeline had failed before anyone was asked, so whoever approves knows it, and the policy allows that. */
  despitePipeline: boolean;
}

/** For the audit trail. */
export function describe({ from, sha, targetBranch }: Proposal): string {
  return `${from.kind === "mr" ? `!${from.iid}` : `workspace ${from.id}`} at ${sha} into ${targetBranch}`;
}

/** All that is known of a requested merge. Its card shows nothing else but the votes. */
export interface MergeSubject extends Proposal {
  requester: string;
  /** The name of the thread that it was asked of. */
  thread?: string;
  voting: Voting;
  /** The names of those whose approval has ceased to count. */
  voided?: string[];
  /** Why the last try could not tell how things stand. */
  trouble?: Markdown;
  outcome?: Outcome;
}

export interface Voting {
  /** The people whose approval does not count. */
  excludedIds: string[];
  /** Why the requester's and the authors' approvals count, if they do. */
  selfApproval?: "allowed" | "alone";
  /** Fewer people are known to be able to approve than are needed. */
  shortHanded: boolean;
  /** The names of the only people who count, if the policy names any. */
  approvers?: string[];
}

/** How the work stands now. */
export type Standing = Pick<MergeRequest, "state" | "headSha" | "targetBranch"> &
  Partial<Pick<MergeRequest, "draft" | "pipeline" | "blocker" | "mergedSha">> &
  Pick<Proposal, "fits"> & { conflicts?: string[] };

export type Outcome =
  /** `elsewhere`: not on the strength of this approval. */
  | { kind: "merged"; sha?: string; elsewhere?: boolean }
  | { kind: "closed" }
  | { kind: "moved"; headSha: string }
  | { kind: "retargeted"; branch: string }
  | { kind: "blocked"; blocker: string }
  | { kind: "conflict"; paths: string[] }
  | { kind: "failed"; cause: Markdown }
  | { kind: "overdue" };
