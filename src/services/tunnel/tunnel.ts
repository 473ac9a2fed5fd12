import { setTimeout as sleep } from "node:timers/promises";
import type { Topic } from "../../cluster/index.ts";
import { backOffMs } from "../../model/back-off.ts";
import { messageOf, Problem, type TunnelSettings } from "../../model/index.ts";
import { type Tx, Vault, VaultLocked } from "../../store/index.ts";
import { providers } from "../../tunnel/index.ts";
import { wording } from "../../wording/index.ts";
import type { Core } from "../core.ts";
import { EveryNode } from "../settings/every-node.ts";

/** What the console's switch sets. */
export type TunnelChoice = Pick<TunnelSettings, "provider" | "authtoken" | "domain"> & { enabled: boolean };

const stored = "tunnel";
const longestPauseMs = 60_000;
const standByMs = 1000;

/** Keeps a tunnel to one node open for as long as the switch is on. config.yaml wins over the console. */
export class Tunnel {
  /** The outside address, while the tunnel is open. */
  url?: string;
  private problem?: Problem;
  private choice: TunnelChoice & TunnelSettings = { enabled: false, provider: "ngrok" };
  /** Empty unless this node listens. */
  private target = "";
  /** This node is the one that has the tunnel. */
  private holding = false;
  private held?: { stop: AbortController; ended: Promise<void> };
  private readonly nodes: EveryNode;
  private readonly states: Topic<{ url?: string; problem?: string }>;
  private readonly asked: Topic<null>;
  private readonly vault: Vault;

  constructor(private readonly core: Core) {
    this.vault = new Vault(core.store, core.settings.dataDir);
    this.nodes = new EveryNode(core, stored, () => this.follow());
    this.asked = core.cluster.topic("tunnel asked", () => this.report());
    this.states = core.cluster.topic("tunnel state", ({ url, problem }) => {
      if (this.held && !this.holding)
        [this.url, this.problem] = [url, problem ? new Problem(() => problem) : undefined];
    });
  }

  get status() {
    const { url, problem, choice, target } = this;
    const { tunnel, server } = this.core.settings;
    const state = url ? "open" : problem ? "failed" : choice.enabled ? "opening" : "off";
    const { enabled, provider, domain, authtoken } = choice;
    const facts = { hasToken: Boolean(authtoken), hasPassword: Boolean(server.password), readOnly: Boolean(tunnel) };
    return { enabled, provider, domain, state, url, problem, target, ...facts } as const;
  }

  /** Once the server listens at `target`. It does not wait for the tunnel, whose failure stops nothing else. */
  start(target: string): Promise<void> {
    this.target = target;
    return this.nodes.here();
  }

  /** With no `authtoken`, the one that was given before for this provider stays. */
  async set(given: TunnelChoice): Promise<void> {
    if (this.core.settings.tunnel) throw new Problem((t) => t.tunnel.inFile, "PERMISSION_DENIED");
    const keep = async (announce: (tx: Tx) => void) => {
      const kept = given.provider === this.choice.provider ? this.choice.authtoken : undefined;
      const choice = { ...given, authtoken: given.authtoken ?? kept };
      const refusal = choice.enabled && this.refusalOf(choice);
      if (refusal) throw refusal;
      await this.vault.put(stored, choice, announce);
      await this.nodes.here();
    };
    await this.core.cluster.exclusively("tunnel switch", () => this.nodes.change(keep));
  }

  close(): Promise<void> {
    this.target = "";
    return this.nodes.here();
  }

  private async follow(): Promise<void> {
    if (!this.target) return this.apply({ ...this.choice, enabled: false });
    const { tunnel } = this.core.settings;
    const saved = () =>
      this.vault.get<TunnelChoice>(stored).catch((error) => {
        if (!(error instanceof VaultLocked)) throw error;
        this.fail(error);
      });
    const choice = tunnel ? { ...tunnel, enabled: true } : await saved();
    if (choice) await this.apply(choice);
  }

  private refusalOf({ provider, authtoken }: TunnelChoice): Problem | undefined {
    if (!this.core.settings.server.password) return new Problem((t) => t.tunnel.noPassword, "PERMISSION_DENIED");
    return authtoken ? undefined : new Problem((t) => t.tunnel.noToken(provider), "PARAM_INVALID");
  }

  private async apply(choice: TunnelChoice): Promise<void> {
    this.held?.stop.abort();
    await this.held?.ended;
    this.held = this.url = this.problem = undefined;
    this.choice = choice;
    this.core.secrets.add(choice.authtoken);
    if (!choice.enabled) return;

    const refusal = this.refusalOf(choice);
    if (refusal) return this.fail(refusal);
    const stop = new AbortController();
    this.held = { stop, ended: this.standBy(stop.signal) };
    await this.asked.tell(null);
  }

  /** The wait for the lock may last for months, so it is tried only now and then. */
  private async standBy(off: AbortSignal): Promise<void> {
    while (!off.aborted) {
      const release = await this.core.cluster.claim([stored], { signal: AbortSignal.timeout(1) }).catch(() => {});
      if (release) {
        [this.holding, this.url, this.problem] = [true, undefined, undefined];
        this.report();
        await this.hold(off);
        this.holding = false;
        return release();
      }
      await sleep(standByMs, undefined, { signal: off }).catch(() => {});
    }
  }

  private report(): void {
    const problem = this.problem?.say(wording(this.core.settings.locale));
    if (this.holding) void this.states.tell({ url: this.url, problem });
  }

  private async hold(off: AbortSignal): Promise<void> {
    const { dataDir, caFile } = this.core.settings;
    const settings = { authtoken: "", ...this.choice };
    for (let failures = 1; !off.aborted; failures++) {
      const over = new AbortController();
      const signal = AbortSignal.any([off, over.signal]);
      const since = Date.now();
      const cause = await providers[settings.provider]({
        settings,
        target: this.target,
        dataDir,
        caFile,
        signal,
        opened: (url) => signal.aborted || this.open(url),
        dropped: (why) => signal.aborted || this.fail(why),
      }).catch((error: unknown) => error);
      over.abort();
      if (off.aborted) return;
      this.fail(cause ?? new Problem((t) => t.tunnel.ended));
      // One that opens and drops at once is still failing.
      if (Date.now() - since > longestPauseMs) failures = 1;
      await sleep(backOffMs(failures, longestPauseMs), undefined, { signal: off }).catch(() => {});
    }
  }

  private open(url: string): void {
    if (url !== this.url) this.core.log.info({ url }, "The tunnel is open");
    this.url = url;
    this.problem = undefined;
    this.report();
  }

  private fail(cause: unknown): void {
    const { log, settings } = this.core;
    const problem = cause instanceof Problem ? cause : new Problem((t) => t.tunnel.failed(messageOf(cause)));
    if (problem.message !== this.problem?.message)
      log.warn({ cause: problem.say(wording(settings.locale)) }, "The tunnel is not open");
    this.url = undefined;
    this.problem = problem;
    this.report();
  }
}
