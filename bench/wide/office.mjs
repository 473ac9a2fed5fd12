import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Conversation, simulateFeishu, simulateGitLab, until } from "../../dist/testing.js";
import { seed } from "./seed.mjs";

export const password = "benchmark-password";
export const alertSecret = "benchmark-alert-secret";

const automations = [
  { name: "greet", prompt: "Say hello.", triggers: [{ webhook: "alerts", secret: alertSecret }] },
  { name: "deploy", prompt: "Deploy.", requiresApproval: true },
  { name: "release", requiresApproval: true, stages: ["build", "check"].map((name) => ({ name, prompt: name })) },
];

/** A stage with every platform on, a GitLab project named shop, one admin on each platform, and an instant model. */
export class Office {
  #count = 0;

  static async open(stage, files) {
    const office = Object.assign(new Office(), { stage, model: stage.model, slack: stage.chat });
    office.feishu = await stage.use(simulateFeishu());
    office.gitlab = await stage.use(simulateGitLab());
    office.shop = await office.gitlab.addProject("acme/shop", { files, members: { ada: "maintainer" } });
    office.admins = Object.fromEntries(["slack", "feishu", "gitlab"].map((on) => [on, office[on].addUser("ada")]));
    office.channels = { slack: stage.channels[0], feishu: Conversation.group(office.feishu) };
    office.skill = join(stage.folder, "tidy");
    await mkdir(office.skill);
    await writeFile(join(office.skill, "SKILL.md"), "---\nname: tidy\ndescription: Tidies up.\n---\nTidy up.\n");

    stage.model.script = () => "Done.";
    const chats = Object.values(office.channels).map(({ ref }) => ref);
    Object.assign(stage.config, {
      server: { port: 0, password },
      admins: Object.values(office.admins).map(({ ref }) => ref),
      feishu: office.feishu.config,
      gitlab: office.gitlab.config,
      // So that a command asks for approval on every machine.
      sandbox: "off",
      review: { auto: false },
      merge: { selfApproval: true },
      plugins: [join(import.meta.dirname, "plugin.mjs")],
      projects: [{ name: "shop", repo: "acme/shop", chats, members: { [stage.people[1].ref]: "maintainer" } }],
      automations: automations.map((automation) => ({ ...automation, project: "shop" })),
    });
    return office;
  }

  get database() {
    return join(this.stage.folder, "data/deckhand.db");
  }

  /** Stops the bot, makes its database the large one, and starts it again. */
  async grow() {
    await this.stage.bot.stop();
    await seed(this.database, this.stage.config.projects[0].chats);
    await this.start();
  }

  /** For a name that has not been used yet. */
  next() {
    return ++this.#count;
  }

  async start() {
    const { bot } = this.stage;
    await this.stage.start();
    await until(() => this.feishu.connected, "the bot's connection to Feishu");
    [this.url] = /http:\/\/[\d.:]+/.exec(bot.output.slice(bot.output.lastIndexOf("is ready")));
    this.gitlab.deckhandUrl = this.url;
    this.token = (await this.call("POST", "/api/auth/login", { password })).token;
    await this.call("POST", "/api/projects/shop/sync");
  }

  /** The whole reply, parsed if it is JSON. A refusal throws. */
  async call(method, path, body, headers) {
    const response = await fetch(this.url + path, {
      method,
      headers: { "content-type": "application/json", authorization: `Bearer ${this.token}`, ...headers },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    const { ok, status } = response;
    if (!ok) throw Object.assign(new Error(`${method} ${path} answered ${status}: ${text}`), { status });
    return response.headers.get("content-type")?.startsWith("application/json") ? JSON.parse(text) : text;
  }

  /** Queues the model's replies for a turn of one tool call. */
  willCall(name, input) {
    this.model.reply({ calls: [{ name, input }] }, "Finished.");
  }

  willWrite(path = `notes/${this.next()}.txt`) {
    this.willCall("write", { path, content: `version ${this.next()}\n` });
  }
}
