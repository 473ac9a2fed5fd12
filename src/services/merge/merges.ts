import {
  type Address,
  idFrom,
  type MergeRequest,
  notice,
  type Person,
  Problem,
  type Project,
  refOf,
  type Thread,
  type View,
} from "../../model/index.ts";
import { In, MoreThan, tables, type Tx } from "../../store/index.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";
import { fixTurnId } from "../fix/fix-turn.ts";
import type { Actor } from "../members/gate.ts";
import { resolveButton } from "../merge-requests/card.ts";
import { announce } from "./announce.ts";
import { listed, mergeCard, nameOf } from "./card.ts";
import { Follower } from "./follower.ts";
import { Policies } from "./policy.ts";
import { isResolver, resolutionsOf } from "./resolve/resolution.ts";
import { Resolver } from "./resolve/resolver.ts";
import { blockerOf, hasFailed, isHopeless, isLive, sameWork } from "./rules.ts";
import { describe, lifetimeMs, type MergeApproval, mergeKind, type MergeSubject, type Proposal } from "./subject.ts";
import { changesFor, conflictsWith, type Published, ThreadWork } from "./thread-work.ts";
import { Voters } from "./voters.ts";

export interface MergeAsk {
  /** The same if the asking is repeated after a crash. */
  requestId: string;
  project: Project;
  requester: Person;
  cardAt: Address;
}

/** What to reply, if no approval's card says it all. */
type Answer = View | string | undefined;

/** Turns a wish to merge into an approval for one commit. The follower takes it from there. */
export class Merges {
  readonly resolver: Resolver;
  readonly policies: Policies;
  private readonly voters: Voters;
  private readonly follower: Follower;
  private readonly work: ThreadWork;

  constructor(
    private readonly core: Core,
    private readonly basics: Basics,
  ) {
    this.policies = new Policies(core, basics.projects);
    this.voters = new Voters(core, basics, this.policies);
    this.follower = new Follower(core, basics, this.policies, this.voters);
    this.work = new ThreadWork(core, basics);
    this.resolver = new Resolver(core, basics, this.work);

    basics.approvals.define<MergeSubject>({
      name: mergeKind,
      expiresAfterMs: lifetimeMs,
      view: mergeCard,
      describe: (subject) => `merge ${describe(subject)}`,
      refresh: async ({ projectId, requesterId, needed, subject }) => ({
        voting: await this.voters.voting(await basics.projects.get(projectId), needed, requesterId, subject),
      }),
      refuse: async (approval, person) =>
        this.voters.refusal(await basics.projects.get(approval.projectId), approval, person),
      shown: async (tx, approval, tally, t) => {
        await announce(core, basics, tx, approval, tally, t);
        if (approval.subject.outcome?.kind === "merged") await this.wakeRivals(tx, approval);
      },
      settled: async (tx, approval) => (isLive(approval) ? this.follower.wake(tx, approval) : undefined),
    });

    basics.mergeRequests.onChange(async (tx, project, { mr }) => {
      for (const approval of await this.live(tx, project.id)) {
        const { from } = approval.subject;
        if (from.kind === "mr" && from.iid === mr) await this.follower.wake(tx, approval);
      }
    });
  }

  /** Shipping a resolver's thread accepts its resolution, and is then about the MR or thread that was in conflict. A fix's thread stands for its MR. */
  async workOf(project: Project, actor: Actor, thread: Thread): Promise<Thread | number> {
    if (await this.basics.turns.find(project, fixTurnId(thread.id))) {
      const { fromMr } = await this.basics.workspaces.get(project, thread.workspaceId);
      if (fromMr === null) return thread;
      const own = await this.core.store.find(tables.workspaces, { projectId: project.id, mr: fromMr });
      return own ? this.core.store.get(tables.threads, { workspaceId: own.id }) : fromMr;
    }
    if (!isResolver(thread)) return thread;
    const { of, result } = await this.resolver.accept(project, actor, thread.id);
    if (of.kind === "workspace") return this.core.store.get(tables.threads, { id: of.threadId });
    return (await this.basics.mergeRequests.read(project, of.iid, result?.sha)).iid;
  }

  async askForMr(ask: MergeAsk, iid: number): Promise<Answer> {
    return this.askAbout(ask, await this.basics.mergeRequests.read(ask.project, iid));
  }

  /** The same for a thread's work: through a merge request on GitLab, else straight into the default branch. */
  async askForThread(ask: MergeAsk, thread: Thread): Promise<Answer> {
    const { project, requester } = ask;
    if (project.source.kind === "gitlab")
      return this.askAbout(ask, (await this.publish(project, thread, requester)).mr, thread);

    const { workspace, ...work } = await this.work.of(project, thread);
    const from = { kind: "workspace", id: workspace.id, threadId: thread.id } as const;
    const mirror = this.basics.projects.mirror(project);
    const fits = await mirror.tip(work.targetBranch);
    const conflicts = await conflictsWith(mirror, fits, work.sha);
    if (conflicts.length > 0) {
      const t = this.basics.projects.wording(project);
      return { ...notice(t.merge.conflict(listed(conflicts)), "warning"), buttons: [resolveButton(from, t)] };
    }
    const authorIds = await this.authorIds(project, from, workspace.branch);
    return this.ask(ask, { ...work, from, title: thread.name, authorIds, fits, despitePipeline: false }, thread);
  }

