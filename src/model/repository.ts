import type { Combining } from "./combining.ts";

/** Where a project's code comes from: a git URL or a local path. Credentials reach git per call and are never stored. */
export interface Remote {
  url: string;
  credentials?: { username: string; password: string };
}

/** A project's bare repository. Failures are Problems that name the cause and hold no credentials. */
export interface Mirror extends Combining, Carrying {
  /** Creates the mirror if need be and fetches every branch. Calls that overlap share one fetch. */
  sync(options?: { onProgress?(percent: number): void; signal?: AbortSignal }): Promise<{ defaultBranch: string }>;
  /** Makes sure that these commits of a merge request are here, fetching only if they are not. */
  fetchMergeRequest(iid: number, shas: string[]): Promise<void>;
  /** The remote's branch as last fetched; undefined if there is none, as in an empty repository. */
  tip(branch: string): Promise<string | undefined>;
  mergeBase(a: string, b: string): Promise<string | undefined>;
  /** Either end is undefined for "nothing". Renames are detected. */
  changes(from: string | undefined, to: string | undefined): Promise<FileChange[]>;
  /** The unified diff of the same. */
  diff(from: string | undefined, to: string): Promise<string>;
  /** Commits that are not merges, the newest first. */
  commits(range: CommitRange): Promise<Commit[]>;
  readFile(sha: string, path: string): Promise<string | undefined>;
  /** The regular files below these folders, each with its blob's id. */
  listFiles(sha: string, folders: string[]): Promise<{ path: string; version: string }[]>;
  /** Sets the remote's branch to a commit. Never forced: a branch that has moved elsewhere is a Problem. */
  push(sha: string, branch: string): Promise<void>;
  /**
   * Merges a commit into the remote's branch as it is now, by fast-forward or with a merge commit. If that branch is
   * checked out in a local repository, its files follow, and uncommitted work is never overwritten. Safe to repeat.
   */
  merge(sha: string, branch: string, commit: CommitDetails): Promise<BranchMerge>;
  /** Does no I/O until it is opened. With `inPlace` its files are that folder's, which need not be a repository. */
  checkout(workspace: { id: string; branch: string; inPlace?: string }): Checkout;
  /** Deletes the mirror and its workspaces. */
  remove(): Promise<void>;
}

/** The part of a mirror that takes commits to another mirror of the same remote. */
export interface Carrying {
  /** Those of these commits that are not here. */
  missing(shas: string[]): Promise<string[]>;
  /** Gets a commit from the remote, on a branch or not. */
  fetchCommit(sha: string): Promise<void>;
  /** The commits up to this one that the remote lacked at the last fetch, each with its parents. */
  unpushed(sha: string): Promise<Map<string, string[]>>;
  /** One commit as a git bundle that needs only its parents; undefined if that is too large. */
  bundle(sha: string, mostBytes: number): Promise<Buffer | undefined>;
  unbundle(bundle: Buffer): Promise<void>;
}

export type BranchMerge = { outcome: "merged"; sha: string } | { outcome: "conflict"; paths: string[] };

/** A workspace's files. */
export interface Checkout {
  /**
   * Makes the folder unless it is there, at the branch's last snapshot, or at `base()` if there is none yet (undefined
   * in an empty repository). Returns the commit that the branch is at. In place, that is a fresh snapshot of the folder.
   */
  open(base: () => Promise<string | undefined>): Promise<{ folder: Folder; head: string | undefined }>;
  /** Commits the files as they are onto the branch, if they differ from it. Returns the commit that the branch is at. */
  snapshot(commit: CommitDetails): Promise<string | undefined>;
  /** Takes the change from `before` to `after` back out of the files, as a new commit. None of them may have changed since. */
  revert(before: string | undefined, after: string, commit: CommitDetails): Promise<string | undefined>;
  /** Moves the branch and its files on to a later commit, unless it has left `from`. Absent in place. */
  advance?(from: string, to: string): Promise<boolean>;
  /** The commit that the branch is at, if this mirror has the branch. */
  tip(): Promise<string | undefined>;
  /** The branch's commit, and one on top of it with the files as they are, if they differ. Moves no branch. Absent in place. */
  draft?(): Promise<{ head?: string; draft?: string }>;
  /**
   * Replaces the branch by `head` and the files by those of `draft`, uncommitted. With neither, nothing is left. What was
   * uncommitted before is kept as `refs/left-behind/BRANCH`. Absent in place.
   */
  rebuild?(head?: string, draft?: string): Promise<void>;
  /** Deletes the files and keeps the branch, so `open` brings them back. Does nothing in place. */
  remove(): Promise<void>;
}

/** Where tools work. */
export interface Folder {
  /** A real path, with no symlink in it. */
  path: string;
  /** What a sandbox must also show, read-only: the mirror's objects, or the user's own `.git`. */
  readOnlyPaths: string[];
}

export interface CommitDetails {
  message: string;
  /** The person's name. Deckhand is the committer. */
  author: string;
}

export interface FileChange {
  path: string;
  /** Set for a rename. */
  oldPath?: string;
  added: number;
  removed: number;
  binary: boolean;
}

/** Each end is a branch, a tag or a commit. */
export interface CommitRange {
  to: string;
  after?: string | { lastTag: true };
  since?: number;
  most: number;
}

export interface Commit {
  sha: string;
  author: string;
  subject: string;
}
