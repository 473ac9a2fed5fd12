import {
  bullets,
  clip,
  dayMs,
  literal,
  paragraphs,
  type Person,
  Problem,
  type Project,
  type Question,
} from "../../model/index.ts";
import { tables } from "../../store/index.ts";
import type { ApprovalKind, Approvals } from "../approvals/approvals.ts";
import type { Core } from "../core.ts";

export interface QuestionSubject extends Question {
  answer?: { text: string; by: string };
}

const choicesAsButtons = 10;

/** An agent's question. It is stored and waited for as an approval is, but settled by `/answer`. */
export const agentQuestion: ApprovalKind<QuestionSubject> = {
  name: "question",
  expiresAfterMs: dayMs,
  byVote: false,
  view({ id, status, subject: { text, choices, answer } }, _, t) {
    const title = t.work.question.title;
    if (status !== "pending") {
      const outcome = answer ? t.work.question.answered(answer.by, answer.text) : t.work.question.unanswered;
      return { title, tone: answer ? "success" : "info", body: paragraphs(text, outcome) };
    }
    return {
      title,
      tone: "warning",
      body: paragraphs(text, bullets(choices.map(literal)), t.work.question.howToAnswer(id)),
      buttons: choices
        .slice(0, choicesAsButtons)
        .map((choice, index) => ({ label: clip(choice, 40), command: `answer ${id} --choice ${index + 1}` })),
    };
  },
};

/** `given` is the person's own words, or the number of a choice, counted from 1. */
export async function answerQuestion(
  { store }: Core,
  approvals: Approvals,
  project: Project,
  id: string,
  person: Person,
  given: string | number | undefined,
): Promise<void> {
  await store.write(async (tx) => {
    const open = await tx.find(tables.approvals, {
      id,
      projectId: project.id,
      kind: agentQuestion.name,
      status: "pending",
    });
    if (!open) throw new Problem((t) => t.work.question.notOpen);
    const text = typeof given === "number" ? (open.subject as QuestionSubject).choices[given - 1] : given;
    if (!text) throw new Problem((t) => t.work.question.noAnswer);
    await approvals.amend<QuestionSubject>(tx, id, { answer: { text, by: person.name } });
    await approvals.close(tx, id, "approved");
  });
}
