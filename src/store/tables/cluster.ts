import type { Node } from "../../cluster/index.ts";
import { flag, json, key, optional, table, text, time } from "../table.ts";

/** Only `src/cluster` writes it. */
export const nodes = table<Node & { seenAt: number }>("nodes", {
  id: key(text),
  machine: text,
  address: text,
  ready: flag,
  seenAt: time,
});

/** One commit that the project's remote does not have, as a git bundle that needs only its parents. */
export interface BundleRow {
  projectId: string;
  sha: string;
  parents: string[];
  /** The workspace whose running turn this is a draft of. It goes when that turn ends. */
  draftOf: string | null;
  /** Null for one that is over the size limit, and so is only on the machine that made it. */
  base64: string | null;
}

export const bundles = table<BundleRow>("bundles", {
  projectId: key(text),
  sha: key(text),
  parents: json,
  draftOf: optional(text),
  base64: optional(text),
});

/** The data folder's keys, for a new node to copy. */
export const sharedKeys = table<{ name: string; sealed: string }>("shared_keys", { name: key(text), sealed: text });