  publish(project: Project, thread: Thread, asker: Person, title?: string): Promise<Published> {
    return this.work.publish(project, thread, asker, title);
  }

  private async askAbout(ask: MergeAsk, mr: MergeRequest, thread?: Thread): Promise<Answer> {
    const { project } = ask;
    if (mr.blocker !== "conflict" || mr.fromFork) return this.ask(ask, await this.proposalOf(project, mr), thread);
    // No hook says that the target branch has moved.
    await this.core.store.write((tx) => this.basics.mrCards.refresh(tx, project.id, mr.iid));
    const t = this.basics.projects.wording(project);
    return {
      ...notice(t.merge.cannot(mr.iid, t.merge.blocker("conflict")), "warning"),
      buttons: [resolveButton(mr, t)],
    };
  }

  /** Whoever resolved its conflicts wrote part of it too. */
  private async authorIds(project: Project, from: Proposal["from"], branch: string): Promise<string[]> {
    const resolutions = await resolutionsOf(this.core.store, project.id, from);
    return [
      ...(await this.work.authorIds(project, branch)),
      ...resolutions.flatMap(({ result }) => result?.authorIds ?? []),
    ];
  }

  /** Throws if it is not worth anyone's approval. */
  private async proposalOf(project: Project, mr: MergeRequest): Promise<Proposal> {
    const { iid, url, title, headSha: sha, targetBranch, pipeline, diff } = mr;
    if (mr.state === "merged") throw new Problem((t) => t.merge.alreadyMerged(iid));
    if (mr.state === "closed") throw new Problem((t) => t.merge.closed(iid));
    const despitePipeline = hasFailed(pipeline) && Boolean(this.policies.of(project, targetBranch).allowFailedPipeline);
    const blocker = blockerOf({ despitePipeline }, mr);
    if (blocker && isHopeless(blocker)) throw new Problem((t) => t.merge.cannot(iid, t.merge.blocker(blocker)));

    const mirror = this.basics.projects.mirror(project);
    await mirror.fetchMergeRequest(iid, diff ? [sha, diff.baseSha] : [sha]);
    const changes = await (diff ? mirror.changes(diff.baseSha, sha) : changesFor(mirror, targetBranch, sha));
    const author = await this.basics.people.known(refOf("gitlab", mr.author));
    const from = { kind: "mr", iid, url, fromFork: mr.fromFork } as const;
    const authorIds = [author.id, ...(await this.authorIds(project, from, mr.sourceBranch))];
    return { from, title, sha, targetBranch, changes, authorIds, pipeline, blocker, despitePipeline };
  }

  private async ask(ask: MergeAsk, proposal: Proposal, thread?: Thread): Promise<string | undefined> {
    const { project, requester, cardAt } = ask;
    const { approvals, projects } = this.basics;
    const id = idFrom(mergeKind, ask.requestId);
    const needed = this.policies.of(project, proposal.targetBranch).approvals;
    const voting = await this.voters.voting(project, needed, requester.id, proposal);
    const subject: MergeSubject = { ...proposal, requester: requester.name, thread: thread?.name, voting };
    const request = { id, kind: mergeKind, projectId: project.id, runId: null, requesterId: requester.id, cardAt };

    const standing = await this.core.store.write(async (tx) => {
      const earlier = (await this.live(tx, project.id)).filter((other) => sameWork(other.subject, proposal));
      const twin = earlier.find(
        (other) => other.subject.sha === proposal.sha && other.subject.targetBranch === proposal.targetBranch,
      );
      const approval = twin ?? (await approvals.request(tx, { ...request, needed, subject }));
      // The check ends the cards of older commits, and catches a push made since the proposal was read.
      for (const live of new Set([...earlier, approval])) await this.follower.wake(tx, live);
      return approval;
    });
    if (standing.id === id) return undefined;
    const t = projects.wording(project);
    const name = nameOf(proposal, t);
    return standing.status === "pending" ? t.merge.alreadyAsked(name, standing.id) : t.merge.alreadyApproved(name);
  }

  /** A merge may have put the others that wait for its branch in conflict. */
  private async wakeRivals(tx: Tx, { projectId, subject }: MergeApproval): Promise<void> {
    for (const rival of await this.live(tx, projectId))
      if (rival.subject.targetBranch === subject.targetBranch) await this.follower.wake(tx, rival);
  }

  private async live(tx: Tx, projectId: string): Promise<MergeApproval[]> {
    const recent = await tx.all(tables.approvals, {
      projectId,
      kind: mergeKind,
      status: In(["pending", "approved"]),
      createdAt: MoreThan(Date.now() - lifetimeMs),
    });
    return (recent as MergeApproval[]).filter(isLive);
  }
}
