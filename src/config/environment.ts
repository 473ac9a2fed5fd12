import { statSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { readText } from "./read-text.ts";
import { uncurl } from "./values.ts";

export type Environment = Record<string, string | undefined>;

/** Node would cut `PASSWORD=a#b` short at the `#`. A shell and Docker Compose, which read the same file, do not. */
const holdsHash = /^([ \t]*(?:export )?\w+[ \t]*=[ \t]*)([^\s'"`#]+#[^\s']*)(?!\S)/gm;

/** The process's variables over those in the folder's `.env`. An empty one counts as unset. */
export function readEnvironment(folder: string, env: Environment): Environment {
  const file = join(folder, ".env");
  // Python projects often have a folder of this name.
  const fromFile = statSync(file, { throwIfNoEntry: false })?.isFile()
    ? parseEnv(readText(file).replace(holdsHash, "$1'$2'"))
    : {};
  const variables = [...Object.entries(fromFile), ...Object.entries(env)]
    .map(([name, value = ""]) => [name.trim(), uncurl(value.trim())])
    .filter(([, value]) => value);
  return Object.assign(Object.create(null), Object.fromEntries(variables));
}
