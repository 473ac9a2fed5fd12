import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { builtInCommands } from "../../commands/index.ts";
import { parseArguments } from "../../src/dispatcher/arguments.ts";
import { defineCommand, oneOf } from "../../src/dispatcher/index.ts";
import { recognise } from "../../src/dispatcher/recognise.ts";
import { splitWords } from "../../src/dispatcher/words.ts";

const seeded = { seed: 20270104, numRuns: 300 };
const texts = (line) => splitWords(line).map(({ text }) => text);

test.each([
  ["/project show", "project show"],
  ["／Project　ＳＨＯＷ", "project show"],
  ["project show", "project show"],
  ["/deckhand project list", "project list"],
  ["/deckhand", "help"],
  ["帮助", "help"],
  ["stop", "stop"],
  ["merge !7", "merge"],
  ["merge！７", "merge"],
  ["merge these two functions", undefined],
  ["mr looks wrong", undefined],
  ["help me with this", undefined],
  ["/etc/hosts is missing", undefined],
])("%j is the command %s", (line, name) => {
  expect(recognise(line, builtInCommands)?.command.name).toBe(name);
});

test.each([
  ["/projcet bind x", "/project bind"],
  ["/thread nwe", "/thread new"],
  ["/member", "/member add WHO ROLE"],
  [`/help ${"x".repeat(5000)}`, "4000"],
])("%.20j is a mistake, which names %j", (line, hint) => {
  expect(recognise(line, builtInCommands).mistake.message).toContain(hint);
});

test.each([
  ["triage service=“billing api”", ["triage", "service=billing api"]],
  ["「登录 修复」 ‘a b’", ["登录 修复", "a b"]],
  ["don't won't", ["don't", "won't"]],
  ['"unclosed quote', ['"unclosed', "quote"]],
  ["\uFEFFa\u00A0b\r\nc", ["a", "b", "c"]],
])("%j splits as people mean it (C03)", (line, words) => {
  expect(texts(line)).toEqual(words);
});

test("quoted words come back whole, in any kind of quotes", () => {
  const word = fc.string({ unit: "grapheme" }).map((text) => text.replace(/["“”„＂\u200B\uFEFF]/g, ""));
  const quotes = fc.constantFrom('""', "“”", "””", "＂＂");
  fc.assert(
    fc.property(fc.array(word), quotes, (words, [open, close]) => {
      expect(texts(words.map((text) => open + text + close).join(" "))).toEqual(words);
    }),
    seeded,
  );
});

const deploy = defineCommand({
  name: "deploy",
  role: "anyone",
  summary: "Deploy",
  args: { stage: oneOf(["test", "live"]), note: z.string().optional() },
  flags: { force: z.boolean().default(false), tag: z.string().optional() },
  run() {},
});

test.each([
  ["LIVE", { stage: "live", force: false }],
  ["test a long note —force", { stage: "test", note: "a long note", force: true }],
  ['--tag=v1 test "--force"', { stage: "test", note: "--force", force: false, tag: "v1" }],
])("the arguments %j are parsed", (line, parsed) => {
  expect(parseArguments(deploy, splitWords(line))).toEqual(parsed);
});

test.each([
  ["", "STAGE"],
  ["prod", "prod"],
  ["test --froce", "--froce"],
  ["test --tag", "TAG"],
])("the arguments %j are refused with the usage", (line, named) => {
  const parse = () => parseArguments(deploy, splitWords(line));
  expect(parse).toThrow(named);
  expect(parse).toThrow("/deploy STAGE [NOTE] [--force] [--tag TAG]");
});
