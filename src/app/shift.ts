import { setTimeout as sleep } from "node:timers/promises";
import { departures } from "../cluster/index.ts";
import type { Dispatcher } from "../dispatcher/index.ts";
import type { Gateway } from "../gateway/index.ts";
import { waitAtMost } from "../model/index.ts";
import type { Core, Services } from "../services/index.ts";
import type { CallCounts } from "./call-counts.ts";
import type { Connection } from "./connection.ts";
import type { PluginHost } from "./plugin-host.ts";

interface Parts {
  core: Core;
  services: Services;
  dispatcher: Dispatcher;
  gateway: Gateway;
  plugins: PluginHost;
  calls: CallCounts;
  connections(): Connection[];
  /** What else holds processes, to be closed at the end. */
  closing: { close?(): unknown }[];
}

/** How long a start waits for a slow platform or clone, and a stop for running turns and then for their messages. */
const patienceMs = { start: 10_000, work: 20_000, messages: 5000 };

/** The order in which a node takes up work, and in which it lays it down. */
export class Shift {
  private stopping?: Promise<void>;

  constructor(private readonly parts: Parts) {
    const { cluster, jobs } = parts.core;
    cluster.topic(departures, () => cluster.self.ready && Promise.all([this.recover(), jobs.recover()]));
    cluster.lost.addEventListener("abort", () => void this.stop());
  }

  /** Takes up what an earlier process left. */
  async takeOver(): Promise<void> {
    const { core, plugins, gateway } = this.parts;
    try {
      await plugins.activate();
      await core.cluster.describe({ ready: true });
      await gateway.retryFailed();
      await this.recover();
      await core.jobs.start();
    } catch (error) {
      await this.stop();
      throw error;
    }
  }

  async start(): Promise<void> {
    const { services, plugins, connections } = this.parts;
    services.retention.start();
    const bound = services.bindings.start().then(() => Promise.all([services.mcp.start(), services.triggers.start()]));
    await patiently([
      bound,
      services.workspaces.adopt(),
      plugins.open(),
      ...connections().map((connection) => connection.open()),
    ]);
  }

  idle(): Promise<void> {
    return quiet(() => this.working || this.parts.gateway.busy);
  }

  stop(): Promise<void> {
    return (this.stopping ??= this.layDown());
  }

  /** Cards first, then the turns that write to them, then what is to follow. */
  private async recover(): Promise<void> {
    const { gateway, services, dispatcher } = this.parts;
    for (const part of [gateway, services.turns, dispatcher]) await part.recover();
  }

  private get working(): boolean {
    const { core, services, dispatcher } = this.parts;
    return dispatcher.busy || services.turns.busy || core.jobs.busy || core.store.busy;
  }

  private async layDown(): Promise<void> {
    const { core, services, dispatcher, gateway, plugins, calls, connections, closing } = this.parts;
    const { cluster, jobs, store } = core;
    const member = () => !cluster.lost.aborted;
    const hangUp = () => Promise.all(connections().map((connection) => connection.close()));

    dispatcher.drain();
    services.turns.drain();
    await cluster.describe({ ready: false }).catch(() => {});
    // With others to take them, new events and jobs go there at once.
    if (cluster.peers.some(({ ready }) => ready)) void Promise.all([hangUp(), jobs.drain()]);
    const timekeepers = Promise.all([services.triggers.close(), services.retention.close()]);
    await quiet(() => member() && this.working, patienceMs.work);

    const jobsStopped = jobs.stop();
    services.turns.suspend();
    await quiet(() => !services.turns.settled || (member() && (jobs.busy || gateway.busy)), patienceMs.messages);
    gateway.stop();
    await Promise.all([hangUp(), ...[services.mcp, plugins, ...closing].map((part) => part.close?.())]);
    await patiently([timekeepers, jobsStopped, calls.save()]);
    await store.close();
  }
}

/** What is slow goes on in the background. */
export function patiently(work: Promise<unknown>[]): Promise<unknown> {
  return waitAtMost(patienceMs.start, Promise.all(work));
}

/** Work passes from one part to the next between ticks, so it is over only when a look after a pause finds none. */
async function quiet(busy: () => boolean, limitMs = Infinity): Promise<void> {
  const deadline = Date.now() + limitMs;
  do await sleep(5);
  while (busy() && Date.now() < deadline);
}
