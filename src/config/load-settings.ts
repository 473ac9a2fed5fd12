import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import type { PluginEntry, Settings } from "../model/settings.ts";
import { resolveBackends } from "./backends.ts";
import { ConfigError, type Mistake } from "./config-error.ts";
import { readConfigFile } from "./config-file.ts";
import { conflicts } from "./conflicts.ts";
import { type Environment, readEnvironment } from "./environment.ts";
import { type Config, configSchema } from "./schema.ts";

export interface SettingsSource {
  /** Without it, `config.yaml` in `cwd` is read if it is there. */
  file?: string;
  cwd: string;
  env: Environment;
  /** What config.yaml would hold, in place of any file. */
  config?: object;
  /** Besides those that the config lists. */
  plugins?: PluginEntry[];
}

/**
 * Reads and checks the settings, or throws a ConfigError that lists what to fix.
 *
 * @example const settings = loadSettings({ cwd: process.cwd(), env: process.env });
 */
export function loadSettings(source: SettingsSource): Settings {
  const path = resolve(source.cwd, source.file ?? "config.yaml");
  const folder = dirname(path);
  const env = readEnvironment(folder, source.env);
  const file =
    !source.config && (source.file !== undefined || existsSync(path)) ? readConfigFile(path, env) : undefined;
  const refusal = (mistakes: Mistake[]) =>
    new ConfigError(
      source.config ? "config" : path,
      mistakes.map((mistake) => ({ ...mistake, line: file?.lineOf(mistake.path ?? []) })),
    );

  const { data: config, error } = configSchema.safeParse(file?.data ?? asText(source.config ?? {}), {
    reportInput: true,
    // Compiling a parser pays only when it is used again.
    jitless: true,
  });
  if (error) throw refusal(error.issues);

  const settings = { file: file && path, ...complete(config, folder, env) };
  settings.plugins.push(...(source.plugins ?? []));
  const mistakes = [...conflicts(settings)];
  if (mistakes.length > 0) throw refusal(mistakes);
  return settings;
}

/** As config.yaml gives its values. */
function asText(data: unknown): unknown {
  if (typeof data === "number" || typeof data === "boolean") return String(data);
  if (Array.isArray(data)) return data.map(asText);
  if (typeof data !== "object" || data === null) return data ?? undefined;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, asText(value)]));
}

function complete(config: Config, folder: string, env: Environment): Settings {
  const absolute = (path: string) =>
    resolve(
      folder,
      path.replace(/^~(?=\/|$)/, () => env.HOME ?? homedir()),
    );
  const backends = resolveBackends(config.backends, env);
  return {
    ...config,
    dataDir: absolute(config.dataDir),
    timezone: config.timezone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone,
    caFile: config.caFile && absolute(config.caFile),
    backends,
    tunnel: config.tunnel && {
      ...config.tunnel,
      authtoken: config.tunnel.authtoken ?? env[`${config.tunnel.provider.toUpperCase()}_AUTHTOKEN`],
      command: config.tunnel.command.map((word) => (/^(\.\.?|~)\//.test(word) ? absolute(word) : word)),
    },
    defaultBackend: config.defaultBackend ?? Object.keys(backends)[0],
    plugins: config.plugins.map((entry) =>
      /^[.~/]|^[^@].*\.[cm]?[jt]s$/.test(entry.use) ? { ...entry, use: absolute(entry.use) } : entry,
    ),
    // `group/shop` is a GitLab path, so a local one must say that it is local.
    projects: config.projects.map((project) =>
      /^(\.\.?|~)(\/|$)/.test(project.repo) ? { ...project, repo: absolute(project.repo) } : project,
    ),
  };
}
