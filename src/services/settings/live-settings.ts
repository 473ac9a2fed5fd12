import { type Budgets, Problem, type Project } from "../../model/index.ts";
import type { Wording } from "../../wording/index.ts";
import type { Core } from "../core.ts";
import { EveryNode } from "./every-node.ts";
import { type Changeable, type Finding, type PlatformName, platformNames, type Workshop } from "./parts.ts";
import { keepSaved, loadSaved } from "./saved.ts";

const backendName = /^\w[\w.-]{0,39}$/;

/** Settings that are made in the console: checked live, sealed in the database, and in effect at once. */
export class LiveSettings {
  /** The assembly sets it before anything is served. */
  workshop!: Workshop;
  private readonly nodes: EveryNode;

  constructor(private readonly core: Core) {
    this.nodes = new EveryNode(core, "settings", async () => this.workshop.apply(await loadSaved(core)));
  }

  /** Takes up what is stored now. */
  refresh(): Promise<void> {
    return this.nodes.here();
  }

  platformsInUse(): PlatformName[] {
    return platformNames.filter((platform) => this.core.settings[platform]);
  }

  platforms() {
    const { settings } = this.core;
    return platformNames.map((platform) => {
      const { connected = false, error } = this.workshop.connections().find((it) => it.platform === platform) ?? {};
      const state = { configured: !!settings[platform], readOnly: !!this.workshop.fixed[platform], connected };
      return { platform, ...state, error: (!connected && error) || null };
    });
  }

  /** No key, argument, variable or user's part of an address is among what it tells. */
  backends() {
    const { backends, defaultBackend } = this.core.settings;
    return Object.entries(backends).map(([name, backend]) => ({
      name,
      type: backend.type,
      model: backend.model ?? null,
      where: ("command" in backend ? backend.command[0] : URL.parse(backend.baseUrl ?? "")?.host) ?? null,
      default: name === defaultBackend,
      readOnly: Object.hasOwn(this.workshop.fixed.backends, name),
    }));
  }

  budgets() {
    const of = (key: keyof Budgets) => ({
      value: this.core.settings.budgets[key] ?? null,
      readOnly: this.workshop.fixed.budgets[key] !== undefined,
    });
    return { projectDailyUsd: of("projectDailyUsd"), userDailyUsd: of("userDailyUsd") };
  }

  /** What config.yaml says of a project, and so cannot be changed here. */
  declared(project: Project) {
    const { chats = [], members = {} } = this.core.settings.projects.find(({ name }) => name === project.name) ?? {};
    return { chats, members: Object.keys(members) };
  }

  checkBackend(name: string, t: Wording): Promise<Finding[]> {
    const { backends } = this.core.settings;
    const backend = Object.hasOwn(backends, name) && backends[name];
    if (!backend) throw notSet(`backends.${name}`);
    return this.workshop.check({ backends: { [name]: backend } }, t);
  }

  checkPlatform(platform: PlatformName, t: Wording): Promise<Finding[]> {
    if (!this.core.settings[platform]) throw notSet(platform);
    return this.workshop.check({ [platform]: this.core.settings[platform] }, t);
  }

  /** Nothing is kept if the check finds a fault. No secret carries over, so none can be sent to a new address. */
  async setBackend(name: string, written: object, t: Wording): Promise<Finding[]> {
    if (!backendName.test(name) || name in Object.prototype)
      throw new Problem(({ settings }) => settings.badName(name));
    // Threads and projects find a backend by its name in any case.
    const known = this.backends().find((backend) => backend.name.toLowerCase() === name.toLowerCase());
    if (known?.readOnly) throw setInFile(`backends.${known.name}`);
    const { backends } = this.workshop.read({ backends: { [known?.name ?? name]: written } });
    return this.ifSound({ backends }, t, (saved) => ({ ...saved, backends: { ...saved.backends, ...backends } }));
  }

  removeBackend(name: string): Promise<void> {
    if (Object.hasOwn(this.workshop.fixed.backends, name)) throw setInFile(`backends.${name}`);
    return this.change((saved) => {
      if (!Object.hasOwn(saved.backends, name)) throw notSet(`backends.${name}`);
      const { [name]: _, ...backends } = saved.backends;
      return { ...saved, backends };
    });
  }

  async setPlatform(platform: PlatformName, written: object, t: Wording): Promise<Finding[]> {
    if (this.workshop.fixed[platform]) throw setInFile(platform);
    const part = { [platform]: this.workshop.read({ [platform]: written })[platform] };
    const findings = await this.ifSound(part, t, (saved) => ({ ...saved, ...part }));
    // A check opens no socket, so this is the first that anyone hears of one being refused.
    const { error } = this.platforms().find((each) => each.platform === platform) ?? {};
    return error ? [...findings, { level: "warning", message: error, fix: t.settings.keepsTrying }] : findings;
  }

  removePlatform(platform: PlatformName): Promise<void> {
    if (this.workshop.fixed[platform]) throw setInFile(platform);
    if (!this.core.settings[platform]) throw notSet(platform);
    return this.change((saved) => ({ ...saved, [platform]: undefined }));
  }

  /** A key that is there with no value lifts that budget. */
  setBudgets(budgets: Budgets): Promise<void> {
    for (const key of Object.keys(budgets) as (keyof Budgets)[])
      if (this.workshop.fixed.budgets[key] !== undefined) throw setInFile(`budgets.${key}`);
    return this.change((saved) => ({ ...saved, budgets: { ...saved.budgets, ...budgets } }));
  }

  private async ifSound(part: Partial<Changeable>, t: Wording, edit: (saved: Changeable) => Changeable) {
    const findings = await this.workshop.check(part, t);
    if (findings.every(({ level }) => level !== "fault")) await this.change(edit);
    return findings;
  }

  private async change(edit: (saved: Changeable) => Changeable): Promise<void> {
    const { core, nodes } = this;
    await nodes.change(async (announce) => {
      await core.cluster.exclusively("settings", async () => keepSaved(core, edit(await loadSaved(core)), announce));
      await nodes.here();
    });
  }
}

const setInFile = (key: string) => new Problem((t) => t.settings.setInFile(key), "PARAM_INVALID");
const notSet = (key: string) => new Problem((t) => t.settings.notSet(key), "NOT_FOUND");
