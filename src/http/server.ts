import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { hostname } from "node:os";
import { Router } from "@koa/router";
import Koa from "koa";
import { messageOf } from "../model/problem.ts";
import type { Settings } from "../model/settings.ts";
import { wording } from "../wording/index.ts";
import { browserSocket } from "./browser-socket.ts";
import { serveConsole } from "./console.ts";
import { eventsSocket } from "./events-socket.ts";
import { handle } from "./handle.ts";
import { answerErrors, HttpError } from "./http-error.ts";
import type { Instance } from "./instance.ts";
import { oauthCallback, oauthCallbackPath } from "./oauth-callback.ts";
import type { Route } from "./route.ts";
import { routes } from "./routes/index.ts";
import { serveSockets } from "./sockets.ts";
import { statusRoute } from "./status-checks.ts";
import { terminalPath, upgradeToTerminal } from "./terminal-socket.ts";
import { webhook, webhookLimits } from "./webhook.ts";

export interface HttpServer {
  url: string;
  /** Answers that this node is alive and not ready, until it has an instance again. */
  standBy(): Promise<void>;
  resume(instance: Instance, settings: Settings): Promise<void>;
  /** Stops listening, and gives requests in flight a moment to finish. */
  close(): Promise<void>;
}

const sparePorts = 100;
const closingMs = 2000;

/** Serves the API, webhooks, health checks and the console. With no config file, a busy port moves to the next free one. */
export async function serve(instance: Instance, settings: Settings, extra: Route[] = []): Promise<HttpServer> {
  const server = createServer();
  // Longer than the minute for which proxies keep a connection, so that they never write to one that is closing.
  server.keepAliveTimeout = 65_000;
  const { host, port } = settings.server;
  await listen(server, host, port, settings.file ? port : Math.min(port + sparePorts, 65_535));
  const at = (name: string) => `http://${isIPv6(name) ? `[${name}]` : name}:${(server.address() as AddressInfo).port}`;
  const everywhere = host === "0.0.0.0" || host === "::";
  const url = at(everywhere ? "127.0.0.1" : host);

  let leave: (() => Promise<unknown>) | undefined;
  async function resume(present: Instance, itsSettings: Settings): Promise<void> {
    const { services, cluster } = present;
    server.removeAllListeners("request").on("request", application(present, itsSettings, extra).callback());
    const sockets = new Map([
      ["/api/events", eventsSocket(present, itsSettings)],
      ["/api/browser/relay", browserSocket(server, present)],
      [terminalPath, upgradeToTerminal],
    ]);
    const dropSockets = serveSockets(server.removeAllListeners("upgrade"), wording(settings.locale), sockets);
    leave = () => {
      leave = undefined;
      dropSockets();
      return Promise.all([services.tunnel.close(), services.terminals.close()]);
    };

    const site = (settings.server.publicUrl ?? url).replace(/\/+$/, "");
    services.mcp.logins.callbackUrl = site + oauthCallbackPath;
    services.credentials.site = site;
    await Promise.all([services.tunnel.start(url), cluster.describe({ address: everywhere ? at(hostname()) : url })]);
  }
  await resume(instance, settings);

  return {
    url,
    resume,
    async standBy() {
      if (!leave) return;
      server.removeAllListeners("upgrade").removeAllListeners("request");
      server.on("request", outage(instance, settings).callback()).closeAllConnections();
      await leave();
    },
    async close() {
      const deadline = setTimeout(() => server.closeAllConnections(), closingMs);
      await Promise.all([leave?.(), once(server.close(), "close")]);
      clearTimeout(deadline);
    },
  };
}

function outage(instance: Instance, { locale }: Settings) {
  const t = wording(locale);
  return new Koa().use(answerErrors(instance, t)).use((context) => {
    if (context.path !== "/healthz")
      throw new HttpError(503, "CONNECTION_LOST", t.cluster.databaseDown, t.cluster.databaseFix, {
        "Retry-After": "2",
      });
    context.body = { status: "ok" };
  });
}

function application(instance: Instance, settings: Settings, extra: Route[]) {
  const router = new Router();
  for (const [platform, megabytes] of Object.entries(webhookLimits)) {
    router.post(`/webhooks/${platform}`, webhook(platform, megabytes, instance));
  }
  // A plugin's platform. Any other name is a trigger's.
  router.post("/webhooks/:platform", (context, next) => {
    const { platform = "" } = context.params;
    return instance.adapter(platform)?.webhook ? webhook(platform, 1, instance)(context, next) : next();
  });
  router.get("/api/status", handle(statusRoute(settings), instance, settings));
  router.get(oauthCallbackPath, oauthCallback(instance));
  router.get("/healthz", (context) => {
    context.body = { status: "ok" };
  });
  router.get("/readyz", (context) => {
    const down = instance.connections().flatMap(({ platform, connected }) => (connected ? [] : [platform]));
    if (down.length > 0) {
      const fix = "The operator's log has the cause. Deckhand keeps trying.";
      throw new HttpError(503, "CONNECTION_LOST", `Not connected to ${down.join(", ")}.`, fix);
    }
    context.body = { status: "ok" };
  });
  for (const route of [...routes, ...extra]) {
    // Without its last slash, a path matches with one or without.
    const path = route.path.replace(/\{(\w+)\}/g, ":$1").replace(/\/$/, "");
    router.register(path, [route.method], handle(route, instance, settings));
  }

  const app = new Koa();
  // Only a connection that broke gets this far.
  app.on("error", (error) => instance.log.debug({ error: messageOf(error) }, "A connection failed"));
  return app
    .use(answerErrors(instance, wording(settings.locale)))
    .use(router.routes())
    .use(serveConsole)
    .use(() => {
      throw new HttpError(404, "NOT_FOUND", "There is no such route.", "Check the path and the method.");
    });
}

async function listen(server: Server, host: string, port: number, lastPort: number): Promise<void> {
  try {
    await once(server.listen({ host, port, backlog: 2048 }), "listening");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EADDRINUSE" && port < lastPort) return listen(server, host, port + 1, lastPort);
    const message =
      code === "EADDRINUSE"
        ? `Port ${port} on ${host} is in use. Stop the program that holds it, or change server.port.`
        : `Cannot listen on ${host}, port ${port} (${code}). Check server.host and server.port.`;
    throw new Error(message, { cause: error });
  }
}
