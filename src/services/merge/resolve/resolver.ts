import type { AddJob } from "../../../jobs/index.ts";
import { notice, Problem, type Project, shortSha, type Thread, type View } from "../../../model/index.ts";
import { tables, type Tx } from "../../../store/index.ts";
import type { Basics } from "../../basics.ts";
import type { Core } from "../../core.ts";
import type { Actor } from "../../members/gate.ts";
import { pusherOf } from "../../merge-requests/standing.ts";
import type { Place } from "../../threads/threads.ts";
import { listed } from "../card.ts";
import { contains, type ThreadWork } from "../thread-work.ts";
import { resolutionCard } from "./card.ts";
import {
  branchOf,
  findResolution,
  isResolver,
  type Resolution,
  resolutionsOf,
  saveResolution,
  workspaceOf,
} from "./resolution.ts";
import { type Sides, startResolver } from "./start.ts";

/** Sees a conflict through: an agent resolves it, people correct it, and one who may push accepts it. */
export class Resolver {
  private readonly showLater: AddJob<{ projectId: string; id: string }>;

  constructor(
    private readonly core: Core,
    private readonly basics: Basics,
    private readonly work: ThreadWork,
  ) {
    this.showLater = core.jobs.define("show-resolution", async ({ projectId, id }) => {
      const project = await basics.projects.get(projectId);
      await this.using(project, id, (resolution) => this.show(project, resolution));
    });
    basics.turns.hook({
      starting: async ({ thread, project }) => {
        if (isResolver(thread) && (await findResolution(core.store, project.id, thread.id))?.state !== "open")
          throw new Problem((t) => t.resolve.over);
      },
      ended: async (tx, { thread: { id }, thread, project }) => {
        if (isResolver(thread)) await this.showLater(tx, id, { projectId: project.id, id });
      },
    });
  }

  /** `id` is the same if the asking is repeated after a crash. */
  async start(place: Place, actor: Actor, id: string, subject: number | Thread): Promise<void> {
    const { project } = place;
    const sides = await (typeof subject === "number"
      ? this.mrSides(project, subject)
      : this.threadSides(project, subject));
    await this.checkMayPush(project, actor, sides);
    await this.inTurn(project, async () => {
      const earlier = await resolutionsOf(this.core.store, project.id, sides.of);
      if (earlier.some((resolution) => resolution.id === id)) return;
      const open = earlier.find(({ state }) => state === "open");
      if (open?.source.sha === sides.source.sha) throw new Problem((t) => t.resolve.underWay(open.id));
      if (open) await this.end(project, open, "aborted");
      await startResolver(this.core, this.basics, place, id, sides);
    });
  }

  /** Makes the merge commit and puts it on the source branch. `seenSha` is what the pressed card showed. */
  accept(project: Project, actor: Actor, id: string, seenSha?: string): Promise<Resolution> {
    return this.using(project, id, async (resolution) => {
      if (resolution.state === "accepted") return resolution;
      if (resolution.state === "aborted") throw new Problem((t) => t.resolve.over);
      await this.checkMayPush(project, actor, resolution);
      const thread = await this.core.store.get(tables.threads, { id });
      if (await this.basics.turns.current(thread)) throw new Problem((t) => t.merge.busy(thread.name));
      const from = await this.headOf(project, resolution);
      if (from !== (seenSha ?? resolution.shownSha)) {
        await this.show(project, resolution);
        throw new Problem((t) => t.resolve.changed);
      }

      const result =
        resolution.result?.from === from ? resolution.result : await this.commit(project, actor, resolution, from);
      await this.core.store.write((tx) => saveResolution(tx, { ...resolution, result }));
      await this.deliver(project, resolution, result.sha);
      return this.end(project, { ...resolution, result }, "accepted");
    });
  }

  abort(project: Project, actor: Actor, id: string): Promise<void> {
    return this.using(project, id, async (resolution) => {
      if (resolution.state !== "open") throw new Problem((t) => t.resolve.over);
      await this.end(project, resolution, "aborted");
      const turn = await this.basics.turns.current(await this.core.store.get(tables.threads, { id }));
      if (turn) await this.basics.turns.stop(project, turn.id, actor.person);
    });
  }

  private inTurn<Result>({ id }: Project, work: () => Promise<Result>): Promise<Result> {
    return this.core.cluster.exclusively(`resolutions ${id}`, work);
  }

  private using<Result>(project: Project, id: string, work: (resolution: Resolution) => Promise<Result>) {
    return this.inTurn(project, async () => {
      const resolution = await findResolution(this.core.store, project.id, id);
      if (!resolution) throw new Problem((t) => t.resolve.unknown(id));
      return work(resolution);
    });
  }

  private async mrSides(project: Project, iid: number): Promise<Sides> {
    const { state, fromFork, headSha, sourceBranch, targetBranch } = await this.basics.mergeRequests.read(project, iid);
    if (state !== "opened")
      throw new Problem((t) => (state === "merged" ? t.merge.alreadyMerged : t.merge.closed)(iid));
    if (fromFork) throw new Problem((t) => t.resolve.fork(iid));
    const mirror = this.basics.projects.mirror(project);
    await mirror.sync();
    await mirror.fetchMergeRequest(iid, [headSha]);
    const target = { branch: targetBranch, sha: (await mirror.tip(targetBranch)) ?? headSha };
    return { of: { kind: "mr", iid }, source: { branch: sourceBranch, sha: headSha }, target };
  }

