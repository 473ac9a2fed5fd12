import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import type { WebSocket, WebSocketServer } from "ws";
import { messageOf, Problem } from "../model/index.ts";
import type { Instance } from "./instance.ts";
import type { Upgrade } from "./sockets.ts";

/** A report holds a screenshot. */
const largestMessage = 16_000_000;
/** What a socket may take before it has said which browser it is. */
const greeting = { ms: 10_000, bytes: 4096 };

/** The WebSocket that extensions connect to. */
export function browserSocket(server: Server, { services, cluster, log }: Instance): Upgrade {
  let loading: Promise<WebSocketServer> | undefined;
  services.browsers.console = () => ({
    urls: [services.tunnel.url, services.credentials.site, ...cluster.peers.map(({ address }) => address)].flatMap(
      (url) => (url && URL.canParse(url) ? url : []),
    ),
    port: (server.address() as AddressInfo).port,
  });

  function greet(socket: WebSocket, connection: Duplex): void {
    let bytes = 0;
    const count = (chunk: Buffer) => (bytes += chunk.length) > greeting.bytes && socket.terminate();
    const deadline = setTimeout(() => socket.terminate(), greeting.ms).unref();
    connection.on("data", count);
    socket.on("error", () => socket.terminate());
    socket.once("message", (first) => {
      clearTimeout(deadline);
      connection.off("data", count);
      services.browsers.greet(socket, first).catch((error) => {
        log.error({ error: messageOf(error) }, "A browser could not be connected");
        socket.terminate();
      });
    });
  }

  return async (_, request, connection, head) => {
    // A web page always shows its own origin, and has no business here.
    if (!(request.headers.origin ?? "chrome-extension://").startsWith("chrome-extension://"))
      throw new Problem(() => "Only the extension may connect here.", "PERMISSION_DENIED");
    loading ??= import("ws").then((ws) => new ws.WebSocketServer({ noServer: true, maxPayload: largestMessage }));
    (await loading).handleUpgrade(request, connection, head, (socket) => greet(socket, connection));
  };
}
