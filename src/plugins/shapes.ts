import { z } from "zod";
import { Problem, ranks } from "../model/index.ts";
import { eventTypes } from "./plugin.ts";

// Plugins are often plain JavaScript, so what they hand over is checked as any other input is.

const callable = z.custom((value) => typeof value === "function", "must be a function.");
const schema = z.custom((value) => value instanceof z.ZodType, 'must be a zod schema. Import z from "deckhand".');
const word = z.string().regex(/^[a-z][a-z\d-]{0,39}$/, "may hold only lower-case letters, digits and -.");
const words = z.record(z.string(), schema).optional();

const shapes = {
  plugin: z.object({ name: word, config: schema.optional(), setup: callable }, "must be { name, setup(bot) }."),
  command: z.object({
    name: z
      .string()
      .regex(
        /^[\p{Ll}\p{Lo}\d_-]{1,40}( [\p{Ll}\p{Lo}\d_-]{1,40})?$/u,
        "must be one or two lower-case words, with no slash.",
      ),
    role: z.enum(ranks),
    summary: z.union([z.string(), callable], "must be text."),
    args: words,
    flags: words,
    run: callable,
  }),
  tool: z.object({
    name: z.string().regex(/^[a-z][\w-]{0,47}$/i, "may hold only letters, digits, - and _, and 48 at most."),
    description: z.string(),
    input: z.custom((value) => value instanceof z.ZodObject, "must be a z.object()."),
    run: callable,
  }),
  backend: z.object({ name: word, label: z.string(), run: callable }),
  adapter: z.object({
    platform: z.string().regex(/^[a-z][a-z\d]{0,39}$/, "may hold only lower-case letters and digits."),
    ...Object.fromEntries(["listen", "identify", "render", "send", "edit", "rates"].map((name) => [name, callable])),
  }),
  automation: z.object({
    triggers: z.tuple([], "are not for plugins. Add them with /schedule add or the API.").optional(),
  }),
  listener: z.object({ type: z.enum(eventTypes), listener: callable }),
  middleware: callable,
};

/** Gives back the thing itself, with its methods, or throws a Problem that names the key at fault. */
export function checked<Thing>(kind: keyof typeof shapes, thing: Thing): Thing {
  const { error } = shapes[kind].safeParse(thing);
  if (!error) return thing;
  const flaws = error.issues.map(({ path, message }) => `${[kind, ...path.map(String)].join(".")}: ${message}`);
  throw new Problem((t) => t.plugin.malformed(flaws));
}
