import { callbackAdapter } from "../../adapters/callback/index.ts";
import { webAdapter } from "../../adapters/web/index.ts";
import { machineOf } from "../cluster/index.ts";
import { configSchema } from "../config/schema.ts";
import { Dispatcher } from "../dispatcher/index.ts";
import { Gateway } from "../gateway/index.ts";
import type { Instance } from "../http/instance.ts";
import { Jobs } from "../jobs/index.ts";
import type { Adapter, AdapterHost, Log, Secrets, Settings } from "../model/index.ts";
import { type Core, createServices, type Services } from "../services/index.ts";
import { loadSaved } from "../services/settings/saved.ts";
import { Store, Vault } from "../store/index.ts";
import { commonPassword } from "../store/shared-keys.ts";
import { createTools } from "../tools/index.ts";
import { wording } from "../wording/index.ts";
import { Backends } from "./backends.ts";
import { CallCounts } from "./call-counts.ts";
import { callbackSecret } from "./callback-secret.ts";
import { Connection } from "./connection.ts";
import { followMcpServers } from "./follow-config.ts";
import { knownSecrets } from "./known-secrets.ts";
import { createLog, type LogLevel } from "./log.ts";
import { applyNetwork } from "./network.ts";
import { Outfit, plugIn } from "./outfit.ts";
import { type AdapterFactory, loadPlatforms, Platforms } from "./platforms.ts";
import { PluginHost } from "./plugin-host.ts";
import { readAsConfig } from "./saved-settings.ts";
import { Shift } from "./shift.ts";

export interface DeckhandOptions {
  /** Adapters besides the platforms in the settings. */
  adapters?: AdapterFactory[];
  logLevel?: LogLevel;
}

export interface Deckhand extends Pick<Instance, "cluster" | "handle" | "mcpSettings"> {
  log: Log;
  secrets: Secrets;
  services: Services;
  sandboxed: boolean;
  /** Makes the first admin. Set while a platform is configured and there is none. */
  claimCode?: string;
  adapter(platform: string): Adapter | undefined;
  connections(): { platform: string; connected: boolean; error?: string }[];
  callsThisMonth(): Promise<Record<string, number>>;
  /** Resolves once each platform has connected or failed once. A platform that fails is tried again, for good. */
  start(): Promise<void>;
  /** Resolves when nothing is running or undelivered, except turns that wait for an approval. */
  idle(): Promise<void>;
  /** Lets running work finish for a while. What is left goes on after the next start. */
  stop(): Promise<void>;
}

/** Assembles Deckhand, and takes up the work that an earlier process left. `settings` gains what the console sets. */
export async function createDeckhand(settings: Settings, options: DeckhandOptions = {}): Promise<Deckhand> {
  const secrets = knownSecrets(settings);
  const log = createLog(options.logLevel ?? "info", secrets);
  await applyNetwork(settings);
  const [{ toolbox, backends }, store] = await Promise.all([
    equip(settings, log, secrets),
    Store.open(settings.dataDir, settings.database.url),
    loadPlatforms(settings),
  ]);
  try {
    return await assemble({ settings, secrets, log, store, toolbox, backends }, options);
  } catch (error) {
    await store.close();
    throw error;
  }
}

type Parts = Pick<Core, "settings" | "secrets" | "log" | "store"> & Awaited<ReturnType<typeof equip>>;

async function assemble(parts: Parts, options: DeckhandOptions): Promise<Deckhand> {
  const { settings, secrets, log, store, toolbox, backends } = parts;
  const { cluster } = store;
  if (settings.database.url) await new Vault(store, settings.dataDir).share(await commonPassword(settings));
  const calls = new CallCounts(store, settings.timezone, log);
  const hostFor = (platform: string): AdapterHost => ({
    receive: (event) => dispatcher.receive(event),
    countCall: () => calls.count(platform),
    share: (hear) => cluster.topic(`adapter ${platform}`, hear).tell,
    exclusively: (key, work) => cluster.exclusively(`${platform} ${key}`, work),
    log,
    secrets,
  });
  const platforms = new Platforms(hostFor, log);
  const others = (options.adapters ?? []).map((make) => new Connection(make(hostFor("other")), log));
  const connections = () => [...platforms.connections, ...others];

  const outfit = new Outfit(parts, platforms);
  await outfit.follow(await loadSaved({ store, settings, log }));

  const gateway = new Gateway({ store, log, secrets, settings: settings.delivery, t: wording(settings.locale) });
  const jobs = await Jobs.open(store, log, settings.database.url);
  const core: Core = {
    settings,
    store,
    cluster,
    outbox: gateway,
    // A new event must not overtake those that an earlier process left.
    receive: (event) => recovered.then(() => dispatcher.receive(event)),
    jobs,
    log,
    secrets,
    backends: backends.byName,
    tools: toolbox.tools,
    sandbox: toolbox.sandbox,
    codeHost: platforms.codeHost,
  };
  const services = createServices(core);
  services.mcp.inFile = followMcpServers(settings, log, cluster.shared);
  const dispatcher: Dispatcher = new Dispatcher(core, services, gateway);
  const running = { core, services, dispatcher, gateway };
  for (const { adapter } of connections()) plugIn(running, adapter);
  plugIn(running, webAdapter(services.sessions.cards));

  const health = () =>
    [...connections(), ...plugins.connections].map(({ adapter, connected, error }) => ({
      platform: adapter.platform,
      connected,
      error: error && secrets.scrub(error),
    }));
  services.settings.workshop = {
    fixed: outfit.fixed,
    read: readAsConfig,
    connections: health,
    async check(some, t) {
      const { checkCredentials } = await import("./checks/index.ts");
      return checkCredentials(some, { ...backends.host, t, countCall: (platform) => calls.count(platform) });
    },
    apply: (saved) => outfit.apply(saved, running),
  };
  // What another node set while this one was being assembled went unheard.
  if (cluster.shared) await services.settings.refresh();

  if (settings.server.callbackHosts.length > 0)
    gateway.serve(callbackAdapter(await callbackSecret(outfit.fixed, store)));

  const plugins = new PluginHost({ ...running, hostFor });
  const shift = new Shift({ ...running, plugins, connections, calls, closing: [toolbox, backends] });
  const recovered: Promise<void> = shift.takeOver();
  await recovered;

  return {
    cluster,
    log,
    secrets,
    services,
    sandboxed: toolbox.sandboxed,
    handle: (event) => dispatcher.handle(event),
    mcpSettings: {
      schema: configSchema.shape.mcp,
      stored: async () => (await new Vault(store, settings.dataDir).get("mcp/servers")) ?? {},
    },
    claimCode:
      platforms.connections.length + plugins.connections.length > 0
        ? await services.people.offerClaim({ atStart: true })
        : undefined,
    adapter: (platform) => dispatcher.adapters.get(platform),
    connections: health,
    callsThisMonth: () => calls.thisMonth(),

    start() {
      outfit.listening = true;
      return shift.start();
    },
    idle: () => shift.idle(),
    stop: () => shift.stop(),
  };
}

/** The tools, and the backends that share their sandbox. */
async function equip(settings: Settings, log: Log, secrets: Secrets) {
  const { dataDir } = settings;
  const toolbox = await createTools({ sandbox: settings.sandbox, hidden: [dataDir, settings.file ?? []].flat() });
  const homeDays = settings.retention.agentHomeDays;
  const backends = new Backends({
    dataDir,
    machine: () => machineOf(dataDir),
    sandbox: toolbox.sandbox,
    log,
    secrets,
    homeDays,
  });
  await backends.follow(settings);
  return { toolbox, backends };
}
