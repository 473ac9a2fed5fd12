import { fold, Problem } from "../model/index.ts";
import type { Command } from "./command.ts";
import { isSwitch, placeholder, usageOf } from "./usage-line.ts";
import type { Word } from "./words.ts";

// Smart punctuation turns two hyphens into a dash.
const flagWord = /^(?:--|[—–]{1,2}|－－)([a-z][\w-]*)(?:=(.*))?$/is;

/** Checks a command's words against what it declares. Throws a Problem that names the word and gives the usage. */
export function parseArguments(command: Command, words: Word[]): Record<string, unknown> {
  const { args = {}, flags = {} } = command;
  const usage = usageOf(command);
  const given: Record<string, unknown> = {};
  const positional: string[] = [];

  for (let index = 0; index < words.length; index++) {
    const { text, quoted } = words[index] as Word;
    const [, typed, value] = (!quoted && flagWord.exec(text)) || [];
    const name = typed && fold(typed);
    const schema = name && Object.hasOwn(flags, name) ? flags[name] : undefined;
    if (!name) positional.push(text);
    else if (!schema) throw new Problem((t) => t.command.unexpected(text, usage));
    else if (isSwitch(schema) && value === undefined) given[name] = true;
    else if ((given[name] = value ?? words[++index]?.text) === undefined)
      throw new Problem((t) => t.command.missing(placeholder(name, schema), usage));
  }

  const names = Object.keys(args);
  if (names.length === 0 && positional.length > 0)
    throw new Problem((t) => t.command.unexpected(positional.join(" "), usage));
  names.forEach((name, index) => {
    given[name] = index < names.length - 1 ? positional[index] : positional.slice(index).join(" ") || undefined;
  });

  const parsed = Object.entries({ ...args, ...flags }).map(([name, schema]) => {
    const result = schema.safeParse(given[name]);
    if (result.success) return [name, result.data];
    const what = placeholder(name, schema);
    if (given[name] === undefined) throw new Problem((t) => t.command.missing(what, usage));
    const issue = result.error.issues[0];
    const choices = issue?.code === "invalid_value" ? issue.values.map(String) : [];
    throw new Problem((t) => t.command.invalid(String(given[name]), what, choices, usage));
  });
  return Object.fromEntries(parsed);
}
