import { existsSync } from "node:fs";
import { register } from "node:module";
import { isAbsolute, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Log, messageOf, newId, Problem } from "../model/index.ts";

/**
 * Node runs this in its loader's thread. `deckhand` is always the running copy, so that a plugin needs no node_modules
 * and its Problems are ours. A plugin's own files get a new address at each load, since Node never forgets a module.
 */
const hooks = `
let deckhand;
export function initialize(url) { deckhand = url; }
export async function resolve(specifier, context, next) {
  if (specifier === "deckhand") return next(specifier, { ...context, parentURL: deckhand });
  const asked = specifier.startsWith("deckhand-plugin:") && new URL(specifier).searchParams;
  const parentURL = asked ? asked.get("from") : context.parentURL;
  const load = (asked || /^[.#]/.test(specifier)) && /\\?load=\\w+$/.exec(parentURL)?.[0];
  const found = await next(asked ? asked.get("use") : specifier, { ...context, parentURL });
  return load && /^file:[^?]*$/.test(found.url) ? { ...found, url: found.url + load } : found;
}
//# sourceURL=deckhand:plugin-hooks`;

let prepared = false;

/** The default export of a file, or of a package as `folder` sees it, as it is on disk now. */
export async function importPlugin(use: string, folder: string, log: Log): Promise<unknown> {
  if (isAbsolute(use) && !existsSync(use)) throw new Problem((t) => t.plugin.noFile);
  if (!prepared) prepare(log);
  const from = `${pathToFileURL(join(folder, "config.yaml")).href}?load=${newId()}`;
  const address = new URLSearchParams({ use: isAbsolute(use) ? pathToFileURL(use).href : use, from });
  const module: { default?: unknown } = await import(`deckhand-plugin:?${address}`).catch((error: unknown) => {
    throw explained(error, use);
  });
  if (module.default === undefined) throw new Problem((t) => t.plugin.noDefaultExport);
  return module.default;
}

/** The first mistakes of a plugin's author, where Node's own words do not lead to the fix. */
function explained(error: unknown, use: string): unknown {
  const cause = messageOf(error);
  if (/Cannot find module 'deckhand'|(require|module) is not defined/.test(cause))
    return new Problem((t) => t.plugin.notAModule);
  // Node keeps the line of a module's syntax error to itself. One that is thrown by code has that code in its stack.
  if (error instanceof SyntaxError && isAbsolute(use) && !error.stack?.includes("?load="))
    return new Problem((t) => t.plugin.syntax(cause, use));
  return error;
}

function prepare(log: Log): void {
  prepared = true;
  register(`data:text/javascript,${encodeURIComponent(hooks)}`, { data: import.meta.url });
  // A plugin's timer, socket or dropped promise fails where no call of ours can catch it.
  process.on("uncaughtException", (error: unknown) => {
    log.error({ error: error instanceof Error ? error.stack : messageOf(error) }, "Uncaught error");
  });
}
