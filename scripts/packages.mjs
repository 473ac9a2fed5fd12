import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** What dist does not contain, and loads from node_modules. Every other package is bundled into it. */
export const unbundled = [
  // These load files that sit beside them.
  "sqlite3",
  "@vscode/ripgrep",
  "pdfkit",
  "@lydell/node-pty",
  "@ngrok/ngrok",
  // These are loaded by `require`, at first use.
  "pg",
  "graphile-worker",
  "node-cron",
  "cronstrue",
];

export const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** A Markdown page with the licence of each package that an esbuild metafile shows to be in the output. */
export function licencesOf({ outputs }) {
  const inputs = Object.values(outputs).flatMap((output) => Object.entries(output.inputs));
  const folders = inputs.flatMap(([path, { bytesInOutput }]) =>
    bytesInOutput > 0 ? (/^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []) : [],
  );
  const sections = new Set([...new Set(folders)].map(licenceOf));
  return ["# Licences of the packages bundled into Deckhand", ...[...sections].toSorted()].join("\n\n");
}

function licenceOf(folder) {
  const { name, version, license } = manifestOf(folder);
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
  return [`## ${name} ${version} (${license ?? "see below"})`, ...texts].join("\n\n");
}

/** The folders of these packages and of all that they need, as Node would find them. */
export function withDependencies(names, except) {
  const found = new Set(names.map((name) => `node_modules/${name}`).filter(existsSync));
  for (const folder of found) {
    const { dependencies, optionalDependencies } = manifestOf(folder);
    for (const name of Object.keys({ ...dependencies, ...optionalDependencies })) {
      // The optional packages of other platforms are not installed.
      const path = except.includes(name) ? undefined : locate(name, folder);
      if (path) found.add(path);
    }
  }
  return [...found];
}

function locate(name, from) {
  const steps = from.split("/");
  const parents = steps.map((_, index) => steps.slice(0, index + 1)).toReversed();
  return [...parents, []].map((parent) => [...parent, "node_modules", name].join("/")).find(existsSync);
}
