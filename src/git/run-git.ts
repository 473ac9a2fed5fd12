import type { Readable } from "node:stream";
import { Problem } from "../model/problem.ts";
import type { CommitDetails } from "../model/repository.ts";
import { clip } from "../model/text.ts";

export interface GitOptions {
  env?: NodeJS.ProcessEnv;
  config?: Record<string, string>;
  input?: string | Buffer;
  /** `latin1` keeps the bytes of file names that are not UTF-8. */
  encoding?: "latin1";
  /** An exit code that is an answer, such as "there is none", and gives empty output. */
  tolerate?: number;
  /** How long git may be silent before it is ended. */
  silenceMs?: number;
  signal?: AbortSignal;
  onProgress?(percent: number): void;
}

/** Runs one git command in some repository and returns its output. */
export type Git = (args: string[], options?: GitOptions) => Promise<string>;

/** A git command that failed, with all that it said. */
export class GitFailure extends Problem {
  constructor(readonly stderr: string) {
    super((t) => t.git.failed(gist(stderr)));
  }
}

/** The lines of git's error text that say why. */
export function gist(stderr: string): string {
  const reasons = stderr.match(/^(fatal|error|ssh|remote): (?!.*(objects|deltas|Total)).*\S/gm);
  return clip(reasons?.join(" ") ?? stderr.trim(), 400);
}

const alwaysConfig = {
  // Git knows this name on Windows too.
  "core.hooksPath": "/dev/null",
  "core.longpaths": "true",
  "core.fsmonitor": "",
  // Workspaces borrow the mirror's objects, so nothing may prune them.
  "gc.auto": "0",
  "maintenance.auto": "false",
};

/** Runs git with exactly the given environment. Config travels there too, which keeps it out of `ps`. */
export async function runGit(cwd: string, args: string[], options: GitOptions): Promise<string> {
  const { simpleGit } = await import("simple-git");
  const config = { ...alwaysConfig, ...options.config };
  const env = { ...options.env, ...configAsEnvironment(config), LC_ALL: "C" };
  let result = { exitCode: 0, stdOut: [] as Buffer[], stdErr: [] as Buffer[] };
  await simpleGit({
    baseDir: cwd,
    allowConfig: Object.keys(config),
    allowEnvironment: Object.keys(env),
    abort: options.signal,
    timeout: { block: options.silenceMs ?? 600_000 },
    // A helper such as ssh can hold the pipes open after git has gone.
    completion: { onClose: true, onExit: options.silenceMs ? 500 : false },
    input: () => options.input,
    errors(error, outcome) {
      result = outcome;
      return error instanceof Error && "plugin" in error ? error : undefined;
    },
  })
    .env(env)
    .outputHandler((_command, _stdout, stderr) => {
      // simple-git's own progress reads only the first line of what arrives together.
      stderr.on("data", (chunk: Buffer) => {
        const percent = String(chunk)
          .match(/(?<=Receiving objects: +)\d+(?=%)/g)
          ?.at(-1);
        if (percent) options.onProgress?.(Number(percent));
      });
      // simple-git sleeps 50 ms after a command that printed nothing, and listens only once this handler has returned.
      queueMicrotask(() => (stderr as Readable).unshift("\n"));
    })
    .raw(args)
    .catch((error: Error) => {
      options.signal?.throwIfAborted();
      throw new GitFailure(error.message);
    });

  if (result.exitCode === 0) return Buffer.concat(result.stdOut).toString(options.encoding);
  if (result.exitCode === options.tolerate) return "";
  const stderr = Buffer.concat(result.stdErr).toString();
  throw stderr.includes("spawn git ENOENT") ? new Problem((t) => t.git.notInstalled) : new GitFailure(stderr);
}

/** Git on one of our own git directories, deaf to the machine's settings. No filter or driver is defined for it to run. */
export function isolatedGit(gitDir: string, workTree?: string): Git {
  const env = {
    PATH: process.env.PATH,
    HOME: gitDir,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_ATTR_NOSYSTEM: "1",
    GIT_DEFAULT_REF_FORMAT: "files",
    GIT_DIR: gitDir,
    ...(workTree && { GIT_WORK_TREE: workTree }),
    ...identity("COMMITTER", "Deckhand"),
  };
  return (args, options) => runGit(workTree ?? gitDir, args, { ...options, env: { ...env, ...options?.env } });
}

/** The options that make a command commit in a person's name, with the message on its input. */
export function committing({ author, message }: CommitDetails): GitOptions {
  // Git refuses a name that is all punctuation.
  const name = /[^\s\p{Cc}.,:;<>"'\\]/u.test(author) ? author.replaceAll("\0", "") : "Deckhand";
  return { env: identity("AUTHOR", name), input: `${message.replaceAll("\0", "").trim()}\n` };
}

function identity(role: "AUTHOR" | "COMMITTER", name: string) {
  return { [`GIT_${role}_NAME`]: name, [`GIT_${role}_EMAIL`]: "deckhand@localhost" };
}

function configAsEnvironment(config: Record<string, string>): NodeJS.ProcessEnv {
  const entries = Object.entries(config);
  const variables = entries.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return { GIT_CONFIG_COUNT: String(entries.length), ...Object.fromEntries(variables) };
}
