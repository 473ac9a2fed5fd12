import { constants, open, readdir, realpath } from "node:fs/promises";
import { type FileChange, Problem, type Project, type Thread } from "../../model/index.ts";
import { isWithin } from "../../model/paths.ts";
import { tables } from "../../store/index.ts";
import { pathInWorkspace } from "../../tools/real-path.ts";
import { firstBytes, withFile } from "../../tools/workspace-file.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";
import { uploadsOf } from "./uploads.ts";

const mostEntries = 2000;
const mostBytesShown = 512 * 1024;
const longestDiff = 2 * 1024 * 1024;

/** Reading a thread's files, and what its turns changed. Like the agent's tools, it follows no link out of the workspace. */
export class Browsing {
  constructor(
    private readonly core: Core,
    private readonly basics: Basics,
  ) {}

  /** Folders first. */
  async list(project: Project, thread: Thread, path: string) {
    const found = await entriesIn(await this.root(project, thread), path).catch(() => {
      throw new Problem((t) => t.workspace.noFolder(path), "NOT_FOUND");
    });
    const entries = found
      .filter(({ name }) => name !== ".git")
      .map((entry) => ({ name: entry.name, folder: entry.isDirectory() }))
      .toSorted((a, b) => Number(b.folder) - Number(a.folder) || a.name.localeCompare(b.name));
    return { entries: entries.slice(0, mostEntries), truncated: entries.length > mostEntries };
  }

  /** A binary file has no text. */
  async read(project: Project, thread: Thread, path: string) {
    return withFile(await this.root(project, thread), path, "read", async (file, size) => {
      const bytes = await firstBytes(file, Math.min(size, mostBytesShown));
      const truncated = size > bytes.length;
      const text = truncated ? this.core.secrets.holdBack(bytes.toString()) : bytes.toString();
      return { size, text: bytes.includes(0) ? null : text, truncated };
    }).catch(() => {
      throw new Problem((t) => t.workspace.noFile(path), "NOT_FOUND");
    });
  }

  /** From where the thread began to its last turn. A file that does not fit has no hunks. */
  async diff(project: Project, thread: Thread): Promise<(FileChange & { hunks: string | null })[]> {
    const { baseSha, headSha } = await this.basics.workspaces.get(project, thread.workspaceId);
    if (!headSha) return [];
    const mirror = this.basics.projects.mirror(project);
    const range = [baseSha ?? undefined, headSha] as const;
    const [changes, patch] = await Promise.all([mirror.changes(...range), mirror.diff(...range)]);

    const perFile = hunksByFile(patch);
    let room = longestDiff;
    return changes.map((change, index) => {
      const hunks = perFile[index] ?? "";
      if (hunks.length > room) return { ...change, hunks: null };
      room -= hunks.length;
      return { ...change, hunks };
    });
  }

  async uploads({ id: threadId }: Thread) {
    const { store } = this.core;
    const turns = await store.all(tables.turns, { threadId }, { order: { seq: "DESC" }, take: 200 });
    return turns.flatMap((turn) =>
      uploadsOf(store, turn).map(({ name }, at) => ({ turn: turn.id, id: String(at), name })),
    );
  }

  async upload({ id: threadId }: Thread, turnId: string, id: string) {
    const { store, secrets } = this.core;
    const turn = await store.find(tables.turns, { id: turnId, threadId });
    const upload = turn && uploadsOf(store, turn)[Number(id)];
    if (!upload) throw new Problem((t) => t.api.noFile, "NOT_FOUND");
    // Latin-1 keeps every byte of a file that is not text.
    const content = secrets.scrub((await upload.content()).toString("latin1"));
    return { name: upload.name, content: Buffer.from(content, "latin1") };
  }

  private async root(project: Project, { workspaceId }: Thread): Promise<string> {
    this.basics.projects.mirrors.checkHere(project);
    // Opening a folder that is worked on in place would take a snapshot of it.
    if (project.source.kind === "folder") return realpath(project.source.path);
    return (await this.basics.workspaces.look(project, workspaceId)).path;
  }
}

async function entriesIn(root: string, path: string) {
  const real = await pathInWorkspace(root, path);
  const folder = await open(real, constants.O_RDONLY | constants.O_DIRECTORY);
  try {
    // A sandboxed job could swap a folder for a link after the check above, so what was opened is checked again.
    const opened = process.platform === "linux" ? `/proc/self/fd/${folder.fd}` : real;
    if (!isWithin(root, await realpath(opened))) throw new Error("Outside the workspace");
    return await readdir(opened, { withFileTypes: true });
  } finally {
    await folder.close();
  }
}

/** In git's order. A file that became a link has two sections under one header. */
function hunksByFile(patch: string): string[] {
  const files = new Map<string, string>();
  for (const section of patch.split(/(?<=\n)(?=diff --git )/)) {
    const header = section.slice(0, section.indexOf("\n"));
    const start = section.indexOf("\n@@ ");
    files.set(header, (files.get(header) ?? "") + (start < 0 ? "" : section.slice(start + 1)));
  }
  return [...files.values()];
}
