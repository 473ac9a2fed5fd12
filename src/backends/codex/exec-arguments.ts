import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { InputPart } from "../../model/index.ts";
import type { Place } from "../program/index.ts";

/** Linux refuses an argument of 128 KB. */
const longestArgument = 100_000;

interface Run {
  place: Place;
  config: Record<string, unknown>;
  model: string | undefined;
  /** Codex's thread, to go on with. */
  session: string | undefined;
  prompt: InputPart[];
  /** Where images are put. */
  scratch: string;
}

/**
 * The command line of one `codex exec`, and its input. Nobody can be asked, so whatever would need approval fails, and
 * the rules that would let a command out of Codex's sandbox unasked are ignored.
 */
export function execArguments({ place, config, model, session, prompt, scratch }: Run) {
  const mode = place.readOnly ? "read-only" : "workspace-write";
  const settings = Object.entries({ ...config, approval_policy: "never", sandbox_mode: mode });
  const images = prompt
    .filter((part) => part.type === "image")
    .map(({ mediaType, base64 }, index) => {
      const path = join(scratch, `image-${index}.${mediaType.split("/")[1]}`);
      writeFileSync(path, base64, "base64");
      return `--image=${path}`;
    });
  const text = prompt.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n") || "[See the image.]";
  const fits = Buffer.byteLength(text) <= longestArgument && !text.includes("\0") && text !== "-";
  const args = [
    session ? ["exec", "resume", session, "--json"] : ["exec", "--json", "-s", mode],
    ["--skip-git-repo-check", "--ignore-rules"],
    model ? ["-m", model] : [],
    settings.flatMap(([key, value]) => ["-c", `${key}=${toml(value)}`]),
    images,
    ["--", fits ? text : "-"],
  ];
  return { args: args.flat(), stdin: fits ? "" : text };
}

/** An inline TOML value, of tables, strings, numbers and booleans. */
function toml(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.toWellFormed()).replaceAll("\x7f", "\\u007f");
  if (!(value instanceof Object)) return String(value);
  const pairs = Object.entries(value).map(([key, inner]) => `${toml(key)}=${toml(inner)}`);
  return `{${pairs.join()}}`;
}
