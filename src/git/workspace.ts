import { existsSync } from "node:fs";
import { realpath, rename, stat } from "node:fs/promises";
import { join } from "node:path";
import { isWithin } from "../model/paths.ts";
import { Problem } from "../model/problem.ts";
import type { Checkout, CommitDetails } from "../model/repository.ts";
import { renewAgentClone } from "./agent-clone.ts";
import { type BareRepository, emptyFolder, erase, linkGitDir, resolveRef } from "./bare-repository.ts";
import { exclusively } from "./exclusively.ts";
import { emptyTree } from "./history.ts";
import { commitId } from "./origin.ts";
import { committing, isolatedGit } from "./run-git.ts";
import { stage } from "./stage.ts";

interface Workspace {
  repository: BareRepository;
  branch: string;
  /** Holds the two below, and drafts of them. */
  root: string;
  /** Ours, out of the agent's reach. */
  gitDir: string;
  files: string;
}

type Opener = () => Promise<BareRepository>;

const commitOwn = (workspace: Workspace, commit: CommitDetails) =>
  snapshot(workspace, commit, (head) => renewAgentClone(workspace.repository, { ...workspace, head }));

/** A workspace in the project's folder. Its files appear and vanish by a rename, so they are never half there. */
export function ownCheckout(repository: Opener, id: string, branch: string): Checkout {
  const using = access(repository, id, branch);
  return {
    open: (base) =>
      using(async (workspace) => {
        const last = await tipOf(workspace);
        const head = existsSync(workspace.files) ? last : await create(workspace, last ?? (await base()));
        return {
          folder: { path: workspace.files, readOnlyPaths: [join(workspace.repository.gitDir, "objects")] },
          head,
        };
      }),
    snapshot: (commit) =>
      using((workspace) => (existsSync(workspace.files) ? commitOwn(workspace, commit) : tipOf(workspace))),
    revert: (before, after, commit) =>
      using(async (workspace) => {
        await takeBack(workspace, before, after);
        return commitOwn(workspace, commit);
      }),
    advance: (from, to) =>
      using(async (workspace) => {
        const tip = await tipOf(workspace);
        if (tip !== from) return tip === to;
        if (existsSync(workspace.files)) {
          await takeBack(workspace, to, from);
          await renewAgentClone(workspace.repository, { ...workspace, head: to });
        }
        await workspace.repository.git(["update-ref", refOf(workspace), to]);
        return true;
      }),
    tip: () => using(tipOf),
    draft: () => using(draftOf),
    rebuild: (head, draft) => using((workspace) => rebuild(workspace, head, draft)),
    remove: () => using(remove),
  };
}

/** A user's own folder. Only the index and the snapshots are ours. */
export function inPlaceCheckout(repository: Opener, id: string, branch: string, folder: string): Checkout {
  const using = access(repository, id, branch);
  const record = (commit: CommitDetails) =>
    using(async (workspace) => {
      const found = await stat(folder).catch(() => undefined);
      if (!found?.isDirectory()) throw new Problem((t) => t.git.noFolder(folder));
      const files = await realpath(folder);
      if (isWithin(files, workspace.root)) throw new Problem((t) => t.git.holdsData(folder));
      if (!existsSync(join(workspace.gitDir, "index"))) await link(workspace);
      return { files, head: await snapshot({ ...workspace, files }, commit) };
    });
  return {
    async open() {
      const { files, head } = await record({ message: "Record the folder as it was found", author: "Deckhand" });
      return { folder: { path: files, readOnlyPaths: [join(files, ".git")].filter(existsSync) }, head };
    },
    snapshot: async (commit) => (await record(commit)).head,
    async revert(before, after, commit) {
      await using(async (workspace) => takeBack({ ...workspace, files: await realpath(folder) }, before, after));
      return (await record(commit)).head;
    },
    tip: () => using(tipOf),
    remove: async () => {},
  };
}

