import type { Cluster } from "../cluster/index.ts";
import type { Jobs } from "../jobs/index.ts";
import type { Backend, CodeHost, Inbound, Log, Outbox, Secrets, Settings, Tool } from "../model/index.ts";
import type { Sandbox } from "../sandbox/index.ts";
import type { Store, Tx } from "../store/index.ts";

/** The mechanisms that services are built on. */
export interface Core {
  settings: Settings;
  store: Store;
  cluster: Cluster;
  outbox: Outbox<Tx>;
  /** Puts an event in the inbox, as an adapter does. */
  receive(event: Inbound): Promise<void>;
  jobs: Jobs;
  log: Log;
  secrets: Secrets;
  /** Absent when GitLab is not configured. */
  codeHost?: CodeHost;
  backends: Map<string, Backend>;
  tools: Tool[];
  sandbox: Sandbox | undefined;
}
