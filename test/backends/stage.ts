import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { createBackend } from "../../src/backends/index.ts";
import { type BackendSettings, Secrets } from "../../src/model/index.ts";
import { type ModelSimulator, type ReplyPlan, simulateModel } from "../../src/testing/model/index.ts";
import { createTools } from "../../src/tools/index.ts";
import { Thread } from "./thread.ts";

/** A backend under contract: the default export of a file in a `subjects` folder. */
export interface Subject {
  name: string;
  /** Its entry in `backends`, pointed at the simulated model. `home` is the program's, and is there to be filled. */
  settings(model: ModelSimulator, home: string): BackendSettings;
  /** How the model calls its shell. */
  shell(command: string): ReplyPlan["calls"][number];
  /** The name under which the model sees one of Deckhand's tools. */
  lent?(name: string): string;
  /** Files that would make it run `command` unasked if it obeyed a repository's settings. */
  hooks?(command: string): Record<string, string>;
  /** What it cannot do, and so is not tested for. */
  lacks?: ("approvals" | "streaming" | "steering" | "images" | "lent tools" | "whole counts")[];
}

const quiet = () => {};

/** One thread on a subject, with a workspace, and a model whose side requests (titles, probes) are left out. */
export async function stage(subject: Subject, { sandbox = "off", settings: changes = {} } = {}) {
  const dataDir = realpathSync(mkdtempSync(join(tmpdir(), "deckhand-agent-")));
  const [path, home] = [join(dataDir, "workspace"), join(dataDir, "agents", "agent")];
  for (const folder of [path, home]) mkdirSync(folder, { recursive: true });

  const [replies, requests] = [[], []];
  const model = await simulateModel((request) => {
    if (request.tools.length === 0) return "A title";
    requests.push(request);
    const reply = replies.shift() ?? "Done.";
    return typeof reply === "function" ? reply(request) : reply;
  });
  const toolbox = await createTools({ sandbox, hidden: [dataDir] });
  const secrets = new Secrets();
  secrets.add(model.apiKey);
  const host = {
    dataDir,
    sandbox: toolbox.sandbox,
    secrets,
    log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
  };
  const given = subject.settings(model, home);
  const settings = { ...given, ...changes, ...(changes.env && { env: { ...given.env, ...changes.env } }) };

  const thread = new Thread(await createBackend("agent", settings, host));
  thread.tools.push(...toolbox.tools.filter((tool) => tool.basic));
  thread.workspace = async () => ({ path, readOnlyPaths: [] });
  onTestFinished(async () => {
    await Promise.all([thread.backend.close?.(), toolbox.close(), model.close()]);
    rmSync(dataDir, { recursive: true, force: true });
  });
  return {
    thread,
    model,
    requests,
    path,
    home,
    dataDir,
    /** Queues the model's replies. A function is called when its turn comes. */
    reply: (...more) => void replies.push(...more),
    shell: (command) => ({ calls: [subject.shell(command)] }),
    lent: (name, what) => ({ calls: [{ name: subject.lent?.(name) ?? name, input: { what } }] }),
    /** The backend as a machine has it. All have the same files, as if their folders were copies of one. */
    async on(machine) {
      const backend = await createBackend("agent", settings, { ...host, machine: () => machine });
      onTestFinished(() => backend.close?.());
      return backend;
    },
    /** As when Deckhand starts again: only the checkpoints and the files are left. */
    async restart() {
      await thread.backend.close?.();
      thread.backend = await createBackend("agent", settings, host);
    },
  };
}
