import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { PassThrough } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { Problem, waitAtMost } from "../../model/index.ts";
import { closePipes, killTree, livingTree } from "../../sandbox/index.ts";
import { jsonLines } from "./json-lines.ts";

/** More is kept than shown, so that a secret is whole when it is scrubbed. */
const tail = { kept: 16_000, shown: 1200 };

/** A running agent program that speaks JSON lines. */
export class Program {
  alive = true;
  /** What it writes. It can be read once, and ends when the program does. */
  readonly messages: AsyncIterable<Record<string, unknown>>;
  /** Its exit code or signal, once all that it started has ended too. */
  readonly ended: Promise<number | string>;
  private complaints = "";
  private descendants: number[] = [];
  private killing?: Promise<void>;

  constructor(
    private readonly backend: string,
    private readonly child: ChildProcessWithoutNullStreams,
    private readonly scrub: (text: string) => string,
  ) {
    const output = child.stdout.pipe(new PassThrough());
    this.messages = jsonLines(output, (line) => this.note(`${line}\n`));
    child.stderr.setEncoding("utf8").on("data", (text: string) => this.note(text));
    // Writing to a program that has died fails, and its death is what gets reported.
    child.stdin.on("error", () => {});

    const closed = new Promise((done) => child.on("close", done));
    this.ended = new Promise<number | string>((end) => {
      child.on("exit", (code, signal) => end(code ?? String(signal)));
      child.on("error", (error) => end(error.message));
    }).then(async (ending) => {
      await this.kill();
      await closePipes(child, closed);
      output.end();
      return ending;
    });
  }

  send(message: object): void {
    this.child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /** For a program that reads its whole input before it starts. */
  endInput(text = ""): void {
    this.child.stdin.end(text);
  }

  /** The end of its error output, without secrets. */
  get stderr(): string {
    return this.scrub(stripVTControlCharacters(this.complaints)).trim().slice(-tail.shown).toWellFormed();
  }

  /** Ends it, and says how it ended. For a program that went away in the middle of its work. */
  async death(): Promise<Problem> {
    await waitAtMost(500, this.ended);
    await this.close();
    const ending = String(await this.ended);
    return new Problem((t) => t.program.died(this.backend, ending, this.stderr));
  }

  /** Call it before asking the program to stop, since the children of a shell that it kills can no longer be traced. */
  noteDescendants(): void {
    if (this.child.pid) this.descendants = livingTree(this.child.pid);
  }

  /** Kills it and all that it started. */
  async close(): Promise<void> {
    await this.kill();
    await this.ended;
  }

  private async kill(): Promise<void> {
    this.alive = false;
    if (this.child.pid) await (this.killing ??= killTree(this.child.pid, this.descendants));
  }

  private note(text: string): void {
    this.complaints = (this.complaints + text).slice(-tail.kept);
  }
}
