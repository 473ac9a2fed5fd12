import type { Nodes } from "mdast";
import { parse } from "./parse.ts";
import { groups, scan, sourceOf } from "./scan.ts";

/** The parser's time for a table or a list grows faster than its length. */
const longestParsed = 50_000;

/** The top-level blocks of some Markdown. Parsed one by one, they take time in proportion to the whole. */
export function blocksOf(markdown: string): string[] {
  return groups(scan(markdown.replaceAll("\r\n", "\n")), "block").map(sourceOf);
}

/** A block's tree, or nothing where it is too long or too tangled to parse. */
export function parseBlock(source: string): Nodes | undefined {
  return source.length > longestParsed ? undefined : parse(source);
}
