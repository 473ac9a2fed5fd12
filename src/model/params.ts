import * as z from "zod";
import type { Param, Params, Value } from "./automation.ts";
import { Problem } from "./problem.ts";
import { fold } from "./text.ts";

const longestValue = 100_000;
const placeholder = /\{\{\s*([a-z]\w*)\s*\}\}/gi;
const keyword = (text: string) => fold(text).trim();

/** Gives each parameter its type and its default, or throws a Problem that names the one at fault. Text stays as it is. */
export function checkParams(
  declared: Record<string, Param>,
  given: Record<string, unknown>,
  { partial = false } = {},
): Params {
  const names = Object.keys(declared);
  const typed = new Map<string, unknown>();
  for (const [key, value] of Object.entries(given)) {
    const name = names.find((known) => known === key) ?? names.find((known) => keyword(known) === keyword(key));
    if (!name) throw new Problem((t) => t.automation.param.unknown(key, names), "PARAM_INVALID");
    if (value !== null && value !== "") typed.set(name, value);
  }

  const params: Params = {};
  for (const [name, param] of Object.entries(declared)) {
    const raw = typed.get(name) ?? param.default;
    if (raw === undefined) {
      if (param.required && !partial) throw new Problem((t) => t.automation.param.missing(name), "PARAM_INVALID");
      continue;
    }
    const value = read(param, raw);
    if (value === undefined)
      throw new Problem(
        (t) => t.automation.param.invalid(name, param.type, param.choices ?? [], longestValue),
        "PARAM_INVALID",
      );
    params[name] = value;
  }
  return params;
}

function read({ type, choices = [] }: Param, raw: unknown): Value | undefined {
  if (typeof raw === "object") return undefined;
  const text = String(raw);
  switch (type) {
    case "string":
      return text.length <= longestValue && !text.includes("\0") ? text : undefined;
    case "number":
      return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?$/.test(keyword(text)) ? Number(keyword(text)) : undefined;
    case "boolean":
      return z.stringbool().safeParse(keyword(text)).data;
    case "choice":
      return choices.find((choice) => choice === text) ?? choices.find((choice) => keyword(choice) === keyword(text));
  }
}

export function placeholdersIn(template: string): string[] {
  return [...new Set(Array.from(template.matchAll(placeholder), ([, name = ""]) => name))];
}

/** One pass, so a value that looks like a placeholder stays as it is. */
export function fillPrompt(template: string, params: Params): string {
  return template.replace(placeholder, (_, name: string) => String(Object.hasOwn(params, name) ? params[name] : ""));
}

/** The values go into variables and each placeholder becomes a reference to one, so no value is ever read as code. */
export function fillCommand(template: string, params: Params): string {
  let quote = "";
  const tokens = new RegExp(String.raw`${placeholder.source}|\\["\\]|^[ \t]*#.*$|\\?'|"`, "gim");
  const command = template.replace(tokens, (token, name?: string) => {
    const reference = `\${DECKHAND_${name}}`;
    if (name) return quote === '"' ? reference : `${quote}"${reference}"${quote}`;
    // A backslash means nothing between single quotes.
    const mark = quote === "'" && token === "\\'" ? "'" : token;
    if (mark === quote) quote = "";
    else if (!quote && (mark === "'" || mark === '"')) quote = mark;
    return token;
  });
  const exports = Object.entries(params).map(
    ([name, value]) => `export DECKHAND_${name}='${String(value).replaceAll("'", `'\\''`)}'\n`,
  );
  return exports.join("") + command;
}
