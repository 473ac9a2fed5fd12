import { closest } from "fastest-levenshtein";
import { fold, Problem } from "../model/index.ts";
import type { Command } from "./command.ts";
import { summaryOf, usageOf } from "./usage-line.ts";
import { splitWords, type Word } from "./words.ts";

export type Recognised = { command: Command; words: Word[]; line: string } | { mistake: Problem };

/** No command is longer, and the limit keeps a pasted log from being split into words. */
const longestLine = 4000;

/** Tells a command from a turn. Without its slash, a command counts only before nothing, `!N` or a known subcommand. */
export function recognise(text: string, commands: Command[]): Recognised | undefined {
  const head = /^[\s\u200B]*([/／]?)([\p{L}\p{N}_-]{1,40})(?=[\s\u200B!！]|$)/u.exec(text);
  if (!head) return undefined;
  const slashed = head[1] !== "";
  const name = fold(head[2] ?? "");
  const rest = text.slice(head[0].length);
  if (slashed && name === "deckhand") return recognise(`/${rest.trim().replace(/^[/／]/, "") || "help"}`, commands);

  const family = commands.filter((command) => command.name.split(" ")[0] === name);
  if (family.length === 0 && name === "帮助") return recognise(`${head[1]}help${rest}`, commands);
  if (family.length === 0) return slashed ? { mistake: unknown(name, rest, commands) } : undefined;
  const prose = family.find((command) => command.prose);
  if (prose)
    return slashed
      ? { command: prose, words: rest.trim() ? [{ text: rest.trim(), quoted: true }] : [], line: rest.trim() }
      : undefined;
  if (text.length > longestLine)
    return slashed ? { mistake: new Problem((t) => t.command.tooLong(longestLine)) } : undefined;

  const words = splitWords(rest);
  const next = fold(words[0]?.text ?? "");
  const subcommand = family.find((command) => command.name === `${name} ${next}`);
  if (subcommand) return { command: subcommand, words: words.slice(1), line: rest.trim() };
  if (!slashed && next !== "" && !/^!\d+$/.test(next)) return undefined;

  const command = family.find((candidate) => candidate.name === name);
  if (command) return { command, words, line: rest.trim() };
  if (next !== "") return { mistake: nearest(`${name} ${next}`, family) };
  return {
    mistake: new Problem((t) =>
      t.command.pickOne(family.map((one) => ({ usage: usageOf(one), summary: summaryOf(one, t) }))),
    ),
  };
}

function unknown(name: string, rest: string, commands: Command[]): Problem {
  const shown = commands.filter((command) => !command.hidden);
  const meant = closest(
    name,
    shown.map((command) => command.name.split(" ")[0] ?? ""),
  );
  const family = shown.filter((command) => command.name.split(" ")[0] === meant);
  return nearest(family.length > 1 ? `${name} ${fold(/\S{0,40}/.exec(rest.trim())?.[0] ?? "")}`.trim() : name, family);
}

function nearest(typed: string, candidates: Command[]): Problem {
  const name = closest(
    typed,
    candidates.map((command) => command.name),
  );
  const meant = candidates.find((command) => command.name === name) as Command;
  return new Problem((t) => t.command.unknown(typed, usageOf(meant), summaryOf(meant, t)));
}
