import { randomUUID } from "node:crypto";
import { type WebSocket, WebSocketServer } from "ws";
import type { Loopback } from "../loopback.ts";
import type { Attempt, Transport } from "./deliveries.ts";
import { app } from "./workspace.ts";

const hello = { type: "hello", connection_info: { app_id: app.id } };
const refreshNoticeMs = 10_000;

/** Slack's end of Socket Mode. */
export class SocketTransport implements Transport {
  /** What the next sockets get in place of `hello`, one frame each. */
  readonly greetings: object[] = [];
  /** Whether the sockets take turns. Otherwise the newest gets everything. */
  spread = false;
  private sent = 0;
  private readonly server: WebSocketServer;
  private readonly tickets = new Set<string>();
  /** Greeted and not silenced, oldest first, each with the envelopes that it has yet to acknowledge. */
  private readonly live = new Map<WebSocket, Map<string, (acked: boolean) => void>>();

  constructor(
    private readonly http: Loopback,
    private readonly onConnect: () => void,
  ) {
    this.server = new WebSocketServer({
      server: http.server,
      autoPong: false,
      verifyClient: ({ req }, done) => done(this.tickets.delete(req.url ?? "")),
    });
    this.server.on("connection", (socket) => this.greet(socket));
  }

  get connected(): boolean {
    return this.live.size > 0;
  }

  get open(): number {
    return this.server.clients.size;
  }

  /** A URL that is good for one connection. */
  issueUrl(): string {
    const path = `/link/?ticket=${randomUUID()}`;
    this.tickets.add(path);
    return this.http.url.replace("http", "ws") + path;
  }

  send({ kind, payload, retry }: Attempt, settle: (acked: boolean) => void): void {
    const [socket, awaited] = [...this.live].at(this.spread ? this.sent++ % this.live.size : -1) ?? [];
    const envelope_id = randomUUID();
    const retried = kind === "events_api" && { retry_attempt: retry, retry_reason: retry ? "timeout" : "" };
    const accepts_response_payload = kind === "slash_commands";
    awaited?.set(envelope_id, settle);
    socket?.send(JSON.stringify({ envelope_id, type: kind, payload, accepts_response_payload, ...retried }));
  }

  sendFrame(frame: unknown): void {
    for (const socket of this.live.keys()) socket.send(typeof frame === "string" ? frame : JSON.stringify(frame));
  }

  refresh(): void {
    this.sendFrame({ type: "disconnect", reason: "warning" });
    for (const socket of this.live.keys()) setTimeout(() => socket.close(), refreshNoticeMs).unref();
  }

  drop(how: "close" | "silence"): void {
    for (const socket of this.server.clients) {
      this.forget(socket);
      if (how === "close") socket.terminate();
    }
  }

  async close(): Promise<void> {
    this.drop("close");
    this.server.close();
  }

  private greet(socket: WebSocket): void {
    socket.on("error", () => socket.terminate());
    socket.on("close", () => this.forget(socket));
    socket.on("ping", (data) => this.live.has(socket) && socket.pong(data));
    socket.on("message", (data) => {
      const id = /"envelope_id":\s*"([^"]+)"/.exec(String(data))?.[1] ?? "";
      const awaited = this.live.get(socket);
      awaited?.get(id)?.(true);
      awaited?.delete(id);
    });
    const greeting = this.greetings.shift() ?? hello;
    socket.send(JSON.stringify(greeting === hello ? { ...hello, num_connections: this.live.size + 1 } : greeting));
    if (greeting !== hello) return;
    this.live.set(socket, new Map());
    this.onConnect();
  }

  private forget(socket: WebSocket): void {
    const awaited = this.live.get(socket);
    this.live.delete(socket);
    for (const settle of awaited?.values() ?? []) settle(false);
  }
}
