import type { WebSocket, WebSocketServer } from "ws";
import { z } from "zod";
import { atLeast, KeyedQueue, messageOf, type Settings } from "../model/index.ts";
import { wording } from "../wording/index.ts";
import { authenticate, bearerIn, checkSite } from "./guard.ts";
import { valid } from "./handle.ts";
import type { Instance } from "./instance.ts";
import type { Upgrade } from "./sockets.ts";

const heartbeatMs = 15_000;
const closeCodes = { failed: 1011, signedOut: 4401 };
const query = z.object({
  seq: z.coerce
    .number()
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .optional(),
  token: z.string().optional(),
});

/** The WebSocket of live events. */
export function eventsSocket(instance: Instance, settings: Settings): Upgrade {
  const t = wording(settings.locale);
  let loading: Promise<WebSocketServer> | undefined;

  return async (url, request, connection, head) => {
    const { headers } = request;
    checkSite(headers, settings.server, t, instance.services.tunnel.url);
    const { seq, token: inQuery } = valid(query, Object.fromEntries(url.searchParams));
    // A browser can set no header but this one.
    const offered = /(?:^|[ ,])bearer\.([\w-]+)/.exec(headers["sec-websocket-protocol"] ?? "")?.[1];
    const token = bearerIn(headers) ?? offered ?? inQuery ?? "";
    await authenticate(instance.services, token, t);

    const from = Math.min(seq ?? Infinity, await instance.services.activity.lastSeq());
    loading ??= import("ws").then((ws) => new ws.WebSocketServer({ noServer: true, maxPayload: 1024 }));
    (await loading).handleUpgrade(request, connection, head, (socket) => follow(socket, instance, token, from));
  };
}

/** Reads on from `seq` whenever there is more, so catching up and following live are one thing. */
function follow(socket: WebSocket, { services, secrets, log }: Instance, token: string, seq: number): void {
  const { credentials, access, activity, feed } = services;
  const readings = new KeyedQueue();
  let due = false;
  let alive = true;
  // Waiting for each write keeps a slow client's backlog in the database.
  const send = (frame: object) => new Promise((sent) => socket.send(JSON.stringify(secrets.scrubAll(frame)), sent));

  async function read() {
    due = false;
    while (socket.readyState === socket.OPEN) {
      const caller = await credentials.authenticate(token);
      if (!caller) return socket.close(closeCodes.signedOut, "The token has ended");
      const more = await activity.after(seq, {
        person: caller.person,
        projects: await access.projects(caller),
        seesResults: async (project) => atLeast((await access.actor(caller, project)).rank, "developer"),
      });
      if (more.seq === seq) return;
      for (const news of more.news) await send(news);
      ({ seq } = more);
    }
  }

  const inTurn = (work: () => Promise<unknown>) =>
    void readings.run("", work).catch((error) => {
      log.error({ error: messageOf(error) }, "Events could not be read");
      socket.close(closeCodes.failed);
    });
  const beat = () => inTurn(() => read().then(() => send({ type: "heartbeat", seq })));

  const stopListening = feed.watch(() => {
    if (due) return;
    due = true;
    inTurn(read);
  });
  const heart = setInterval(() => {
    if (!alive) return socket.terminate();
    alive = false;
    socket.ping();
    beat();
  }, heartbeatMs);
  socket.on("pong", () => (alive = true)).on("error", () => socket.terminate());
  socket.once("close", () => {
    clearInterval(heart);
    stopListening();
  });
  beat();
}
