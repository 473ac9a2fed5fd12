import { z } from "zod";
import { type Markdown, notice, Problem, type View } from "../model/index.ts";

/** What a command or a middleware answers with. */
export type Reply = View | Markdown | void;

const text = z.string().optional();
const listOf = (...keys: string[]) =>
  z.array(z.object(Object.fromEntries(keys.map((key) => [key, z.string()])))).optional();

const viewShape = z
  .object({
    title: text,
    tone: z.enum(["info", "working", "success", "warning", "error"]).optional(),
    body: text,
    footer: text,
    fields: listOf("label", "value"),
    folds: listOf("title", "body"),
    buttons: listOf("label", "command"),
    files: listOf("id", "name"),
  })
  .refine((view) => Object.keys(view).length > 0);

/** A plugin in plain JavaScript can return anything, and what cannot be rendered would never be delivered. */
export function viewOf(reply: Reply): View | undefined {
  const view = typeof reply === "string" ? notice(reply) : (reply ?? undefined);
  if (view && !viewShape.safeParse(view).success) throw new Problem((t) => t.plugin.badReply);
  return view;
}
