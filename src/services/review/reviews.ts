import {
  type Address,
  type MergeRequest,
  type MergeRequestEvent,
  newId,
  type OpenFinding,
  type Person,
  type Report,
  Problem,
  type Project,
  type Review,
  type ReviewSubject,
  type Run,
  shortSha,
  type Thread,
  unfinished,
} from "../../model/index.ts";
import { tables } from "../../store/index.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";
import { isMember, isServed } from "../merge-requests/standing.ts";
import { Discussions } from "./discussions.ts";
import { isOpen } from "./earlier.ts";
import { outlasting } from "./outage.ts";
import { Publisher } from "./publisher.ts";
import { rank } from "./rank.ts";
import { type ReviewRequest, Runner } from "./runner.ts";

/** A person's request for a review. Asking again under the same id does nothing. */
export interface Asking {
  id: string;
  person: Person;
  askedAt?: Address;
}

/** Two commits, and what to call the change between them. */
export interface CommitRange {
  baseSha: string;
  headSha: string;
  name?: string;
}

/** These change neither the code nor whether it should be reviewed. */
const noise: MergeRequestEvent["change"][] = ["updated", "pipeline"];

/** Decides what is reviewed, and when. A merge request has at most one review under way, of its latest commit. */
export class Reviews {
  private readonly discussions: Discussions;
  private readonly publisher: Publisher;
  private readonly runner: Runner;

  constructor(
    private readonly core: Core,
    private readonly basics: Basics,
  ) {
    this.discussions = new Discussions(core, basics);
    this.publisher = new Publisher(core, basics, this.discussions);
    this.runner = new Runner(core, basics, this.publisher, this.discussions);

    const consider = core.jobs.define<{ projectId: string; iid: number }>(
      "consider-review",
      async (payload, { signal }) => {
        const project = await basics.projects.get(payload.projectId);
        await outlasting(
          () => this.withMr(project, payload.iid, (mr, latest) => this.consider(project, mr, latest)),
          signal,
        );
      },
    );
    basics.mergeRequests.onChange(async (tx, { id: projectId }, { mr: iid, change }) => {
      if (!noise.includes(change)) await consider(tx, `${projectId}:${iid}`, { projectId, iid });
    });
  }

  /** Reviews a merge request, a draft or a stranger's too. False if its head is being reviewed already. */
  ofMergeRequest(project: Project, iid: number, asking: Asking): Promise<boolean> {
    return this.withMr(project, iid, async (mr, latest) => {
      if (await this.begun(asking)) return true;
      if (mr.state !== "opened") throw new Problem((t) => t.review.notOpen(iid));
      if (latest?.subject.diff.headSha === mr.headSha && unfinished.includes(latest.run.status)) return false;
      await this.replace(project, latest, { ...asking, subject: subjectOf(mr) });
      return true;
    });
  }

  /** Reviews what a thread has changed, for the chat alone. */
  async ofThread(project: Project, thread: Thread, asking: Asking): Promise<void> {
    const { baseSha, headSha } = await this.basics.workspaces.get(project, thread.workspaceId);
    if (!headSha || headSha === baseSha) throw new Problem((t) => t.review.noChanges(thread.name));
    if (await this.begun(asking)) return;
    const diff = { baseSha: baseSha ?? undefined, headSha };
    await this.replace(project, undefined, { ...asking, subject: { kind: "thread", name: thread.name, diff } });
  }

  /**
   * Runs one whole review, of a merge request or of two commits in the mirror, and resolves when it has ended.
   * Only a merge request's can be posted. A review that failed says so in the report's `failures`.
   */
  async report(project: Project, target: number | CommitRange, { post = false } = {}): Promise<Report> {
    const id = newId();
    const ended = this.runner.ended(id);
    if (typeof target === "number") {
      await this.withMr(project, target, (mr, latest) =>
        this.replace(project, post ? latest : undefined, { id, subject: subjectOf(mr), post }),
      );
    } else {
      const { baseSha, headSha, name = `${baseSha}..${headSha}` } = target;
      await this.replace(project, undefined, { id, subject: { kind: "thread", name, diff: { baseSha, headSha } } });
    }
    await ended;

    const review = await this.core.store.get(tables.reviews, { id });
    const { status, error } = await this.core.store.get(tables.runs, { id });
    if (status === "cancelled" || !review.report)
      throw new Problem((t) => error ?? t.review.cancelled(shortSha(review.subject.diff.headSha)));
    if (review.mr !== null && !(await this.publisher.summaryDelivered(project, review)))
      throw new Problem((t) => t.review.notPosted);
    return review.report;
  }

  /** The findings on a merge request that nobody has fixed or dismissed, the most severe first. */
  async openFindings(project: Project, iid: number): Promise<OpenFinding[]> {
    const last = await this.discussions.lastPublished(project.id, iid);
    return last ? rank((await this.discussions.recall(project, last)).filter(isOpen)) : [];
  }

  /** Says whether this run was a review under way. */
  async stop(project: Project, id: string, person: Person): Promise<boolean> {
    const review = await this.core.store.find(tables.reviews, { id, projectId: project.id });
    if (!review) return false;
    return this.core.store.write((tx) => this.runner.cancel(tx, project, review, person));
  }

  private async consider(project: Project, mr: MergeRequest, latest?: Latest): Promise<void> {
    const open = mr.state === "opened";
    const overtaken = latest?.run.status === "cancelled" && latest.run.error === null;
    if (open && latest?.subject.diff.headSha === mr.headSha && !overtaken) return;
    const wanted = open && !mr.draft && (await this.reviewsUnasked(project, mr));
    await this.replace(project, latest, wanted ? { id: newId(), subject: subjectOf(mr), automatic: true } : undefined);
  }

  private async reviewsUnasked(project: Project, mr: MergeRequest): Promise<boolean> {
    const { core, basics } = this;
    if (!basics.projects.optionsOf(project)["review.auto"]) return false;
    return (await isServed(core, basics, project)) && isMember(basics, project, mr.author);
  }

  private async replace(project: Project, old?: Review, next?: ReviewRequest): Promise<void> {
    await this.core.store.write(async (tx) => {
      if (old) await this.runner.cancel(tx, project, old);
      if (next) await this.runner.start(tx, project, next);
    });
  }

  /** Reading a merge request and acting on it take turns, so an older reading never cancels a newer one's review. */
  private withMr<T>(project: Project, iid: number, act: (mr: MergeRequest, latest?: Latest) => Promise<T>): Promise<T> {
    const { store, cluster } = this.core;
    return cluster.exclusively(`review ${project.id} ${iid}`, async () => {
      const mr = await this.basics.mergeRequests.read(project, iid);
      const review = await store.find(tables.reviews, { projectId: project.id, mr: iid }, { seq: "DESC" });
      return act(mr, review && { ...review, run: await store.get(tables.runs, { id: review.id }) });
    });
  }

  private async begun({ id }: Asking): Promise<boolean> {
    return (await this.core.store.find(tables.reviews, { id })) !== undefined;
  }
}

type Latest = Review & { run: Run };

function subjectOf(mr: MergeRequest): ReviewSubject {
  if (!mr.diff) throw new Problem((t) => t.review.noDiffYet(mr.iid));
  return { kind: "mr", mr, diff: mr.diff };
}
