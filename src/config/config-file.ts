import { type Document, type ErrorCode, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import { ConfigError, type KeyPath, type Mistake } from "./config-error.ts";
import type { Environment } from "./environment.ts";
import { readText } from "./read-text.ts";
import { uncurl } from "./values.ts";

export interface ConfigFile {
  /** Every value in it is text, so `0123` and long ids keep their digits; the schema reads numbers and switches. */
  data: unknown;
  /** The line of a key, or of the nearest key above it that is in the file. */
  lineOf(path: KeyPath): number | undefined;
}

// The braces of `${NAME}` would be syntax inside `{ ... }`, so two private-use characters stand in while parsing.
const reference = /\$\{([^}\n]*)\}/g;
const hiddenReference = /(\$?)\$\uE000([^\uE001]*)\uE001/g;

/** Parses a YAML file and then fills in `${NAME}`, so that no variable's value is ever read as YAML. */
export function readConfigFile(file: string, env: Environment): ConfigFile {
  // Text copied from a web page is often indented with no-break spaces.
  const text = readText(file).replaceAll("\u00A0", " ").replace(reference, "$\uE000$1\uE001");
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { schema: "failsafe", merge: true, lineCounter });
  const lineAt = (offset = 0) => lineCounter.linePos(offset).line;

  // Later syntax errors mostly follow from the first.
  const [syntax] = [...document.errors, ...document.warnings];
  if (syntax) {
    const fenced = text.startsWith("```", syntax.pos[0]);
    const message = fenced ? "this is a Markdown fence. Remove it." : (syntaxAdvice[syntax.code] ?? generalAdvice);
    throw new ConfigError(file, [{ line: lineAt(syntax.pos[0]), message }]);
  }

  const mistakes: Mistake[] = [];
  visit(document, {
    Alias(_, node) {
      if (!node.resolve(document)) mistakes.push({ line: lineAt(node.range?.[0]), message: quoteIt });
    },
    Scalar(position, node, ancestors) {
      if (typeof node.value !== "string") return;
      const written = node.type === "PLAIN" ? uncurl(node.value.trim()) : node.value;
      if (position !== "key" && node.type === "PLAIN" && /^(|~|null)$/i.test(written)) {
        node.value = undefined;
        return;
      }
      const path = () => pathTo([...ancestors, node]);
      const complain = (message: string) => mistakes.push({ line: lineAt(node.range?.[0]), path: path(), message });
      // Taken as text, it would make a secret that anyone can guess.
      if (/^\$[A-Z][A-Z\d_]*$/.test(written) && /(key|token|secret|password)$/i.test(String(path().at(-1))))
        complain("a variable needs its braces. Write ${NAME}, not $NAME.");
      node.value = expand(written, env, complain);
    },
  });
  if (mistakes.length > 0) throw new ConfigError(file, mistakes);

  return { data: document.toJS() ?? {}, lineOf: (path) => lineAt(offsetOf(document, path)) };
}

function expand(text: string, env: Environment, complain: (message: string) => void): string {
  return text.replace(hiddenReference, (_, escaped: string, name: string) => {
    if (escaped) return `\${${name}}`;
    if (!/^\w+$/.test(name)) complain("write a variable as ${NAME}, with no default, or $${...} for the text itself.");
    else if (!env[name]) complain(`${name} is not set. Export it, or put ${name}=... in a .env beside this file.`);
    return env[name] ?? "";
  });
}

function pathTo(chain: unknown[]): KeyPath {
  return chain.flatMap((node, depth): PropertyKey[] => {
    const child = chain[depth + 1];
    if (isSeq(node)) return [node.items.indexOf(child)];
    return isMap(node) ? [String(node.items.find((pair) => pair === child)?.key)] : [];
  });
}

function offsetOf(document: Document, path: KeyPath): number | undefined {
  if (path.length === 0) return document.contents?.range?.[0];
  const above = path.slice(0, -1);
  const parent = document.getIn(above, true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) ? node.range?.[0] : offsetOf(document, above);
}

// The parser's own messages quote the file, secrets included.
const quoteIt = "this value starts with a character that means something in YAML. Put it in quotes.";
const generalAdvice =
  'this is not valid YAML. Check the indentation, close every quote and bracket, and write "key: value" with a plain colon and a space.';
const syntaxAdvice: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: "a backslash is an escape inside double quotes. Use single quotes.",
  BAD_SCALAR_START: quoteIt,
  DUPLICATE_KEY: "this key appears twice. Keep one.",
  MULTIPLE_DOCS: 'a second YAML document starts here. Remove the "---".',
  TAB_AS_INDENT: "YAML does not allow tabs for indentation. Use spaces.",
  TAG_RESOLVE_FAILED: quoteIt,
};
