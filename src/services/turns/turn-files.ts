import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  type AgentEvent,
  type Checkout,
  clip,
  type FileChange,
  type Folder,
  messageOf,
  type StoredFile,
  type ToolStep,
} from "../../model/index.ts";
import { loadFile, Not, tables, type Tx } from "../../store/index.ts";
import { askerName, type Assignment, type TurnContext, writeFenced } from "./assignment.ts";

const setupTimeoutMs = 30 * 60_000;

/** Where the agent finds an attachment. */
export function attachmentPath({ id, name }: StoredFile): string {
  return `.attached-${id}/${name.replace(/[/\\\p{Cc}]|^\./gu, "_").slice(-80) || "file"}`;
}

/** One turn's use of its workspace: opened on first need, set up before commands, and ended with one commit. */
export class TurnFiles {
  /** The workspace's commit once the turn has ended, whether or not the turn made it. */
  head?: string;
  private written = false;
  private opened?: Promise<{ checkout: Checkout; folder: Folder }>;
  private prepared?: Promise<void>;

  constructor(
    private readonly context: TurnContext,
    private readonly assignment: Assignment,
    private readonly signal: AbortSignal,
    private readonly show: (event: AgentEvent) => void,
  ) {}

  readonly folder = async ({ setUp = false } = {}): Promise<Folder> => {
    const { folder } = await this.open();
    // With no sandbox it runs before any tool can write, so that nothing of the agent's runs unapproved.
    const early = !this.context.core.sandbox && !this.assignment.brief && !this.assignment.turn.plan;
    if (setUp || early) await (this.prepared ??= this.runSetup(folder));
    return folder;
  };

  async attach(files: StoredFile[]): Promise<void> {
    for (const file of files) await this.put(file, await this.folder());
  }

  /** An agent program's tools are not ours, so any of them may write. */
  noteStep({ name, status }: ToolStep): void {
    if (status === "done" || status === "failed")
      this.written ||= !this.context.core.tools.some((tool) => tool.name === name && tool.readOnly);
  }

  /** What a checkpoint must also write, so that another node would find the edits that the transcript says are done. */
  async draft(): Promise<((tx: Tx) => Promise<void>) | undefined> {
    const { core, workspaces } = this.context;
    const { turn, thread, project } = this.assignment;
    if (!core.cluster.shared || project.machine || !this.written || !this.opened) return undefined;
    try {
      const save = await workspaces.custody.draft(project, thread.workspaceId, (await this.opened).checkout);
      this.written = false;
      return save;
    } catch (error) {
      // A background job can change the files under git. The next checkpoint tries again.
      core.log.warn({ run: turn.runId, cause: messageOf(error) }, "A turn's files could not be shared");
      return undefined;
    }
  }

  /** Makes the turn's one commit, if it used the workspace. */
  async snapshot(): Promise<FileChange[]> {
    const { turn, project } = this.assignment;
    await this.opened?.catch(() => {});
    if (!turn.snapshot) return [];

    const { checkout } = await this.open();
    const subject = clip(turn.prompt.trim().split("\n", 1)[0] ?? "", 72) || "Apply the agent's changes";
    const after = await checkout.snapshot({
      message: `${subject}\n\nDeckhand-Run: ${turn.runId}`,
      author: await askerName(this.context, this.assignment),
    });
    this.head = after;
    const { before } = turn.snapshot;
    if (!after || after === before) return [];
    turn.snapshot = { before, after };
    return this.context.projects.mirror(project).changes(before, after);
  }

  private open(): Promise<{ checkout: Checkout; folder: Folder }> {
    const { turn, thread, project, lease } = this.assignment;
    return (this.opened ??= (async () => {
      try {
        const workspace = await this.context.workspaces.open(project, thread.workspaceId);
        if (workspace.moved) await this.attachEarlier(workspace.folder);
        if (!turn.snapshot) {
          const snapshot = { before: workspace.head };
          await writeFenced(this.context, lease, (tx) => tx.update(tables.turns, { id: turn.id }, { snapshot }));
          turn.snapshot = snapshot;
        }
        return workspace;
      } catch (error) {
        this.opened = undefined;
        throw error;
      }
    })());
  }

  /** Each goes in a new folder that git ignores. One that is there already is never written into: it could be a link. */
  private async put(file: StoredFile, root: Folder): Promise<void> {
    const path = join(root.path, attachmentPath(file));
    const folder = join(path, "..");
    const made = await mkdir(folder).then(
      () => true,
      () => false,
    );
    if (!made) return;
    await writeFile(join(folder, ".gitignore"), "*\n", { flag: "wx" });
    await writeFile(path, await loadFile(this.context.core.store, file), { flag: "wx" });
  }

  /** The transcript still names them. One that has expired is no reason to fail this turn. */
  private async attachEarlier(root: Folder): Promise<void> {
    const { store, log } = this.context.core;
    const { turn } = this.assignment;
    const turns = await store.all(tables.turns, { threadId: turn.threadId, id: Not(turn.id) });
    for (const file of turns.flatMap(({ files }) => files)) {
      await this.put(file, root).catch((error) =>
        log.warn({ run: turn.runId, cause: messageOf(error) }, "An earlier attachment could not be put back"),
      );
    }
  }

  /** It shows as a step. If it fails the turn goes on, and the next one tries again. */
  private async runSetup(folder: Folder): Promise<void> {
    const { core, workspaces } = this.context;
    const { project, thread } = this.assignment;
    const setup = await workspaces.setupDue(project, thread.workspaceId);
    const bash = core.tools.find(({ name }) => name === "bash");
    if (!setup || !bash) return;

    const step = { type: "tool", id: "setup", name: "setup", subject: setup } as const;
    this.show({ ...step, status: "running" });
    try {
      const input = { command: setup, network: true, timeout_ms: setupTimeoutMs };
      await bash.run(input, { threadId: `${thread.id}-setup`, workspace: async () => folder, signal: this.signal });
      await core.store.write((tx) => tx.update(tables.workspaces, { id: thread.workspaceId }, { setUp: true }));
      this.show({ ...step, status: "done" });
    } catch (error) {
      this.show({ ...step, status: "failed", output: messageOf(error) });
    }
  }
}
