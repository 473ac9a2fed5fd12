import { Problem } from "../model/problem.ts";
import type { Mirror, Remote } from "../model/repository.ts";
import { addressOf } from "./address.ts";
import { type BareRepository, erase, openBareRepository, resolveRef } from "./bare-repository.ts";
import { carrying } from "./carry.ts";
import { combining } from "./combine.ts";
import { changes, diff, listFiles, mergeBase, readFile } from "./history.ts";
import { log } from "./log.ts";
import { merge } from "./merge.ts";
import { Origin, remoteBranches } from "./origin.ts";
import { sharedSync } from "./shared-sync.ts";
import { inPlaceCheckout, ownCheckout } from "./workspace.ts";

/**
 * A project's mirror, kept with its workspaces in `folder`. It does no I/O until it is used.
 * An in-place project has no remote. `confirm` is asked just before the remote is changed, and may throw.
 */
export function openMirror(folder: string, remote: Remote | undefined, confirm = async () => {}): Mirror {
  let opening: Promise<BareRepository> | undefined;
  const repository = () =>
    (opening ??= openBareRepository(folder).catch((error: unknown) => {
      opening = undefined;
      throw error;
    }));
  const git = async () => (await repository()).git;

  async function origin(): Promise<Origin> {
    if (!remote) throw new Problem((t) => t.git.noRemote);
    const address = addressOf(remote);
    return new Origin(await repository(), address, confirm);
  }

  return {
    sync: sharedSync(async (options = {}) => {
      const source = await origin();
      await source.fetchBranches(options);
      return { defaultBranch: await source.defaultBranch(options) };
    }),
    fetchMergeRequest: async (iid, shas) => (await origin()).fetchMergeRequest(iid, shas),
    tip: async (branch) => resolveRef(await repository(), remoteBranches + branch),
    mergeBase: async (a, b) => mergeBase(await git(), a, b),
    changes: async (from, to) => changes(await git(), from, to),
    diff: async (from, to) => diff(await git(), from, to),
    async commits(range) {
      if (range.after) await (await origin()).fetchTags();
      return log(await git(), range);
    },
    readFile: async (sha, path) => readFile(await git(), sha, path),
    listFiles: async (sha, folders) => listFiles(await git(), sha, folders),
    push: async (sha, branch) => (await origin()).push(sha, branch),
    merge: async (sha, branch, commit) => merge(await origin(), sha, branch, commit),
    ...combining(repository),
    ...carrying(repository, origin),
    checkout: ({ id, branch, inPlace }) =>
      inPlace ? inPlaceCheckout(repository, id, branch, inPlace) : ownCheckout(repository, id, branch),
    async remove() {
      await erase(folder);
      opening = undefined;
    },
  };
}
