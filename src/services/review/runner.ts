import { EventEmitter, once, setMaxListeners } from "node:events";
import type { AddJob, JobTry } from "../../jobs/index.ts";
import {
  explain,
  type Markdown,
  messageOf,
  type Person,
  Problem,
  type Project,
  type Report,
  type Review,
  type Run,
  unfinished,
} from "../../model/index.ts";
import { In, tables, type Tx } from "../../store/index.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";
import type { Discussions } from "./discussions.ts";
import { openIn } from "./earlier.ts";
import { Pipeline } from "./pipeline.ts";
import type { Publisher } from "./publisher.ts";

export type ReviewRequest = Pick<Review, "id" | "subject"> &
  Partial<Pick<Review, "askedAt" | "automatic">> & { person?: Person; post?: boolean };

const maxAttempts = 5;

/** Sees each review through to its end, as a job that outlives a crash. A cancelled review writes nothing more. */
export class Runner {
  private readonly underWay = new Map<string, AbortController>();
  private readonly endings = new EventEmitter();
  private readonly addJob: AddJob<{ id: string; projectId: string }>;
  private readonly cancellations;
  private readonly endingsElsewhere;

  constructor(
    private readonly core: Core,
    private readonly basics: Basics,
    private readonly publisher: Publisher,
    private readonly discussions: Discussions,
  ) {
    this.addJob = core.jobs.define("review", ({ id }, attempt) => this.run(id, attempt));
    this.cancellations = core.cluster.topic<string>("review cancelled", (id) => this.underWay.get(id)?.abort());
    this.endingsElsewhere = core.cluster.topic<string>("review ended", (id) => this.endings.emit(id));
  }

  async start(tx: Tx, project: Project, request: ReviewRequest): Promise<void> {
    const { id, subject, askedAt = null, automatic = false, person, post = true } = request;
    const own = { id, projectId: project.id };
    const mr = subject.kind === "mr" ? subject.mr.iid : null;
    const review = {
      ...own,
      mr: post ? mr : null,
      subject: this.core.secrets.scrubAll(subject),
      askedAt,
      automatic,
      attempts: 0,
      report: null,
    };
    const run = { ...own, personId: person?.id ?? null, error: null, createdAt: Date.now(), finishedAt: null };
    // Its groups share one checkout, of the commit under review even if the branch moves on.
    const files = { ...own, branch: `deckhand/${id}`, baseSha: subject.diff.headSha, headSha: null };
    tx.insert(tables.reviews, review);
    tx.insert(tables.runs, { ...run, kind: "review", status: "running" });
    tx.insert(tables.workspaces, { ...files, fromMr: mr, mr: null, setUp: false });
    await this.publisher.show(tx, project, review, "running");
    await this.addJob(tx, id, own);
  }

  /** Says whether it was still unfinished. With a person, it was stopped, and does not begin again by itself. */
  async cancel(tx: Tx, project: Project, review: Review, by?: Person): Promise<boolean> {
    if (!(await end(tx, review, { status: "cancelled", error: by ? `Stopped by ${by.name}` : null }))) return false;
    await this.publisher.show(tx, project, review, by ? "stopped" : "cancelled");
    tx.announce(this.cancellations, review.id);
    return true;
  }

  /** Resolves when a review that has yet to start has ended. */
  async ended(id: string): Promise<void> {
    await once(this.endings, id);
  }

  private async run(id: string, attempt: JobTry): Promise<void> {
    const { store, secrets } = this.core;
    const { projects, workspaces } = this.basics;
    const review = await store.get(tables.reviews, { id });
    const project = await projects.get(review.projectId);

    const cancelled = new AbortController();
    const signal = AbortSignal.any([attempt.signal, cancelled.signal]);
    setMaxListeners(0, signal);
    this.underWay.set(id, cancelled);
    try {
      await this.complete(project, review, signal);
    } catch (error) {
      // A run left unfinished would keep anyone from asking for this commit's review again.
      if (attempt.last && !signal.aborted)
        await store.write((tx) => end(tx, review, { status: "failed", error: secrets.scrub(messageOf(error)) }));
      else if (!cancelled.signal.aborted) throw error;
    } finally {
      this.underWay.delete(id);
    }
    await workspaces
      .checkout(project, await workspaces.get(project, id))
      .remove()
      .finally(() => {
        this.endings.emit(id);
        return this.endingsElsewhere.tell(id);
      });
  }

  private async complete(project: Project, review: Review, signal: AbortSignal): Promise<void> {
    const { id, attempts } = review;
    if (!(await this.whileRunning(id, (tx) => tx.update(tables.reviews, { id }, { attempts: attempts + 1 })))) return;

    const drafted = review.report ?? (await this.draft(project, review, signal));
    if (drafted.findings.some(({ position }) => position)) {
      await this.discussions.drafted(project, review, drafted, signal);
      if (!(await this.whileRunning(id, (tx) => this.discussions.publish(tx, project, review)))) return;
    }
    const report = await this.discussions.confirm(project, review, drafted, signal);
    const error = report.failures.join("\n") || null;
    await this.core.store.write(async (tx) => {
      if (!(await end(tx, review, { status: error ? "failed" : "completed", error }))) return;
      await tx.update(tables.reviews, { id }, { report });
      await this.publisher.show(tx, project, review, report);
    });
  }

  /** Makes the report, and sends its drafts on their way. */
  private async draft(project: Project, review: Review, signal: AbortSignal): Promise<Report> {
    const { id } = review;
    let report: Report;
    try {
      if (review.attempts >= maxAttempts) throw new Problem((t) => t.review.crashed(maxAttempts));
      report = await new Pipeline(this.core, this.basics, this.discussions, project, review, signal).run();
    } catch (error) {
      signal.throwIfAborted();
      this.core.log.warn({ run: id, cause: messageOf(error) }, "A review failed");
      const last = await this.discussions.lastPublished(project.id, review.mr, signal);
      report = failure(explain(error, this.basics.projects.wording(project)), last?.report);
    }

    const clean = this.core.secrets.scrubAll(report);
    await this.whileRunning(id, async (tx) => {
      await tx.update(tables.reviews, { id }, { report: clean });
      await this.discussions.draft(tx, project, review, clean);
    });
    return clean;
  }

  private whileRunning(id: string, work: (tx: Tx) => Promise<unknown>): Promise<boolean> {
    return this.core.store.write(async (tx) => {
      if (!(await tx.find(tables.runs, { id, status: In(unfinished) }))) return false;
      await work(tx);
      return true;
    });
  }
}

/** Says whether the run was still unfinished. */
async function end(tx: Tx, { id }: Review, ending: Partial<Run>): Promise<boolean> {
  return (await tx.update(tables.runs, { id, status: In(unfinished) }, { ...ending, finishedAt: Date.now() })) > 0;
}

/** It takes the last summary's place, so it keeps the findings that were open there. */
function failure(cause: Markdown, last?: Report): Report {
  const earlier = last ? openIn(last).map((finding) => ({ ...finding, status: "open" as const })) : [];
  const nothing = { findings: [], filesRead: 0, filesUnchanged: 0, unread: [], checks: [], notices: [] };
  return { ...nothing, summary: "", verdict: "comment", earlier, failures: [cause], brokeOff: true };
}
