import { EventEmitter, once } from "node:events";
import type { WebSocket } from "ws";
import { notPaired } from "./addresses.ts";
import { Connection } from "./connection.ts";

/** Chrome wakes a suspended service worker every 30 seconds. */
const reconnectMs = 35_000;
const elsewhere =
  "The browser is now connected to another Deckhand node, which this turn cannot reach. Ask the user to send a new message, whose turn will run there.";

/** What the relay shares with those of other nodes. */
export interface Sightings {
  report(browserId: string, connected: boolean): void;
  isElsewhere(browserId: string): boolean;
}

/** One run's hold on one browser. */
export interface Lease {
  browserId: string;
  /** Aborts when the run ends, or the owner takes control back. */
  signal: AbortSignal;
  /** The present connection. It waits a while for one. */
  connection(stopped: AbortSignal): Promise<Connection>;
}

/** The browsers that are connected to this process, and which run holds each. */
export class Relay {
  private readonly connections = new Map<string, Connection>();
  private readonly holders = new Map<string, { runId: string; revoked: AbortController }>();
  private readonly arrivals = new EventEmitter().setMaxListeners(0);
  /** It starts from the clock, so that it rises across restarts too. */
  private generation = Date.now();

  constructor(private readonly sightings: Sightings) {}

  /** Takes over from the browser's earlier connection, if that is still open. */
  connect(browserId: string, socket: WebSocket, address: string, unpair: () => void): Connection {
    this.connections.get(browserId)?.close();
    const connection = new Connection(socket, ++this.generation, address, {
      unpair,
      takenBack: () => this.revoke(browserId, "The user took control of the browser back. Leave it alone."),
      closed: () => {
        this.connections.delete(browserId);
        this.sightings.report(browserId, false);
      },
    });
    this.connections.set(browserId, connection);
    this.sightings.report(browserId, true);
    this.arrivals.emit(browserId);
    return connection;
  }

  private isConnected(browserId: string): boolean {
    return this.connections.has(browserId);
  }

  /** Of these browsers, the one that connected last; with none connected, the first. */
  choose(browserIds: string[]): string | undefined {
    return [...this.connections.keys()].findLast((id) => browserIds.includes(id)) ?? browserIds[0];
  }

  lease(browserId: string, runId: string, ended: AbortSignal): Lease {
    ended.throwIfAborted();
    const holder = this.holders.get(browserId);
    if (holder) throw new Error(`Run ${holder.runId} is using the browser. One run may use it at a time.`);

    const revoked = new AbortController();
    this.holders.set(browserId, { runId, revoked });
    ended.addEventListener("abort", () => {
      this.holders.delete(browserId);
      this.connections.get(browserId)?.tell({ type: "release" });
    });
    const signal = AbortSignal.any([ended, revoked.signal]);
    return { browserId, signal, connection: (stopped) => this.reach(browserId, AbortSignal.any([signal, stopped])) };
  }

  forget(browserId: string): void {
    this.revoke(browserId, "The browser was unpaired.");
    this.connections.get(browserId)?.close(notPaired);
  }

  /** It has connected to another node, where another run may take it. */
  moved(browserId: string): void {
    this.revoke(browserId, elsewhere);
    this.connections.get(browserId)?.close();
  }

  private revoke(browserId: string, why: string): void {
    this.holders.get(browserId)?.revoked.abort(new Error(why));
  }

  private async reach(browserId: string, stopped: AbortSignal): Promise<Connection> {
    if (!this.isConnected(browserId)) {
      if (this.sightings.isElsewhere(browserId)) throw new Error(elsewhere);
      const patience = AbortSignal.timeout(reconnectMs);
      await once(this.arrivals, browserId, { signal: AbortSignal.any([stopped, patience]) }).catch(() => patience);
    }
    stopped.throwIfAborted();
    const connection = this.connections.get(browserId);
    if (!connection) throw new Error("The browser is not connected. Ask the user to open it, with the extension on.");
    return connection;
  }
}
