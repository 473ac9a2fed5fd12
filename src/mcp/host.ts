import type { Cluster } from "../cluster/index.ts";
import type { Log, Secrets } from "../model/index.ts";
import type { Tx, Vault } from "../store/index.ts";

/** What MCP servers need of Deckhand. */
export interface McpHost {
  /** Where programs run. No agent can write there. */
  cwd: string;
  dataDir: string;
  vault: Vault;
  cluster: Cluster;
  /** Tells every node that a server has new tokens. */
  granted(tx: Tx, server: string): void;
  log: Log;
  secrets: Secrets;
}

/** The server takes OAuth, and there is no token that it accepts. */
export class LoginNeeded extends Error {
  constructor(name: string) {
    super(`An admin must sign in first, with /mcp login ${name}.`);
  }
}
