import { copyFile, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  Conversation,
  createRepository,
  simulateFeishu,
  simulateModel,
  simulateSlack,
  until,
} from "../../dist/testing.js";
import { shortAnswer, standardAnswer } from "./answer.mjs";
import { BotProcess } from "./bot-process.mjs";
import { Turn } from "./turn.mjs";

const platforms = { slack: simulateSlack, feishu: simulateFeishu };
const channelCount = 20;

/** What a scenario is handed: one bot with fresh simulators, a project, and twenty channels with a person in each. */
export class Stage {
  #turns = [];
  #simulators = [];
  #nodes = [];

  constructor(bot, suite, scenario) {
    this.suite = suite;
    const profile = suite.profile && bot === "deckhand" && `${suite.name}.${scenario.name}.cpuprofile`;
    this.bot = new BotProcess(bot, { profile });
  }

  async open() {
    this.folder = await mkdtemp(join(tmpdir(), "deckhand-bench-"));
    this.repository = await createRepository({ "README.md": "# Shop\n" }, { path: join(this.folder, "shop") });
    this.model = await this.use(simulateModel((request) => this.#answer(request)));
    this.chat = await this.use(platforms[this.suite.platform]());
    this.chat.http.roundTripMs = this.suite.roundTripMs;
    this.channels = Array.from({ length: channelCount }, () => Conversation.group(this.chat));
    this.people = this.channels.map((_, index) => this.chat.addUser(`Person${index}`));
    /** The bot's config.yaml, which a scenario may change before a start. */
    this.config = {
      server: { port: 0 },
      admins: [this.people[0].ref],
      [this.suite.platform]: this.chat.config,
      backends: { main: this.model.config() },
      projects: [{ name: "shop", repo: this.repository.path, chats: this.channels.map(({ ref }) => ref) }],
    };
  }

  /** Waits for a simulator or a server to start, and closes it with the stage. */
  async use(starting) {
    this.#simulators.push(await starting);
    return starting;
  }

  /** Starts the bot, and says when it was launched and when it was both ready and connected. */
  async start() {
    // The peers never pace themselves, so Deckhand does only where the platform would refuse it.
    const config = { delivery: { pacing: this.chat.rateLimits }, ...this.config };
    await writeFile(join(this.folder, "config.yaml"), JSON.stringify(config));
    const launchedAt = performance.now();
    await this.bot.start(this.folder);
    await until(() => this.chat.connected, "the bot's socket");
    return { launchedAt, readyAt: performance.now() };
  }

  /** Starts another node like the bot, which has started, in a folder of its own. */
  async addNode() {
    const folder = await mkdtemp(join(this.folder, "node-"));
    await copyFile(join(this.folder, "config.yaml"), join(folder, "config.yaml"));
    const node = new BotProcess(this.bot.name, {});
    node.execArgv = this.bot.execArgv;
    this.#nodes.push(node);
    await node.start(folder);
    return node;
  }

  /** Starts the bot, and has it answer everyone once, so that its code is loaded and its connections are open. */
  async startWarm() {
    await this.start();
    await this.finish(this.askMany(channelCount, shortAnswer));
  }

  /** Opens a thread with a mention, in the next channel. */
  ask(answer = standardAnswer) {
    const number = this.#turns.length;
    const seat = number % channelCount;
    const turn = new Turn(answer, this.channels[seat], this.people[seat], `Please answer question ${number}.`);
    this.#turns.push(turn);
    return turn;
  }

  askMany(count, answer) {
    return Array.from({ length: count }, () => this.ask(answer));
  }

  /** Waits until the turns have finished, time is up, or the bot has made no call for `silentMs`. Gives the rest. */
  async settle(turns, { withinMs, silentMs = Infinity }) {
    const start = performance.now();
    const lastCallAt = () => Math.max(start, ...this.#simulators.map(({ http }) => http?.requests.at(-1)?.at ?? 0));
    for (let open = turns; ; await sleep(turns.length > 1 ? 100 : 5)) {
      open = open.filter((turn) => !turn.finished);
      if (open.length === 0 || performance.now() > Math.min(start + withinMs, lastCallAt() + silentMs)) return open;
    }
  }

  /** For turns that the scenario cannot do without. */
  async finish(turns) {
    const [unfinished] = await this.settle(turns, { withinMs: 30_000 });
    if (!unfinished) return;
    const shown = unfinished.thread.messages.map(({ text }) => text);
    throw new Error(`A turn did not finish. Its thread shows ${JSON.stringify(shown)}.`);
  }

  async close() {
    await Promise.all([this.bot, ...this.#nodes].map((node) => node.stop()));
    await Promise.all(this.#simulators.map((simulator) => simulator.close()));
    await rm(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  #answer(request) {
    // A bot may put earlier messages before the one that it is answering.
    const [, number] = [...request.text.matchAll(/answer question (\d+)/g)].at(-1);
    const turn = this.#turns[number];
    turn.request ??= request;
    return turn.answer;
  }
}
