import { setTimeout as sleep } from "node:timers/promises";
import { type AdapterHost, messageOf, type PluginEntry, Problem, type Secrets } from "../model/index.ts";
import type { Core, PluginState, Services } from "../services/index.ts";
import { importPlugin } from "./import-plugin.ts";
import type { Plugin } from "./plugin.ts";
import { credentialsInConfig } from "./read-config.ts";
import { type Additions, noAdditions, setUp } from "./set-up.ts";
import { checked } from "./shapes.ts";

/** One copy of a plugin, from its `setup` until it is replaced. One that has an `error` added nothing. */
export interface Loaded extends PluginState {
  added: Additions;
  life: AbortController;
}

export type Names = PluginState["provides"];

export interface Stagehand {
  core: Core;
  services: Services;
  /** Where package names are looked up. */
  folder: string;
  hostFor(platform: string): AdapterHost;
}

const patienceSeconds = 20;

/** Loads each plugin in turn, and checks that it takes no name that is `builtIn` or an earlier plugin's. */
export async function stageGeneration(entries: PluginEntry[], builtIn: Names, hand: Stagehand): Promise<Loaded[]> {
  const staged: Loaded[] = [];
  for (const entry of entries) {
    const source = typeof entry.use === "string" ? entry.use : undefined;
    const fresh = { name: source ?? "plugin", source, projects: entry.projects, provides: namesIn(noAdditions()) };
    const loaded: Loaded = { ...fresh, added: noAdditions(), life: new AbortController() };
    try {
      await inTime(load(loaded, entry, hand));
      loaded.provides = claim(loaded, builtIn, staged);
      staged.push(loaded);
    } catch (error) {
      const { log, secrets } = hand.core;
      log.error(
        { plugin: loaded.name, error: (error as Error | undefined)?.stack ?? error },
        "A plugin could not be loaded",
      );
      await discard(loaded);
      staged.push({ ...loaded, added: noAdditions(), error: loadProblem(error, secrets) });
    }
  }
  return staged;
}

/** For a copy that no turn is using. */
export async function discard({ life, added }: Loaded): Promise<void> {
  life.abort();
  await Promise.allSettled(added.backends.map(async (backend) => inTime(backend.close?.())));
}

async function load(loaded: Loaded, { use, config }: PluginEntry, hand: Stagehand): Promise<void> {
  const { log, secrets } = hand.core;
  for (const secret of credentialsInConfig(config)) secrets.add(secret);
  const plugin = checked("plugin", typeof use === "string" ? await importPlugin(use, hand.folder, log) : use) as Plugin;
  loaded.name = plugin.name;
  const storage = hand.services.plugins.storageOf(plugin.name);
  await setUp(plugin, config, loaded.added, { storage, log, signal: loaded.life.signal, hostFor: hand.hostFor });
}

/** Its names, if they are free. A command's first word has one owner, so no plugin adds to another's family. */
function claim({ name: plugin, added }: Loaded, builtIn: Names, earlier: Loaded[]): Names {
  if (earlier.some(({ name, error }) => name === plugin && !error)) throw new Problem((t) => t.plugin.twice(plugin));
  const own = namesIn(added);
  const owners = [{ name: undefined, provides: builtIn }, ...earlier];
  for (const kind of Object.keys(own) as (keyof Names)[]) {
    for (const [index, name] of own[kind].entries()) {
      const owner =
        own[kind].indexOf(name) < index
          ? { name: plugin }
          : owners.find(({ provides }) => provides[kind].some((taken) => familyOf(taken) === familyOf(name)));
      if (owner) throw new Problem((t) => t.plugin.taken(kind, name, owner.name));
    }
  }
  return own;
}

function familyOf(name: string): string {
  return name.toLowerCase().replace(/( |(?<=^mcp|^browser)_).*/, "");
}

function namesIn({ commands, tools, backends, adapters, automations }: Additions): Names {
  return {
    commands: commands.map(({ name }) => name),
    tools: tools.map(({ name }) => name),
    backends: backends.map(({ name }) => name),
    adapters: adapters.map(({ platform }) => platform),
    automations: automations.map(({ name }) => name),
  };
}

/** Why a plugin could not be loaded, for people. */
export function loadProblem(error: unknown, secrets: Secrets): Problem {
  if (error instanceof Problem) return error;
  return new Problem((t) => t.plugin.threw(secrets.scrub(messageOf(error).replace(/\?load=\w+/g, ""))));
}

async function inTime(work: Promise<void> | undefined): Promise<void> {
  const done = new AbortController();
  const late = sleep(patienceSeconds * 1000, undefined, { signal: done.signal }).then(() => {
    throw new Problem((t) => t.plugin.tooSlow(patienceSeconds));
  });
  await Promise.race([work, late]).finally(() => done.abort());
}
