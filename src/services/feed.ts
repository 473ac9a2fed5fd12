import { EventEmitter } from "node:events";
import type { Topic } from "../cluster/index.ts";
import type { RunEvent } from "../model/index.ts";
import { tables, type Tx } from "../store/index.ts";
import type { Core } from "./core.ts";

/** The one way into the events table, which tells its listeners when there is more to read. */
export class Feed {
  private readonly news = new EventEmitter().setMaxListeners(0);
  private readonly grown: Topic<null>;

  constructor(private readonly core: Core) {
    this.grown = core.cluster.topic("events", () => this.news.emit("grown"));
  }

  append(tx: Tx, source: { projectId: string; runId: string; turnId?: string }, parts: RunEvent[]): void {
    if (parts.length === 0) return;
    const { projectId, runId, turnId = null } = source;
    const scrubbed = this.core.secrets.scrubAll(parts);
    for (const part of scrubbed) tx.insert(tables.events, { projectId, runId, turnId, part, at: Date.now() });
    tx.onCommit(() => this.news.emit("appended", runId, { projectId, parts: scrubbed }));
    tx.announce(this.grown, null);
  }

  /** Hears what this node appends, so that in a cluster each event is heard once. */
  listen(listener: (runId: string, news: { projectId: string; parts: RunEvent[] }) => void): void {
    this.news.on("appended", listener);
  }

  /** Hears that some node has appended more. Returns the way to stop watching. */
  watch(watcher: () => void): () => void {
    this.news.on("grown", watcher);
    return () => this.news.off("grown", watcher);
  }
}
