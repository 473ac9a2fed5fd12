import type { Address, Project, Review, View } from "../../model/index.ts";
import type { Tx } from "../../store/index.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";
import type { Discussions } from "./discussions.ts";
import { answerView, cardView, type Stage, summaryView } from "./views.ts";

/** Puts a review in the outbox: its summary note, its card and the answer to whoever asked. */
export class Publisher {
  constructor(
    private readonly core: Core,
    private readonly basics: Basics,
    private readonly discussions: Discussions,
  ) {}

  async show(tx: Tx, project: Project, review: Review, stage: Stage): Promise<void> {
    const t = this.basics.projects.wording(project);
    const { id, subject, askedAt } = review;
    if (subject.kind === "mr" && review.mr !== null) {
      const { mr } = subject;
      if (typeof stage !== "string")
        await this.post(
          tx,
          project,
          this.summaryKey(project, review),
          this.discussions.addressOf(project, review),
          summaryView(review, stage, t),
        );
      await this.basics.mrCards.showReview(tx, project, mr, cardView(review, stage, t));
    }
    if (askedAt) await this.post(tx, project, `review:${id}`, askedAt, answerView(review, stage, t));
  }

  /** Resolves when the summary note is on the merge request, or has been given up. */
  summaryDelivered(project: Project, review: Review): Promise<boolean> {
    return this.core.outbox.delivered(this.summaryKey(project, review));
  }

  private post(tx: Tx, project: Project, key: string, to: Address, view: View): Promise<void> {
    return this.core.outbox.post(tx, { key, projectId: project.id, to, view });
  }

  /** The same in every process, so that a CI job edits the note of the job before it. */
  private summaryKey(project: Project, { mr }: Review): string {
    return `summary:${this.basics.mergeRequests.hostOf(project).repository.id}:${mr}`;
  }
}
