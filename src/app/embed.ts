import { loadSettings } from "../config/load-settings.ts";
import type { Plugin } from "../plugins/plugin.ts";
import type { Services } from "../services/index.ts";
import { wording } from "../wording/index.ts";
import type { LogLevel } from "./log.ts";

export interface DeckhandOptions {
  /** The path of a config.yaml, or what one would hold. By default `./config.yaml`, if it is there. */
  config?: string | object;
  /** Besides those that the config lists. */
  plugins?: (Plugin | { use: Plugin; projects?: string[]; config?: unknown })[];
  /** False leaves out the API, the webhooks and the console. */
  http?: boolean;
  /** Where API keys and `${NAME}` are looked up. By default `process.env`. */
  env?: Record<string, string | undefined>;
  logLevel?: LogLevel;
}

export interface Deckhand {
  /** The address of the API and the console, once it has started. */
  readonly url: string | undefined;
  /** For `/claim`, while a platform is configured and there is no admin. */
  readonly claimCode: string | undefined;
  /** What the built-in commands are made of. On PostgreSQL they are made anew after an outage, so do not keep them. */
  readonly services: Services;
  /** Serves HTTP, and resolves once each platform has connected or failed once. One that fails is tried again. */
  start(): Promise<void>;
  /** Resolves when nothing is running or undelivered, except turns that wait for an approval. */
  idle(): Promise<void>;
  /** Lets running work finish for a while. What is left goes on after the next start. */
  stop(): Promise<void>;
}

/**
 * Makes a Deckhand inside your own program. It throws if the config has a mistake, or a plugin that was passed here
 * cannot be set up.
 *
 * @example
 * const deckhand = await createDeckhand({ config: "config.yaml", plugins: [ping] });
 * await deckhand.start();
 */
export async function createDeckhand(options: DeckhandOptions = {}): Promise<Deckhand> {
  const { config, http = true, env = process.env, logLevel } = options;
  const plugins = (options.plugins ?? []).map((given) => ({
    config: {},
    ...("use" in given ? given : { use: given }),
  }));
  const source = typeof config === "string" ? { file: config } : { config };
  const settings = loadSettings({ ...source, cwd: process.cwd(), env, plugins });
  // A plugin that imports this package for its helpers loads none of the rest.
  const server = await (await import("./server.ts")).Server.open(settings, { logLevel, http: http && [] });

  const broken = server.deckhand.services.plugins.all.find(({ error, source: path }) => error && !path);
  if (broken?.error) {
    await server.stop();
    throw new Error(wording("en").plugin.broken(broken.name, broken.error.message));
  }

  return {
    get url() {
      return server.url;
    },
    get claimCode() {
      return server.deckhand.claimCode;
    },
    get services() {
      return server.deckhand.services;
    },
    idle: () => server.deckhand.idle(),
    start: () => server.start(),
    stop: () => server.stop(),
  };
}
