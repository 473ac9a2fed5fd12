import {
  type FileChange,
  type MergeRequest,
  messageOf,
  type Mirror,
  type Person,
  Problem,
  type Project,
  type Thread,
  type Workspace,
} from "../../model/index.ts";
import { tables } from "../../store/index.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";
import { listed } from "./card.ts";

/** What a thread has made that its target branch lacks. */
export interface Work {
  workspace: Workspace;
  sha: string;
  targetBranch: string;
  changes: FileChange[];
}

export interface Published {
  mr: MergeRequest;
  /** False if the thread had an open one already. */
  opened: boolean;
}

export async function contains(mirror: Mirror, tip: string | undefined, sha: string): Promise<boolean> {
  return tip !== undefined && (await mirror.mergeBase(tip, sha)) === sha;
}

/** What a commit would bring to a branch, as last fetched. */
export async function changesFor(mirror: Mirror, branch: string, sha: string): Promise<FileChange[]> {
  const tip = await mirror.tip(branch);
  return mirror.changes(tip && (await mirror.mergeBase(tip, sha)), sha);
}

export async function conflictsWith(mirror: Mirror, tip: string | undefined, sha: string): Promise<string[]> {
  if (!tip || (await contains(mirror, sha, tip))) return [];
  return (await mirror.combine(tip, sha, { message: "Trial merge", author: "Deckhand" })).conflicts;
}

/** The thread's commit that was last put on its branch. */
const publishedMark = ({ projectId, id }: Workspace) => ({ projectId, name: `merge:published:${id}` });

/** A thread's commits on their way out. */
export class ThreadWork {
  constructor(
    private readonly core: Core,
    private readonly basics: Basics,
  ) {}

  /** Throws unless the thread is at rest and has something to merge. */
  async of(project: Project, thread: Thread): Promise<Work> {
    const { projects, workspaces, turns } = this.basics;
    if (await turns.current(thread)) throw new Problem((t) => t.merge.busy(thread.name));
    const workspace = await workspaces.get(project, thread.workspaceId);
    const sha = workspace.headSha;
    const noChanges = new Problem((t) => t.merge.noChanges(thread.name));
    if (!sha || sha === workspace.baseSha) throw noChanges;

    const mirror = projects.mirror(project);
    const targetBranch = await this.targetOf(await projects.sync(project), workspace);
    if (await contains(mirror, await mirror.tip(targetBranch), sha))
      throw new Problem((t) => t.merge.nothingNew(thread.name, targetBranch));
    const changes = await changesFor(mirror, targetBranch, sha);
    if (changes.length === 0) throw noChanges;
    return { workspace, sha, targetBranch, changes };
  }

  /** Pushes the thread's branch, and opens a merge request for it unless one is open. Safe to repeat. */
  async publish(project: Project, thread: Thread, asker: Person, title = thread.name): Promise<Published> {
    const { mergeRequests, projects } = this.basics;
    const { host, repository } = mergeRequests.hostOf(project);
    const work = await this.of(project, thread);
    const { workspace, targetBranch } = work;
    const mirror = projects.mirror(project);

    const last = workspace.mr === null ? undefined : await mergeRequests.read(project, workspace.mr);
    const own = last?.state === "merged" ? await this.after(last, project, thread, work) : work.sha;

    // People may have added to the branch, as by a fix or by applying a suggestion.
    const pushed = await mirror.tip(workspace.branch);
    const sha = pushed ? await this.joined(project, thread, workspace, own, pushed) : own;
    const head = pushed && (await contains(mirror, pushed, sha)) ? pushed : sha;
    if (head !== pushed) await mirror.push(sha, workspace.branch);

    const opened = last?.state !== "opened";
    const description = projects.wording(project).merge.description(asker.name, thread.name);
    const draft = this.core.secrets.scrubAll({ sourceBranch: workspace.branch, targetBranch, title, description });
    await this.core.cluster.confirm();
    const found = opened ? await host.openMergeRequest(repository.id, draft) : last;
    await this.core.store.write(async (tx) => {
      await tx.update(tables.workspaces, { id: workspace.id }, { mr: found.iid });
      await tx.put(tables.marks, { ...publishedMark(workspace), value: { sha } });
    });

    const mr = found.headSha === head ? found : await mergeRequests.read(project, found.iid, head);
    if (mr.headSha !== head) throw new Problem((t) => t.merge.pushNotShown(mr.iid));
    return { mr, opened };
  }

