import { fold, Problem, type Project } from "../../model/index.ts";
import { tables } from "../../store/index.ts";
import type { Core } from "../core.ts";
import { Storage } from "./storage.ts";

export interface PluginState {
  /** For one that could not be read, its source. */
  name: string;
  /** Its path or package, unless a program passed it. */
  source?: string;
  /** The projects that config.yaml limits it to, by name. */
  projects?: string[];
  /** Why it was left out. */
  error?: Problem;
  provides: Record<"commands" | "tools" | "backends" | "adapters" | "automations", string[]>;
}

/** Which plugins there are, and where each is on. The assembly loads them. */
export class Plugins {
  all: PluginState[] = [];
  /** Throws, and changes nothing, unless every plugin loads. */
  reload!: () => Promise<void>;

  constructor(private readonly core: Core) {}

  /** Outside any project, only those that are for every project are on. */
  isOn({ name, projects, error }: PluginState, project?: Project): boolean {
    if (error) return false;
    if (projects) return projects.some((listed) => listed.toLowerCase() === project?.name.toLowerCase());
    return !project?.options.pluginsOff?.includes(name);
  }

  /** Returns the plugin's name as it spells it. */
  async turn(project: Project, typed: string, on: boolean): Promise<string> {
    const names = this.all.filter(({ error }) => !error).map(({ name }) => name);
    const name = fold(typed);
    const plugin = this.all.find((each) => each.name === name && !each.error);
    if (!plugin) throw new Problem((t) => t.plugin.unknown(typed, names), "NOT_FOUND");
    if (plugin.projects) throw new Problem((t) => t.plugin.setInFile(name), "PERMISSION_DENIED");

    await this.core.store.write(async (tx) => {
      const { options } = await tx.get(tables.projects, { id: project.id });
      const pluginsOff = [...(options.pluginsOff ?? []).filter((off) => off !== name), ...(on ? [] : [name])];
      await tx.update(tables.projects, { id: project.id }, { options: { ...options, pluginsOff } });
    });
    return name;
  }

  storageOf(plugin: string): Storage {
    return new Storage(this.core.store, plugin);
  }
}
