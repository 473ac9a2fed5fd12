import { dirname } from "node:path";
import { builtInCommands } from "../../commands/index.ts";
import { danglingNames } from "../config/dangling-names.ts";
import { loadSettings } from "../config/load-settings.ts";
import { builtInPlatforms } from "../config/values.ts";
import type { Dispatcher } from "../dispatcher/index.ts";
import type { Gateway } from "../gateway/index.ts";
import {
  type AdapterHost,
  KeyedQueue,
  messageOf,
  type PluginEntry,
  Problem,
  type Project,
  waitAtMost,
} from "../model/index.ts";
import { discard, type Loaded, type Names, stageGeneration } from "../plugins/generation.ts";
import { tellListeners } from "../plugins/listeners.ts";
import { serviceTools, toolFor } from "../plugins/tools.ts";
import type { Core, Services } from "../services/index.ts";
import { EveryNode } from "../services/settings/every-node.ts";
import { Connection } from "./connection.ts";
import { plugIn, unplug } from "./outfit.ts";

interface Parts {
  core: Core;
  services: Services;
  dispatcher: Dispatcher;
  gateway: Gateway;
  hostFor(platform: string): AdapterHost;
}

const ownPlatforms = [...builtInPlatforms, "web", "terminal", "callback"];
/** How long a plugin's adapter is waited for, to connect or to close. */
const patienceMs = 5000;

/** Puts a whole generation of plugins into effect at once, and takes the one before out. */
export class PluginHost {
  connections: Connection[] = [];
  private current: Loaded[] = [];
  /** A running turn may still be using one of their backends, so those are closed only with the rest. */
  private readonly replaced: Loaded[] = [];
  private undo: (() => void)[] = [];
  private listening = false;
  private closed = false;
  private readonly changes = new KeyedQueue();

  constructor(private readonly parts: Parts) {
    const { core, services, dispatcher } = parts;
    const on = (project?: Project) => this.current.filter((plugin) => services.plugins.isOn(plugin, project));

    dispatcher.repertoire = (project) => ({
      commands: [...builtInCommands, ...on(project).flatMap(({ added }) => added.commands)],
      middleware: on(project).flatMap(({ added }) => added.middleware),
    });
    services.turns.hook({
      tools: ({ project }) => on(project).flatMap(({ added }) => added.tools.map((tool) => toolFor(tool, project))),
      starting: async ({ project, thread }) => {
        const owner = this.current.find(({ provides }) => provides.backends.includes(thread.backend));
        if (owner && !on(project).includes(owner))
          throw new Problem((t) => t.plugin.backendOff(thread.backend, owner.name), "HAND_UNAVAILABLE");
      },
    });
    tellListeners(core, services, () => this.current);
    const nodes = new EveryNode(core, "plugins", () => this.changes.run("", () => this.reload()));
    services.plugins.reload = async () => {
      const behind = await nodes.change((announce) => nodes.here().then(() => core.store.write(announce)));
      if (behind.length > 0) throw new Problem((t) => t.plugin.notEverywhere(behind), "EXECUTION_FAILED");
    };
  }

  /** There is no earlier generation to keep, so a broken plugin is left out. */
  activate(): Promise<void> {
    return this.changes.run("", async () => this.swap(await this.stage(this.entriesAtStart())));
  }

  async open(): Promise<void> {
    this.listening = true;
    await briefly(this.connections.map((connection) => connection.open()));
  }

  close(): Promise<void> {
    return this.changes.run("", async () => {
      [this.listening, this.closed] = [false, true];
      await briefly(this.connections.map((connection) => connection.close()));
      await Promise.all([...this.replaced, ...this.current].map(discard));
    });
  }

