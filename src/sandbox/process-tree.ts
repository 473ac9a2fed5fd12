import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { waitAtMost } from "../model/waiting.ts";
import type { Confines, Sandbox } from "./bubblewrap.ts";
import { scrubbedEnvironment } from "./environment.ts";
import { kill, killTree } from "./kill-tree.ts";
import { onWindows, spawnOnWindows } from "./windows.ts";

export interface Launch extends Confines {
  sandbox: Sandbox | undefined;
  timeoutMs: number;
  signal: AbortSignal;
  /** Standard output and error, in the order written. */
  onOutput(chunk: Buffer): void;
  /** What the command writes to descriptor 4. */
  onReport?(chunk: Buffer): void;
}

/** An exit code, or why we ended it. */
export type Ending = number | "timeout" | "stopped";

// Descriptor 3 closes when Deckhand dies, however it dies, and the watcher then kills the group.
const watched = '(read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 4>&- & exec "$@" 3<&-';

/** Starts a program that leads a process tree of its own, and dies with Deckhand. */
export function spawnWatched(argv: string[], cwd: string, env: NodeJS.ProcessEnv): ChildProcessWithoutNullStreams {
  if (onWindows) return spawnOnWindows(argv, cwd, env);
  const stdio = Array<"pipe">(4).fill("pipe");
  return spawn("/bin/sh", ["-c", watched, "sh", ...argv], { cwd, env, detached: true, stdio });
}

function spawnCommand(argv: string[], { cwd, folder, home }: Launch): ChildProcess {
  const env = scrubbedEnvironment(folder.path, home);
  if (onWindows) {
    const child = spawnOnWindows(argv, cwd, env);
    child.stdin.end();
    return child;
  }
  return spawn("/bin/sh", ["-c", `${watched} 2>&1`, "sh", ...argv], {
    cwd,
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore", "pipe", "pipe"],
  });
}

/** Runs a program with a scrubbed environment. When this settles, what the program started has ended too. */
export async function runProcessTree(argv: string[], launch: Launch): Promise<Ending> {
  const { sandbox, signal } = launch;
  if (signal.aborted) return "stopped";
  const child = spawnCommand(sandbox?.(argv, launch) ?? argv, launch);
  const { pid } = child;
  if (pid === undefined) throw (await once(child, "error"))[0];
  for (const output of [child.stdout, child.stderr]) output?.on("data", launch.onOutput);
  child.stdio[4]?.on("data", (chunk: Buffer) => launch.onReport?.(chunk));
  const closed = once(child, "close");

  const over = new AbortController();
  const ending = await new Promise<Ending>((end) => {
    const timer = setTimeout(end, launch.timeoutMs, "timeout");
    over.signal.addEventListener("abort", () => clearTimeout(timer));
    signal.addEventListener("abort", () => end("stopped"), { signal: over.signal });
    child.on("exit", (code, killer) => end(code ?? 128 + constants.signals[killer ?? "SIGKILL"]));
  });
  over.abort();

  // A sandbox that ends takes all its processes along, which leaves only the watcher.
  if (sandbox && typeof ending === "number") kill(-pid);
  else await killTree(pid);
  await closePipes(child, closed);
  return ending;
}

/** Lets a dead program's last output arrive. Outside a sandbox, a daemon that got away could hold the pipes for ever. */
export async function closePipes(child: ChildProcess, closed: Promise<unknown>): Promise<void> {
  await waitAtMost(500, closed);
  for (const pipe of child.stdio) pipe?.destroy();
}
