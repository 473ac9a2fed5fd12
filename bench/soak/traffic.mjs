import { until } from "../../dist/testing.js";
import { answerOf } from "../harness/answer.mjs";

export const turnsPerWave = 100;

const answer = { text: answerOf(500).text, chunks: 5 };
const tools = {
  read: () => ({ path: "README.md" }),
  grep: () => ({ pattern: "shop" }),
  bash: () => ({ command: "ls" }),
  write: (n) => ({ path: "notes.txt", content: `version ${n}\n` }),
};

/**
 * Turns in waves of a hundred. Of each wave, four call a tool in threads that go on throughout, one fails, and the rest
 * open threads of their own on Slack, Feishu and the API.
 */
export class Traffic {
  #threads = {};

  constructor(office) {
    this.office = office;
    office.model.script = ({ lastUserText, lastResult }) => {
      const [, name] = /Please (\w+)\./.exec(lastUserText);
      if (name === "fail") return { error: { status: 400, message: "No." } };
      return name in tools && lastResult === undefined
        ? { calls: [{ name, input: tools[name](office.next()) }] }
        : answer;
    };
  }

  async wave() {
    const { office } = this;
    const { slack, feishu, model } = office;
    const write = (on, where, verb) => where.threadOf(where.write(office.admins[on], `@bot Please ${verb}.`));
    const before = { slack: slack.messages.length, feishu: feishu.messages.length };
    const ended = (on, count) => {
      const cards = () => office[on].messages.slice(before[on]).filter(({ text }) => text.includes("tokens in"));
      return until(() => cards().length === count, `${count} answers on ${on}`, 120_000);
    };

    for (const name of Object.keys(tools))
      this.#threads[name] = write("slack", this.#threads[name] ?? office.channels.slack, name);
    write("slack", office.channels.slack, "fail");
    for (let n = 0; n < 55; n++) write("slack", office.channels.slack, "answer");
    for (let n = 0; n < 25; n++) write("feishu", office.channels.feishu, "answer");
    await Promise.all([ended("slack", 60), ended("feishu", 25), ...Array.from({ length: 15 }, () => this.#session())]);
    for (const log of [model.requests, model.http.requests, slack.http.requests, feishu.http.requests]) log.length = 0;
  }

  async #session() {
    const { id } = await this.office.call("POST", "/api/sessions", {});
    const stream = await this.office.call("POST", `/api/session/${id}/message`, { text: "Please answer." });
    if (!stream.includes('"status":"completed"')) throw new Error(`A session's turn ended with: ${stream.slice(-300)}`);
  }
}
