import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { loadSettings } from "../config/load-settings.ts";
import { type Log, messageOf, type Settings } from "../model/index.ts";

/**
 * Returns a function that gives the MCP servers in config.yaml as it is now, or as it last was without a mistake.
 * It looks when it is asked, since a file watcher's news could come after the next turn had begun.
 */
export function followMcpServers(
  { file, mcp }: Settings,
  log: Log,
  mayBeOld = false,
): () => Settings["mcp"]["servers"] {
  let { servers } = mcp;
  if (!file) return () => servers;
  const cwd = dirname(file);
  const version = () => [file, join(cwd, ".env")].map(versionOf).join();
  // A node that joins its cluster anew has the settings that its process began with.
  let seen = mayBeOld ? "" : version();

  return () => {
    try {
      const now = version();
      if (now === seen) return servers;
      const changed = seen !== "";
      seen = now;
      ({ servers } = loadSettings({ file, cwd, env: process.env }).mcp);
      if (changed) log.info({ file }, "Read the MCP servers again. Other settings change at the next start");
    } catch (error) {
      log.error({ error: messageOf(error) }, "The config has a mistake, so the MCP servers stay as they were");
    }
    return servers;
  };
}

function versionOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}
