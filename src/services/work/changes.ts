import {
  fence,
  NotHere,
  paragraphs,
  type Person,
  Problem,
  type Project,
  type Thread,
  type Turn,
  type View,
} from "../../model/index.ts";
import { IsNull, largestFile, Not, saveFile, tables } from "../../store/index.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";
import { diffstat } from "../diffstat.ts";
import type { Place } from "../threads/threads.ts";

/** A longer diff comes as a file. */
const longestShown = 10_000;

/** What a thread's turns changed: showing it, and taking it back. With no run named, it is the current thread's. */
export class Changes {
  constructor(
    private readonly core: Core,
    private readonly basics: Basics,
  ) {}

  async diff(place: Place, runId?: string): Promise<View> {
    const { project } = place;
    const t = this.basics.projects.wording(project);
    const { thread, turns } = await this.find(place, runId);
    const { baseSha, headSha } = await this.basics.workspaces.get(project, thread.workspaceId);
    const { before, after } = runId ? (turns[0]?.snapshot ?? {}) : { before: baseSha ?? undefined, after: headSha };
    const mirror = this.basics.projects.mirror(project);
    const [changes = [], patch = ""] = after
      ? await Promise.all([mirror.changes(before, after), mirror.diff(before, after)])
      : [];
    if (changes.length === 0) return { body: t.work.diff.none(thread.name) };

    const view = { title: t.work.diff.title(thread.name), fields: [diffstat(changes, t)] };
    const clean = this.core.secrets.scrub(patch);
    if (clean.length <= longestShown) return { ...view, body: fence(clean, "diff") };

    const content = Buffer.from(clean).subarray(0, largestFile);
    const file = await this.core.store.write((tx) => saveFile(tx, project.id, `${thread.id}.diff`, content));
    const start = clean.slice(0, clean.lastIndexOf("\n", longestShown));
    return { ...view, body: paragraphs(fence(start, "diff"), t.work.diff.shortened), files: [file] };
  }

  /** Adds a commit that takes back one turn's changes, so that nothing already pushed is rewritten. */
  async undo(place: Place, runId?: string): Promise<View> {
    const { project, person } = place;
    const t = this.basics.projects.wording(project);
    const { thread } = await this.find(place, runId);
    const { workspaces } = this.basics;
    const holder = workspaces.custody.holder(await workspaces.get(project, thread.workspaceId));
    if (holder?.ready) throw new NotHere(() => t.workspace.onOtherNode(holder.address), holder.machine);
    const view = await workspaces.whileFree(thread.workspaceId, async (): Promise<View> => {
      const turn = (await this.find(place, runId)).turns.find(({ snapshot }) => snapshot?.after && !snapshot.undone);
      if (!turn) return { body: t.work.undo.nothing(thread.name) };
      const fields = [diffstat(await this.revert(project, thread, turn, person), t)];
      return { tone: "success", body: t.work.undo.done(turn.runId, thread.name), fields };
    });
    if (view === "busy") throw new Problem(() => t.work.undo.busy(thread.name));
    return view;
  }

  private async revert(project: Project, thread: Thread, turn: Turn, person: Person) {
    const { projects, workspaces } = this.basics;
    const { before, after = "" } = turn.snapshot ?? {};
    const checkout = await workspaces.take(project, await workspaces.get(project, thread.workspaceId));
    await checkout.open(async () => after);
    const head =
      (await checkout.snapshot({ message: "Keep what changed after the last turn", author: "Deckhand" })) ?? after;

    const mirror = projects.mirror(project);
    const [undone, since] = await Promise.all([mirror.changes(after, before), mirror.changes(after, head)]);
    const touched = new Set(since.flatMap(({ path, oldPath }) => [path, oldPath]));
    const paths = undone.flatMap(({ path, oldPath }) => (oldPath ? [oldPath, path] : [path]));
    if (paths.some((path) => touched.has(path))) {
      throw new Problem((t) => t.work.undo.changedSince(paths.filter((path) => touched.has(path))));
    }

    const headSha = await checkout.revert(before, after, { message: `Undo run ${turn.runId}`, author: person.name });
    await this.core.store.write(async (tx) => {
      const { notice } = await tx.get(tables.threads, { id: thread.id });
      const news = `${person.name} undid one earlier turn's changes to: ${paths.slice(0, 50).join(", ")}.`;
      await tx.update(tables.threads, { id: thread.id }, { notice: notice ? `${notice} ${news}` : news });
      await tx.update(tables.turns, { id: turn.id }, { snapshot: { before, after, undone: true } });
      if (headSha) await workspaces.custody.record(tx, thread.workspaceId, headSha);
    });
    return undone;
  }

  /** The thread, and the turns in question that used its files, the latest first. */
  private async find(place: Place, runId?: string): Promise<{ thread: Thread; turns: Turn[] }> {
    const { store } = this.core;
    const named = runId ? await this.basics.turns.find(place.project, runId) : undefined;
    const thread = runId
      ? named && (await store.get(tables.threads, { id: named.threadId }))
      : await this.basics.threads.current(place);
    // A direct chat's work is not shown in another chat.
    if (thread?.chat !== place.chat) throw new Problem((t) => t.work.noThread);
    const where = { threadId: thread.id, snapshot: Not(IsNull()) };
    return { thread, turns: named ? [named] : await store.all(tables.turns, where, { order: { seq: "DESC" } }) };
  }
}
