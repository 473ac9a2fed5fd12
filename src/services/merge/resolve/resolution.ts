import type { Address, Thread } from "../../../model/index.ts";
import { type Reader, tables, type Tx } from "../../../store/index.ts";

/** What is in conflict: a merge request, or on plain git a thread's work. */
export type Conflicted =
  { kind: "mr"; iid: number } | { kind: "workspace"; id: string; threadId: string; name: string };

/** A merge in progress, in a workspace of its own. Neither branch is touched until it is accepted. */
export interface Resolution {
  /** Also its thread's. */
  id: string;
  projectId: string;
  of: Conflicted;
  source: { branch: string; sha: string };
  target: { branch: string; sha: string };
  /** The commit that holds the markers. It is never pushed. */
  startSha: string;
  conflicts: string[];
  cardAt: Address;
  /** The thread that messages there went to before, and will again. */
  formerThreadId?: string;
  state: "open" | "accepted" | "aborted";
  /** The workspace's commit that its latest card shows. */
  shownSha?: string;
  /** The merge commit, stored before it is pushed so that a repeat pushes the same one. */
  result?: { from: string; sha: string; authorIds: string[] };
}

const prefix = "resolve-";
const markOf = (id: string) => `merge:resolution:${id}`;
const listOf = (of: Pick<Conflicted, "kind"> & ({ iid: number } | { id: string })) =>
  `merge:resolutions:${"iid" in of ? `!${of.iid}` : of.id}`;

export const workspaceOf = (id: string) => prefix + id;
export const branchOf = (id: string) => `deckhand/${prefix}${id}`;

/** Needs no look-up, since it is asked of every turn. */
export function isResolver({ id, workspaceId }: Thread): boolean {
  return workspaceId === workspaceOf(id);
}

export async function findResolution(from: Reader, projectId: string, id: string): Promise<Resolution | undefined> {
  return (await from.find(tables.marks, { projectId, name: markOf(id) }))?.value as Resolution | undefined;
}

/** All that were begun for this work, oldest first. */
export async function resolutionsOf(from: Reader, projectId: string, of: Parameters<typeof listOf>[0]) {
  const ids = ((await from.find(tables.marks, { projectId, name: listOf(of) }))?.value ?? []) as string[];
  const found = await Promise.all(ids.map((id) => findResolution(from, projectId, id)));
  return found.filter((resolution) => resolution !== undefined);
}

export async function addResolution(tx: Tx, resolution: Resolution): Promise<void> {
  const { id, projectId, of } = resolution;
  const earlier = await resolutionsOf(tx, projectId, of);
  await tx.put(tables.marks, { projectId, name: listOf(of), value: [...earlier.map((one) => one.id), id] });
  await saveResolution(tx, resolution);
}

export function saveResolution(tx: Tx, resolution: Resolution): Promise<void> {
  return tx.put(tables.marks, { projectId: resolution.projectId, name: markOf(resolution.id), value: resolution });
}
