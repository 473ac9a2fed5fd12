import { randomBytes } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import type { WebSocket } from "ws";
import { z } from "zod";
import type { Terminal } from "../services/index.ts";

export const terminalPath = "/api/terminal";
export const terminalSize = z.object({ cols: z.int().min(2).max(500), rows: z.int().min(1).max(200) });

const frame = z.discriminatedUnion("type", [
  z.object({ type: z.literal("keys"), keyboard: z.string().max(50), seq: z.int(), keys: z.string() }),
  terminalSize.extend({ type: z.literal("size") }),
]);

interface Pass {
  terminal: Terminal;
  /** Whether its holder would still be given one. */
  holds(): Promise<boolean>;
}

const passes = new Map<string, Pass>();
const ticketMs = 30_000;
const beatMs = 5000;
const mostBuffered = 8 * 1024 * 1024;
const closeCodes = { ended: 4000, refused: 4403, wrongNode: 4421 };
/** Begins every ticket that this process gives out. */
const issuer = randomBytes(6).toString("base64url");
const longestReason = 123;

/** A browser cannot put a header on a WebSocket, and a token must stay out of addresses. So this path has a ticket. */
export function passInto(pass: Pass, node?: string): string {
  const ticket = issuer + randomBytes(24).toString("base64url");
  passes.set(ticket, pass);
  setTimeout(() => passes.delete(ticket), ticketMs).unref();
  return `${terminalPath}?${new URLSearchParams({ ticket, ...(node && { node }) })}`;
}

/** Joins a socket to the terminal that its ticket names. A ticket works once. */
export async function upgradeToTerminal(url: URL, request: IncomingMessage, connection: Duplex, head: Buffer) {
  const { WebSocketServer } = await import("ws");
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 64 * 1024 });
  sockets.handleUpgrade(request, connection, head, (socket) => join(socket, url.searchParams));
}

function join(socket: WebSocket, query: URLSearchParams): void {
  socket.on("error", () => socket.terminate());
  const ticket = query.get("ticket") ?? "";
  // A load balancer has sent the socket to another node than the request for its ticket.
  const node = !ticket.startsWith(issuer) && URL.parse(query.get("node") ?? "")?.origin;
  if (node) return socket.close(closeCodes.wrongNode, node.slice(0, longestReason));
  const pass = passes.get(ticket);
  if (!pass) return socket.close(closeCodes.refused);
  passes.delete(ticket);
  const { terminal } = pass;

  // A viewer that falls far behind reconnects, and gets the screen instead of the backlog.
  const send = (message: object) =>
    socket.bufferedAmount > mostBuffered ? socket.terminate() : socket.send(JSON.stringify(message));
  const { screen, leave } = terminal.watch((text) => send({ type: "output", text }));
  send({ type: "screen", text: screen });

  const beat = setInterval(async () => {
    if (await pass.holds().catch(() => false)) send({ type: "beat" });
    else socket.close(closeCodes.refused);
  }, beatMs);
  void terminal.ended.then(() => socket.close(closeCodes.ended));
  socket.on("close", () => {
    clearInterval(beat);
    leave();
  });

  socket.on("message", (data) => {
    if (socket.readyState !== socket.OPEN) return;
    try {
      const message = frame.parse(JSON.parse(String(data)));
      if (message.type === "size") return terminal.resize(message);
      terminal.type(message.keyboard, message.seq, message.keys);
      send({ type: "typed", seq: message.seq });
    } catch {
      socket.close(1008);
    }
  });
}
