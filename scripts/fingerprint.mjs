import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const folders = ["src", "adapters", "commands", "renderers", "migrations", "scripts", "console", "extension"];

/** The only code of the server's that the console may bundle. It may import any type. */
export const sharedWithConsole = [
  "src/model/role.ts",
  ...["blocks", "parse", "scan"].map((name) => `renderers/markdown/${name}.ts`),
];

/** Where the build records the fingerprint of what it was made from. */
export const stampFile = "dist/.fingerprint";

/** A hash of everything that goes into the build. Run from the package's root. */
export function fingerprint() {
  return hashOf(folders.flatMap(filesIn));
}

/** A hash of everything that goes into the console. */
export function consoleFingerprint() {
  return hashOf([...filesIn("console"), ...sharedWithConsole, "scripts/build-console.mjs"]);
}

function filesIn(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

function hashOf(sources) {
  const hash = createHash("sha256");
  for (const file of ["package.json", "tsconfig.json", ...sources.toSorted()]) {
    hash.update(`${file}\0`).update(readFileSync(file));
  }
  return hash.digest("hex");
}
