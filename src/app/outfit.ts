import type { Dispatcher } from "../dispatcher/index.ts";
import type { Gateway } from "../gateway/index.ts";
import type { Adapter, Settings } from "../model/index.ts";
import type { Core, Services } from "../services/index.ts";
import type { Changeable } from "../services/settings/parts.ts";
import type { Backends } from "./backends.ts";
import { knownSecrets } from "./known-secrets.ts";
import type { Platforms } from "./platforms.ts";
import { beneath } from "./saved-settings.ts";
import { patiently } from "./shift.ts";

interface Paths {
  dispatcher: Dispatcher;
  gateway: Gateway;
}

/** Joins an adapter to both paths. */
export function plugIn({ dispatcher, gateway }: Paths, adapter: Adapter): void {
  dispatcher.adapters.set(adapter.platform, adapter);
  gateway.serve(adapter);
}

export function unplug({ dispatcher, gateway }: Paths, { platform }: Adapter): void {
  dispatcher.adapters.delete(platform);
  gateway.drop(platform);
}

/** Keeps the backends and platforms in step with config.yaml and with what is set in the console. */
export class Outfit {
  /** What config.yaml and the environment set. */
  readonly fixed: Settings;
  /** Whether a platform that is added should connect at once. */
  listening = false;

  constructor(
    private readonly parts: Pick<Core, "settings" | "secrets"> & { backends: Backends },
    readonly platforms: Platforms,
  ) {
    this.fixed = { ...parts.settings };
  }

  /** Changes the settings, and makes what they call for. It opens and closes nothing. */
  async follow(saved: Changeable): ReturnType<Platforms["follow"]> {
    const { settings, secrets, backends } = this.parts;
    knownSecrets(saved, secrets);
    const next = { ...settings, ...beneath(this.fixed, saved) };
    await backends.follow(next);
    next.defaultBackend ??= [...backends.byName.keys()][0];
    return this.platforms.follow(Object.assign(settings, next));
  }

  /** The same in a Deckhand that is running. */
  async apply(saved: Changeable, running: Paths & { core: Core; services: Services }): Promise<void> {
    const { core, services } = running;
    const { added, dropped } = await this.follow(saved);
    if (core.codeHost !== this.platforms.codeHost) {
      core.codeHost = this.platforms.codeHost;
      services.projects.forgetMirrors();
      services.fixes.catchUp.start();
    }
    for (const { adapter } of dropped) unplug(running, adapter);
    for (const { adapter } of added) plugIn(running, adapter);
    await Promise.all(dropped.map((connection) => connection.close()));
    // Another node's change can come while this one starts or stops.
    if (this.listening && core.cluster.self.ready) await patiently(added.map((connection) => connection.open()));
  }
}
