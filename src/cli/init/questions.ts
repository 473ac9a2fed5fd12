import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import type { Environment } from "../../config/environment.ts";
import { among, uncurl } from "../../config/values.ts";
import { init, type InitWords } from "../../wording/init.ts";

const inChinese: Partial<Record<string, string[]>> = {
  "zh-CN": ["中文", "简体中文"],
  yes: ["是"],
  no: ["否", "不"],
  none: ["无"],
  retry: ["重试"],
  keep: ["保留"],
  skip: ["跳过"],
};

/** Asks on a terminal, or reads a pipe a line an answer. An empty answer, or the end of the input, takes the default. */
export class Questions {
  words: InitWords = init.en;
  ended = false;
  /** The variable that holds each secret, by its value. */
  readonly variables = new Map<string, string>();
  private hidden = false;
  private readonly echo = new Writable({
    write: (chunk, _, done) => {
      if (!this.hidden) process.stdout.write(chunk);
      done();
    },
  });
  private readonly input = createInterface({
    input: process.stdin,
    output: this.echo,
    terminal: Boolean(process.stdin.isTTY),
    historySize: 0,
  }).on("SIGINT", () => process.exit(130));
  private readonly lines = this.input[Symbol.asyncIterator]();

  constructor(readonly env: Environment) {}

  async text(question: string, preset?: string, { hidden = false } = {}): Promise<string | undefined> {
    const prompt = `${question}${preset ? ` [${preset}]` : ""}: `;
    this.input.setPrompt(prompt);
    process.stdout.write(prompt);
    this.hidden = hidden;
    const { value = "", done = false } = await this.lines.next();
    [this.hidden, this.ended] = [false, done];
    if (hidden || done || !process.stdin.isTTY) console.log();
    return uncurl(value.trim()) || preset;
  }

  /** The first choice is the default. Its first letters will do, and so will its name in Chinese. */
  async choice<Choice extends string>(question: string, choices: readonly Choice[]): Promise<Choice> {
    for (;;) {
      const typed = (await this.text(`${question} (${choices.join("/")})`, choices[0])) ?? "";
      const chosen = choices.find((it) => among([it.slice(0, typed.length), it, ...(inChinese[it] ?? [])], typed));
      if (chosen) return chosen;
      console.log(this.words.choose(choices));
    }
  }

  /** It is not shown, and goes into config.yaml only as `${name}`. */
  async secret(question: string, name: string): Promise<string | undefined> {
    const hint = this.env[name] ? ` (${this.words.fromEnvironment(name)})` : "";
    const value = (await this.text(question + hint, undefined, { hidden: true })) ?? this.env[name];
    return value && this.keep(name, value);
  }

  keep(name: string, value: string): string {
    // A variable that is already set to something else may be another program's.
    let free = name;
    for (let count = 2; (this.env[free] ?? value) !== value; count++) free = `${name}_${count}`;
    this.variables.set(value, free);
    return value;
  }

  close(): void {
    this.input.close();
  }
}
