import { spawnSync } from "node:child_process";
import { once } from "node:events";
import type { Deckhand } from "../app/deckhand.ts";
import { Server } from "../app/server.ts";
import { loadSettings } from "../config/load-settings.ts";
import { Problem } from "../model/problem.ts";
import type { Settings } from "../model/settings.ts";
import { wording } from "../wording/index.ts";
import { status } from "../wording/status.ts";
import { logRejections } from "./log-rejections.ts";
import { signalled } from "./signalled.ts";
import { tryDemoRoute } from "./try-demo.ts";

/** `deckhand start`: serves until a signal comes, then drains. */
export async function start(options: { config?: string }): Promise<void> {
  const stopRequested = signalled("SIGTERM", "SIGINT");
  const fixed = loadSettings({ file: options.config, cwd: process.cwd(), env: process.env });
  const t = status[fixed.locale];

  const server = await Server.open(fixed, { http: [tryDemoRoute()] }).catch((error: unknown) => {
    throw error instanceof Problem ? new Error(error.say(wording(fixed.locale))) : error;
  });
  logRejections(server.deckhand.log);
  await server.start();

  const { deckhand, settings, passwordFile, url = "" } = server;
  const { credentials } = deckhand.services;
  const link = await credentials.link(await credentials.firstAdmin());
  const offerDemo = !settings.defaultBackend && process.stdin.isTTY && process.stdout.isTTY;
  const signIn = wording(settings.locale).settings.signInLink(link.url);
  // One write, so that whoever waits for the last line has the others too.
  console.log([...notices(deckhand, settings, passwordFile), signIn, t.ready(url)].join("\n"));
  if (offerDemo) console.log(t.pressEnter);

  const wantsDemo = await Promise.race([stopRequested, ...(offerDemo ? [once(process.stdin, "data")] : [])]);
  if (!wantsDemo && process.stdout.isTTY) console.log(`\n${t.stopping}`);
  await server.stop();
  if (wantsDemo) process.exitCode = runDemo();
}

function* notices(deckhand: Deckhand, settings: Settings, passwordFile?: string): Generator<string> {
  const t = status[settings.locale];
  const connections = deckhand.connections();

  if (!settings.defaultBackend) yield t.noModel;
  if (connections.length === 0) yield t.noPlatform;
  if (!settings.defaultBackend || connections.length === 0) {
    yield `  npm run demo (or deckhand demo)   ${t.demo}`;
    yield `  npm run chat (or deckhand chat)   ${t.chat}`;
  }
  if (!deckhand.sandboxed) yield t.noSandbox(settings.sandbox === "off");
  if (settings.gitlab && !settings.gitlab.webhookSecret) yield t.noWebhookSecret;
  for (const { platform, connected } of connections) if (!connected) yield t.down(platform);
  for (const { name, error } of deckhand.services.plugins.all)
    if (error) yield deckhand.secrets.scrub(t.pluginLeftOut(name, error.say(wording(settings.locale))));
  if (passwordFile) yield t.password(passwordFile);
  if (deckhand.claimCode) yield t.claim(deckhand.claimCode);
}

/** In a process of its own, which has none of this one's signal handlers. */
function runDemo(): number {
  process.stdin.pause();
  return spawnSync(process.execPath, [...process.argv.slice(1, 2), "demo"], { stdio: "inherit" }).status ?? 1;
}
