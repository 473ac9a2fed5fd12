import type { MergePolicy, Project } from "../../model/index.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";
import { isPassing, type Step } from "./rules.ts";
import type { MergeApproval, MergeSubject, Standing } from "./subject.ts";
import { conflictsWith, contains } from "./thread-work.ts";

/** Where a merge happens. Both calls are safe to repeat. */
export interface Destination {
  look(): Promise<Standing>;
  merge(policy: MergePolicy): Promise<Exclude<Step, { kind: "merge" }>>;
}

export function destinationOf(core: Core, basics: Basics, project: Project, approval: MergeApproval): Destination {
  const { from } = approval.subject;
  return from.kind === "mr"
    ? throughGitLab(core, basics, project, from.iid, approval.subject)
    : straightIntoBranch(basics, project, from.id, approval);
}

function throughGitLab(
  { cluster }: Core,
  { mergeRequests }: Basics,
  project: Project,
  iid: number,
  { sha, targetBranch }: MergeSubject,
): Destination {
  return {
    look: () => mergeRequests.read(project, iid),
    async merge({ squash, deleteSourceBranch: removeSourceBranch }) {
      const { host, repository } = mergeRequests.hostOf(project);
      await cluster.confirm();
      const result = await host.merge(repository.id, iid, { sha, targetBranch, squash, removeSourceBranch });
      if (result.outcome === "merged") return { kind: "merged", sha: result.sha };
      if (result.outcome === "moved") return { kind: "moved", headSha: result.headSha };
      if (result.outcome === "retargeted") return { kind: "retargeted", branch: result.branch };
      return isPassing(result.blocker) ? { kind: "wait" } : { kind: "blocked", blocker: result.blocker };
    },
  };
}

function straightIntoBranch(
  basics: Basics,
  project: Project,
  workspaceId: string,
  approval: MergeApproval,
): Destination {
  const { sha, targetBranch, title, requester, fits } = approval.subject;
  const mirror = basics.projects.mirror(project);
  return {
    async look() {
      await mirror.sync();
      const tip = await mirror.tip(targetBranch);
      if (await contains(mirror, tip, sha)) return { state: "merged", headSha: sha, targetBranch };
      const { headSha } = await basics.workspaces.get(project, workspaceId);
      // Once it is approved, the merge itself will tell.
      const conflicts = tip === fits || approval.status === "approved" ? [] : await conflictsWith(mirror, tip, sha);
      return {
        state: "opened",
        headSha: headSha ?? sha,
        targetBranch,
        conflicts,
        fits: approval.status === "approved" ? fits : tip,
      };
    },
    async merge() {
      const message = `Merge "${title}"\n\nDeckhand-Approval: ${approval.id}`;
      const result = await mirror.merge(sha, targetBranch, { message, author: requester });
      return result.outcome === "merged"
        ? { kind: "merged", sha: result.sha }
        : { kind: "conflict", paths: result.paths };
    },
  };
}
