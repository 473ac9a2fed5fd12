import type { Log, Secrets } from "../model/index.ts";
import type { Sandbox } from "../sandbox/index.ts";

/** What a backend is made with. */
export interface BackendHost {
  dataDir: string;
  /** The id of that folder. An agent's own session is good only on the machine that made it. */
  machine?(): string;
  /** How long an idle thread's agent home is kept. */
  homeDays?: number;
  sandbox: Sandbox | undefined;
  log: Log;
  secrets: Secrets;
}
