import { homedir } from "node:os";
import { finished } from "node:stream/promises";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { type McpServerSettings, waitAtMost } from "../model/index.ts";
import { killTree, programEnvironment, spawnWatched } from "../sandbox/index.ts";
import type { McpHost } from "./host.ts";
import type { Link } from "./session.ts";

/** How long a program has to leave by itself, once its input is closed. */
const graceMs = 500;

/** Starts a stdio server. The SDK's own launcher would leave its children running, and all of it after a crash. */
export function startProgram(argv: string[], { env }: McpServerSettings, host: McpHost): Link {
  const child = spawnWatched(argv, host.cwd, { ...programEnvironment(host.dataDir, homedir()), ...env });
  // For all its name, this is JSON-RPC over any two streams.
  const transport = new StdioServerTransport(child.stdout, child.stdin);

  let complaints = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => (complaints = (complaints + text).slice(-8000)));
  // A write fails only if the program has gone, which is reported below.
  child.stdin.on("error", () => {});

  let ending: string | undefined;
  const exited = new Promise<string>((resolve) => {
    child.on("exit", (code, signal) => resolve(`The program ended (${signal ?? `exit code ${code}`}).`));
    child.on("error", ({ message }) => resolve(message));
  }).then(async (how) => {
    // Its last words may still be in the pipe, which a child of its own may hold open.
    await waitAtMost(100, Promise.allSettled([finished(child.stderr)]));
    ending = `${how} ${host.secrets.scrub(complaints).trim().slice(-300)}`.trim();
    await transport.close();
  });

  return {
    transport,
    ending: () => ending,
    async close() {
      child.stdin.end();
      await waitAtMost(graceMs, exited);
      if (child.pid) await killTree(child.pid);
      for (const pipe of child.stdio) pipe?.destroy();
    },
  };
}
