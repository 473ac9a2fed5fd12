import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import {
  Conversation,
  simulateFeishu,
  simulateGitLab,
  simulateModel,
  simulateSlack,
  until,
} from "../../src/testing/index.ts";
import { launch, scratchFolder } from "../cli/launch.ts";
import { flowsOnPostgres, testDatabase } from "./database.ts";

/** The database does not tell one platform from the other, so the flows' second pass takes only one. */
export const chatPlatforms = flowsOnPostgres ? ["slack"] : ["slack", "feishu"];

export async function simulated(starting) {
  const simulator = await starting;
  onTestFinished(() => simulator.close());
  return simulator;
}

export function simulateChat(platform, { webhooks = false } = {}) {
  return simulated(
    platform === "slack"
      ? simulateSlack({ mode: webhooks ? "http" : "socket" })
      : simulateFeishu({ mode: webhooks ? "webhook" : "websocket" }),
  );
}

/**
 * The built program, serving a team on one chat platform, with GitLab and a scripted model.
 * `acme/shop` is bound to `channel` unless `bound` is false. `config` adds to config.yaml, and may be a function of the team.
 * With `started: false` the test starts the bot itself.
 * `admin`, `lead` and `second` (maintainers), `dev` and `member` (who has no role of their own) are chat users;
 * `alice` (developer), `maya` (maintainer) and `stranger` are GitLab's.
 */
export async function team(platform, options = {}) {
  const { bound = true, files = { "README.md": "# Shop\n" }, provider, env, webhooks } = options;
  const [chat, gitlab, model] = await Promise.all([
    simulateChat(platform, { webhooks }),
    simulated(simulateGitLab()),
    simulated(simulateModel()),
  ]);
  const [admin, lead, second, dev, member] = ["Ada", "Lea", "Sam", "Dev", "Mo"].map((name) => chat.addUser(name));
  const [alice, maya, stranger] = ["alice", "maya", "stranger"].map((name) => gitlab.addUser(name));
  const shop = await gitlab.addProject("acme/shop", { files, members: { alice: "developer", maya: "maintainer" } });
  const channel = Conversation.group(chat);
  const cast = { chat, gitlab, model, shop, channel, admin, lead, second, dev, member, alice, maya, stranger };

  const members = { [lead.ref]: "maintainer", [second.ref]: "maintainer", [dev.ref]: "developer" };
  const config = {
    server: { port: 0 },
    database: await testDatabase(),
    admins: [admin.ref],
    [platform]: chat.config,
    gitlab: gitlab.config,
    backends: { main: model.config(provider) },
    // Whatever this machine has, risky commands ask.
    sandbox: "off",
    delivery: { intervalMs: 100, pacing: false },
    projects: bound ? [{ name: "shop", repo: "acme/shop", chats: [channel.ref], members }] : [],
    ...(typeof options.config === "function" ? await options.config(cast) : options.config),
  };
  const bot = new Bot(config, env, [chat, gitlab]);
  if (options.started !== false) await bot.start();
  return { ...cast, bot };
}

/** The built program, which a test can kill and start again on the same data. */
export class Bot {
  folder = scratchFolder();
  runs = [];

  constructor(config, env, platforms) {
    Object.assign(this, { config, env, platforms });
  }

  async start() {
    writeFileSync(join(this.folder, "config.yaml"), stringify(this.config));
    this.program = launch(["start"], { cwd: this.folder, env: this.env });
    this.runs.push(this.program);
    const ready = () => /ready.*?(http:\/\/[\d.:]+)/.exec(this.program.stdout);
    // A node that joins a busy cluster on a busy machine waits its turn for each write of its start.
    [, this.url] = await until(
      ready,
      () => `it to be ready after:\n${this.program.stdout}${this.program.stderr}`,
      50_000,
    );
    for (const platform of this.platforms) platform.deckhandUrl = this.url;
  }

  /** Resolves to the exit status. */
  kill(signal = "SIGKILL") {
    this.program.child.kill(signal);
    return this.program.exited;
  }

  async restart(signal) {
    await this.kill(signal);
    await this.start();
  }

  /** Everything that it has printed, over all its starts. */
  get output() {
    return this.runs.map(({ stdout, stderr }) => stdout + stderr).join("");
  }
}

/** An answer that stops after `first` until it is released. */
export function heldAnswer(first, rest = "") {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  onTestFinished(() => release());
  async function* text() {
    yield first;
    await released;
    if (rest) yield rest;
  }
  return { reply: { text: text() }, release };
}

export const call = (name, input) => ({ calls: [{ name, input }] });

/** An environment in which the program's clock starts at this time. */
export function clockAt(time) {
  const shift = `const{now}=Date,by=${Date.parse(time)}-now();Date.now=()=>now()+by`;
  return { TZ: "UTC", NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(shift)}` };
}
