import { type McpHost, McpServer } from "../../mcp/index.ts";
import { credentialsOf } from "../../model/credentials.ts";
import type { McpServerSettings } from "../../model/index.ts";

export type ServerList = Record<string, McpServerSettings>;

export interface Configured {
  server: McpServer;
  settings: McpServerSettings;
}

/** The servers that run: those that are configured, and those that a turn still holds. */
export class Servers {
  configured: Configured[] = [];
  private readonly running = new Map<string, McpServer>();
  private readonly holds = new Set<McpServer[]>();
  private readonly closing = new Set<Promise<void>>();

  constructor(private readonly host: McpHost) {}

  configure(list: ServerList): void {
    this.configured = Object.entries(list).map(([name, settings]) => {
      // Who has a server, and what asks, can change without a restart.
      const { projects: _, allow: _allow, ...launch } = settings;
      for (const secret of credentialsOf(launch)) this.host.secrets.add(secret);
      const key = JSON.stringify([name, launch]);
      const server = this.running.get(key) ?? new McpServer(name, settings, this.host);
      this.running.set(key, server);
      return { server, settings };
    });
    this.closeUnused();
  }

  /** Keeps servers running until `ended`, whatever becomes of the settings. */
  hold(servers: McpServer[], ended: AbortSignal): void {
    if (ended.aborted) return;
    this.holds.add(servers);
    ended.addEventListener("abort", () => {
      this.holds.delete(servers);
      this.closeUnused();
    });
  }

  async close(): Promise<void> {
    this.holds.clear();
    this.configure({});
    await Promise.all(this.closing);
  }

  private closeUnused(): void {
    const used = new Set([this.configured.map(({ server }) => server), ...this.holds].flat());
    for (const [key, server] of this.running) {
      if (used.has(server)) continue;
      this.running.delete(key);
      const closing = server.close().finally(() => this.closing.delete(closing));
      this.closing.add(closing);
    }
  }
}