  private async threadSides(project: Project, thread: Thread): Promise<Sides> {
    if (isResolver(thread)) throw new Problem((t) => t.resolve.underWay(thread.id));
    const { workspace, sha, targetBranch } = await this.work.of(project, thread);
    if (project.source.kind === "gitlab") {
      if (workspace.mr === null) throw new Problem((t) => t.resolve.needsMr);
      return this.mrSides(project, workspace.mr);
    }
    const target = { branch: targetBranch, sha: (await this.basics.projects.mirror(project).tip(targetBranch)) ?? sha };
    const of = { kind: "workspace", id: workspace.id, threadId: thread.id, name: thread.name } as const;
    return { of, source: { branch: workspace.branch, sha }, target };
  }

  private async checkMayPush(project: Project, actor: Actor, { of, source }: Sides): Promise<void> {
    if (of.kind !== "mr") return;
    const { host, repository } = this.basics.mergeRequests.hostOf(project);
    if (!(await host.allows(repository.id, await pusherOf(this.basics, actor), "push", source.branch)))
      throw new Problem((t) => t.resolve.mayNotPush(actor.person.name, source.branch));
  }

  private async headOf(project: Project, { id, startSha }: Resolution): Promise<string> {
    return (await this.basics.workspaces.get(project, workspaceOf(id))).headSha ?? startSha;
  }

  private async commit(project: Project, { person }: Actor, { id, source, target }: Resolution, from: string) {
    const { mirror, bundles } = this.basics.projects.mirrors.of(project);
    const leftover = await mirror.leftoverMarkers(from, source.sha, target.sha);
    if (leftover.length > 0) throw new Problem((t) => t.resolve.markers(listed(leftover)));
    const message = `Merge branch '${target.branch}' into ${source.branch}\n\nDeckhand-Run: ${id}`;
    const sha = await mirror.reparent(from, [source.sha, target.sha], { message, author: person.name });
    await bundles.keep(sha);
    return { from, sha, authorIds: [person.id, ...(await this.work.authorIds(project, branchOf(id)))] };
  }

  private async deliver(project: Project, { of, source }: Resolution, sha: string): Promise<void> {
    const moved = new Problem((t) => t.resolve.sourceMoved(source.branch));
    if (of.kind === "workspace") {
      if (!(await this.work.advance(project, { workspaceId: of.id, name: of.name }, source.sha, sha))) throw moved;
      return;
    }
    // Even an unforced push would bring back a branch that was deleted, or commits that were taken off it.
    const mirror = this.basics.projects.mirror(project);
    await mirror.sync();
    const tip = await mirror.tip(source.branch);
    if (tip === source.sha) await mirror.push(sha, source.branch);
    else if (!(await contains(mirror, tip, sha))) throw moved;
    await this.work.keepUp(project, source.branch, sha);
  }

  /** Each new state gets a card below the turn that made it, and the one before loses its buttons. */
  private async show(project: Project, resolution: Resolution): Promise<void> {
    if (resolution.state !== "open") return;
    const t = this.basics.projects.wording(project);
    const shownSha = await this.headOf(project, resolution);
    const view = await resolutionCard(this.basics.projects.mirror(project), resolution, shownSha, t);
    await this.core.store.write(async (tx) => {
      if (resolution.shownSha && resolution.shownSha !== shownSha)
        await this.post(tx, resolution, notice(t.resolve.superseded));
      await saveResolution(tx, { ...resolution, shownSha });
      await this.post(tx, { ...resolution, shownSha }, view);
    });
  }

  private async end(project: Project, open: Resolution, state: "accepted" | "aborted"): Promise<Resolution> {
    const t = this.basics.projects.wording(project);
    const resolution = { ...open, state };
    const { id, of, source, result, formerThreadId } = resolution;
    const command = `merge ${of.kind === "mr" ? `!${of.iid}` : `--thread ${of.threadId}`}`;
    const view: View =
      state === "accepted" && result
        ? {
            ...notice(t.resolve.accepted(shortSha(result.sha), source.branch), "success"),
            buttons: [{ label: t.turn.merge, command }],
          }
        : notice(t.resolve.aborted);
    await this.core.store.write(async (tx) => {
      await saveResolution(tx, resolution);
      await this.post(tx, resolution, view);
      const its = { projectId: project.id, threadId: id };
      await tx.update(tables.pointers, its, { threadId: formerThreadId ?? null });
      if (formerThreadId) await tx.update(tables.anchors, its, { threadId: formerThreadId });
      else await tx.remove(tables.anchors, its);
    });
    return resolution;
  }

  private post(tx: Tx, { id, projectId, cardAt, shownSha }: Resolution, view: View): Promise<void> {
    return this.core.outbox.post(tx, { key: `resolution:${id}:${shownSha}`, projectId, to: cardAt, view });
  }
}
