import type { z } from "zod";
import type { Adapter } from "../model/adapter.ts";
import type { Inbound } from "../model/inbound.ts";
import type { Log } from "../model/log.ts";
import type { Secrets } from "../model/secrets.ts";
import type { Settings } from "../model/settings.ts";
import type { Core, Services } from "../services/index.ts";

/** What the HTTP server needs of a running Deckhand. */
export interface Instance {
  cluster: Core["cluster"];
  log: Log;
  secrets: Secrets;
  sandboxed: boolean;
  adapter(platform: string): Pick<Adapter, "webhook"> | undefined;
  connections(): { platform: string; connected: boolean }[];
  services: Services;
  /** Gives the dispatcher an event, and resolves when it has been handled. */
  handle(event: Inbound): Promise<void>;
  /** The shape of config.yaml's `mcp` section, and the servers that the database holds. */
  mcpSettings: { schema: z.ZodType<Settings["mcp"]>; stored(): Promise<Settings["mcp"]["servers"]> };
  callsThisMonth(): Promise<Record<string, number>>;
}
