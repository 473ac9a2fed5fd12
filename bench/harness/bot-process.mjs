import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const bench = join(import.meta.dirname, "..");
const probe = new URL("probe.mjs", import.meta.url).href;
const patienceMs = 60_000;

/** One of the programs in bots/, as a child process that can be stopped and started again. */
export class BotProcess {
  /** The end of what it has printed. */
  output = "";
  #child;
  #exited;

  /** With `profile`, each orderly exit writes that file in bench/profiles. */
  constructor(name, { profile }) {
    this.name = name;
    this.execArgv = ["--import", probe];
    this.profile = profile ? join(bench, "profiles", profile) : "";
  }

  /** Resolves when it prints "ready". It gets none of the machine's keys. */
  start(folder) {
    const options = {
      cwd: folder,
      env: { PATH: process.env.PATH, HOME: folder, PROFILE: this.profile },
      execArgv: this.execArgv,
    };
    const child = (this.#child = fork(join(bench, "bots", `${this.name}.mjs`), { ...options, silent: true }));
    this.#exited = once(child, "exit");
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => (this.output = (this.output + text).slice(-4000)));
    }
    const ready = new Promise((resolve) => child.stdout.on("data", (text) => /\bready\b/.test(text) && resolve()));
    return this.#expect(ready, "it was ready");
  }

  /** `{ cpuMs, memoryMb }`: processor time since its start, and resident memory now. */
  async usage() {
    this.#child.send("usage");
    const [usage] = await this.#expect(once(this.#child, "message"), "it told its usage");
    return usage;
  }

  async stop() {
    if (!this.#child) return;
    if (this.#child.connected) this.#child.disconnect();
    await Promise.race([this.#exited, sleep(patienceMs, undefined, { ref: false })]);
    await this.kill();
  }

  async kill() {
    this.#child.kill("SIGKILL");
    await this.#exited;
  }

  #expect(outcome, what) {
    const fail = (why) => () => Promise.reject(new Error(`${this.name} ${why} before ${what}.`));
    const late = sleep(patienceMs, undefined, { ref: false });
    return Promise.race([outcome, this.#exited.then(fail("exited")), late.then(fail("ran out of time"))]);
  }
}
