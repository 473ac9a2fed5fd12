import { z } from "zod";
import { fold, type MrReference, Problem } from "../model/index.ts";
import type { Word } from "./words.ts";

/** One of some keywords, in any case or width. */
export function oneOf<const Choice extends string>(choices: readonly Choice[]) {
  const spelled = (typed: string) => choices.find((choice) => fold(choice) === fold(typed)) ?? typed;
  return z.string().transform(spelled).pipe(z.enum(choices));
}

/** The id of a run, thread or approval, as copied from a card. */
export const idArgument = z
  .string()
  .transform(fold)
  .pipe(z.string().regex(/^[0-9a-z]{12}$/));

const mrNumber = /^!? ?([1-9]\d{0,8})\p{P}*$/u;
// Chat clients pass a link on as "label (URL)", and people copy one from any of the MR's tabs.
const mrUrl = /(?:^|[\s(<])(https?:\/\/[^\s()<>]+?)(?:\/-)?\/merge_requests\/([1-9]\d{0,8})(?!\w)\S*$/i;

/** A merge request as people name one. `services.mergeRequests.iidOf` refuses one of another repository. */
export const mrArgument = z
  .string()
  .transform((typed, context): MrReference => {
    const text = typed.normalize("NFKC").trim();
    const [, repositoryUrl, inUrl] = mrUrl.exec(text) ?? [];
    const iid = inUrl ?? mrNumber.exec(text)?.[1];
    if (!iid) context.addIssue("Not a merge request");
    return { iid: Number(iid), repositoryUrl };
  })
  .describe("!N");

/** `key=value` words, for an automation's parameters. */
export function paramsIn(words: Word[]): Record<string, string> {
  return Object.fromEntries(
    words.map(({ text }) => {
      const [, key, value = ""] = /^([^=＝]+)[=＝](.*)$/s.exec(text) ?? [];
      if (!key) throw new Problem((t) => t.automation.param.notAPair(text));
      return [key, value];
    }),
  );
}