  private async reload(): Promise<void> {
    if (this.closed) return;
    const next = await this.stage(this.entriesNow());
    if (next.some(({ error }) => error)) {
      await Promise.all(next.filter(({ error }) => !error).map(discard));
      throw new Problem(
        (t) =>
          t.plugin.rolledBack(next.flatMap(({ name, error }) => (error ? t.plugin.broken(name, error.say(t)) : []))),
        "EXECUTION_FAILED",
      );
    }
    // The old adapters go first, since the new ones may want their ports.
    await briefly(this.connections.map((connection) => connection.close()));
    this.swap(next);
    if (this.listening) await this.open();
  }

  /** A node that joins anew has the settings that its process began with, which a reload may have overtaken. */
  private entriesAtStart(): PluginEntry[] {
    const { cluster, settings } = this.parts.core;
    try {
      return cluster.shared ? this.entriesNow() : settings.plugins;
    } catch {
      return settings.plugins;
    }
  }

  /** Those in config.yaml as it is now, and those that a program passed. */
  private entriesNow(): PluginEntry[] {
    const { file, plugins } = this.parts.core.settings;
    if (!file) return plugins;
    try {
      const passed = plugins.filter(({ use }) => typeof use !== "string");
      return loadSettings({ file, cwd: dirname(file), env: process.env, plugins: passed }).plugins;
    } catch (error) {
      throw new Problem((t) => t.plugin.rolledBack([t.plugin.threw(messageOf(error))]), "PARAM_INVALID");
    }
  }

  private stage(entries: PluginEntry[]): Promise<Loaded[]> {
    const { core, services, dispatcher } = this.parts;
    const notOurs = (kind: keyof Names, names: Iterable<string>) =>
      [...names].filter((name) => !this.current.some(({ provides }) => provides[kind].includes(name)));
    const builtIn = {
      commands: ["deckhand", ...builtInCommands.map(({ name }) => name)],
      tools: [...serviceTools, ...core.tools.map(({ name }) => name)],
      backends: Object.keys(core.settings.backends),
      adapters: [...ownPlatforms, ...notOurs("adapters", dispatcher.adapters.keys())],
      automations: notOurs("automations", services.automations.registeredNames),
    };
    const folder = core.settings.file ? dirname(core.settings.file) : process.cwd();
    return stageGeneration(entries, builtIn, { ...this.parts, folder });
  }

  /** Synchronous, so that nothing ever sees half of each generation. */
  private swap(next: Loaded[]): void {
    const { core, services, dispatcher } = this.parts;
    const { settings, backends, log } = core;
    for (const undo of this.undo) undo();
    for (const { life } of this.current) life.abort();
    this.replaced.push(...this.current.filter(({ added }) => added.backends.length > 0));
    [this.current, services.plugins.all, this.undo, this.connections] = [next, next, [], []];

    for (const plugin of next) {
      const { automations, adapters } = plugin.added;
      for (const automation of automations)
        this.undo.push(services.automations.register(automation, (project) => services.plugins.isOn(plugin, project)));
      for (const backend of plugin.added.backends) {
        backends.set(backend.name, backend);
        this.undo.push(() => backends.get(backend.name) === backend && backends.delete(backend.name));
        if (settings.defaultBackend) continue;
        settings.defaultBackend = backend.name;
        this.undo.push(() => settings.defaultBackend === backend.name && delete settings.defaultBackend);
      }
      for (const adapter of settings.besideServer ? [] : adapters) {
        plugIn(this.parts, adapter);
        this.connections.push(new Connection(adapter, log));
        this.undo.push(() => unplug(this.parts, adapter));
      }
    }

    if (next.length === 0) return;
    const platforms = [...dispatcher.adapters.keys(), ...next.flatMap(({ provides }) => provides.adapters)];
    for (const { path = [], message } of danglingNames(settings, [...backends.keys()], platforms))
      log.error({ key: path.join("."), cause: message }, "The config names something that no plugin provides");
  }
}

function briefly(work: Promise<void>[]): Promise<unknown> {
  return waitAtMost(patienceMs, Promise.allSettled(work));
}