function access(open: Opener, id: string, branch: string) {
  return async <T>(work: (workspace: Workspace) => Promise<T>): Promise<T> => {
    const repository = await open();
    const root = join(repository.folder, "workspaces", encodeURIComponent(id).replaceAll(".", "%2E"));
    const workspace = { repository, branch, root, gitDir: join(root, "git"), files: join(root, "files") };
    return exclusively(root, () => work(workspace));
  };
}

const refOf = (workspace: Workspace) => `refs/heads/${workspace.branch}`;
const tipOf = (workspace: Workspace) => resolveRef(workspace.repository, refOf(workspace));
const link = (workspace: Workspace) => linkGitDir(workspace.repository, workspace.gitDir, `ref: ${refOf(workspace)}`);

async function create(workspace: Workspace, head?: string, uncommitted?: string): Promise<string | undefined> {
  const draft = join(workspace.root, "draft");
  await erase(workspace.root);
  await emptyFolder(draft);
  await link(workspace);
  if (head) {
    await workspace.repository.git(["update-ref", refOf(workspace), commitId(head)]);
    await isolatedGit(workspace.gitDir, draft)(["read-tree", "--reset", "-u", head]);
  }
  await renewAgentClone(workspace.repository, { ...workspace, files: draft, head });
  if (uncommitted) await takeBack({ ...workspace, files: draft }, uncommitted, head ?? emptyTree);
  await rename(draft, workspace.files);
  return head;
}

async function remove({ root, files }: Workspace): Promise<void> {
  if (existsSync(files)) await rename(files, join(root, `removed-${Date.now()}`));
  await erase(root);
}

async function rebuild(workspace: Workspace, head?: string, draft?: string): Promise<void> {
  const { git } = workspace.repository;
  const left = await draftOf(workspace);
  if (left.draft) await git(["update-ref", `refs/left-behind/${workspace.branch}`, left.draft]);
  await remove(workspace);
  if (left.head) await git(["update-ref", "-d", refOf(workspace)]);
  if (head ?? draft) await create(workspace, head, draft);
}

async function draftOf(workspace: Workspace): Promise<{ head?: string; draft?: string }> {
  if (!existsSync(workspace.files)) return { head: await tipOf(workspace) };
  const { head, sha } = await commitFiles(workspace, { message: `Draft on ${workspace.branch}`, author: "Deckhand" });
  return { head, draft: sha };
}

/** A two-tree merge touches only the files that differ between the two, and refuses if any of them has changed. */
async function takeBack(workspace: Workspace, before: string | undefined, after: string): Promise<void> {
  const git = isolatedGit(workspace.gitDir, workspace.files);
  await git(["update-index", "-q", "--refresh"]);
  await git(["read-tree", "-m", "-u", commitId(after), before ? commitId(before) : emptyTree]);
}

/** The branch moves last, so a crash at any earlier point leaves work that the next snapshot does again. */
async function snapshot(workspace: Workspace, commit: CommitDetails, onCommit?: (sha: string) => Promise<void>) {
  const { head, sha } = await commitFiles(workspace, commit);
  if (!sha) return head;
  await onCommit?.(sha);
  await workspace.repository.git(["update-ref", refOf(workspace), sha]);
  return sha;
}

/** There is no `sha` if the files are as `head` has them. */
async function commitFiles(workspace: Workspace, commit: CommitDetails): Promise<{ head?: string; sha?: string }> {
  const git = isolatedGit(workspace.gitDir, workspace.files);
  // Work on a workspace takes turns, so a lock found here is a dead process's.
  await erase(join(workspace.gitDir, "index.lock"));
  const { head, changed } = await stage(git);
  if (!changed) return { head };

  const [tree, lastTree] = await Promise.all([git(["write-tree"]), head && git(["rev-parse", `${head}^{tree}`])]);
  if (tree === lastTree) return { head };
  const sha = (await git(["commit-tree", tree.trim(), ...(head ? ["-p", head] : [])], committing(commit))).trim();
  return { head, sha };
}