  /** Moves a workspace on to a commit that contains its work. */
  async advance(project: Project, thread: Pick<Thread, "name" | "workspaceId">, from: string, to: string) {
    const moved = await this.basics.workspaces.advance(project, thread.workspaceId, from, to);
    if (moved === "busy") throw new Problem((t) => t.merge.busy(thread.name));
    return moved;
  }

  /** If a branch that was just pushed to is a thread's, its agent goes on from there. One that cannot is `joined` later. */
  async keepUp(project: Project, branch: string, sha: string): Promise<void> {
    const own = await this.core.store.find(tables.workspaces, { projectId: project.id, branch });
    if (!own?.headSha || !(await contains(this.basics.projects.mirror(project), sha, own.headSha))) return;
    await this.advance(project, { workspaceId: own.id, name: branch }, own.headSha, sha).catch((error) => {
      this.core.log.warn({ workspace: own.id, cause: messageOf(error) }, "A thread is left behind its branch");
    });
  }

  /** The thread's head, with what was added to its branch meanwhile merged in. */
  private async joined(project: Project, thread: Thread, workspace: Workspace, sha: string, pushed: string) {
    const mirror = this.basics.projects.mirror(project);
    const base = await mirror.mergeBase(sha, pushed);
    if (base === sha || base === pushed) return sha;
    const published = (await this.core.store.find(tables.marks, publishedMark(workspace)))?.value as
      { sha: string } | undefined;
    // Merging into a branch that someone rewrote would bring back what they took off it. Git refuses the push instead.
    if (!published || !(await contains(mirror, pushed, published.sha))) return sha;

    const both = await mirror.combine(sha, pushed, {
      message: `Catch up with ${workspace.branch}`,
      author: "Deckhand",
    });
    if (both.conflicts.length > 0)
      throw new Problem((t) => t.merge.branchConflict(workspace.branch, listed(both.conflicts)));
    if (await this.advance(project, thread, sha, both.sha)) return both.sha;
    throw new Problem((t) => t.merge.busy(thread.name));
  }

  /**
   * The thread's head for the merge request that follows `last`. A squash leaves no trace of the thread's commits on the
   * target branch, so a commit that says "this has them" is merged into the thread, and nothing need be forced.
   */
  private async after(last: MergeRequest, project: Project, thread: Thread, { sha }: Work): Promise<string> {
    const mirror = this.basics.projects.mirror(project);
    const { iid, headSha, mergedSha = headSha, targetBranch } = last;
    await mirror.fetchMergeRequest(iid, [headSha, mergedSha]);
    if (await contains(mirror, headSha, sha)) throw new Problem((t) => t.merge.nothingNew(thread.name, targetBranch));
    const squashed = !(await contains(mirror, mergedSha, headSha));
    if (!squashed || !(await contains(mirror, await mirror.tip(targetBranch), mergedSha))) return sha;
    if (await contains(mirror, sha, mergedSha)) return sha;

    const commit = { message: `Catch up with ${targetBranch}, where !${iid} was squashed`, author: "Deckhand" };
    const joined = await mirror.reparent(mergedSha, [mergedSha, headSha], commit);
    const caughtUp = await mirror.combine(sha, joined, commit);
    // The new merge request will show the conflict, and resolving it catches up too.
    if (caughtUp.conflicts.length > 0) return sha;
    if (await this.advance(project, thread, sha, caughtUp.sha)) return caughtUp.sha;
    throw new Problem((t) => t.merge.busy(thread.name));
  }

  /** The people whose turns changed the files on this branch, if it is a thread's. */
  async authorIds({ id: projectId }: Project, branch: string): Promise<string[]> {
    const { store } = this.core;
    const workspace = await store.find(tables.workspaces, { projectId, branch });
    const threads = workspace ? await store.all(tables.threads, { projectId, workspaceId: workspace.id }) : [];
    const turns = await Promise.all(threads.map(({ id }) => store.all(tables.turns, { threadId: id })));
    return [
      ...new Set(turns.flat().flatMap(({ personId, snapshot }) => (personId && snapshot?.after ? personId : []))),
    ];
  }

  /** Work that began on a merge request goes back to it, or it would carry that one's commits past its own approval. */
  private async targetOf(project: Project, { fromMr }: Workspace): Promise<string> {
    if (fromMr === null) return project.defaultBranch;
    const origin = await this.basics.mergeRequests.read(project, fromMr);
    if (origin.state === "merged") return origin.targetBranch;
    if (origin.state === "closed") throw new Problem((t) => t.merge.closed(fromMr));
    if (origin.fromFork) throw new Problem((t) => t.merge.onFork(fromMr));
    return origin.sourceBranch;
  }
}
