import { Problem } from "../model/problem.ts";
import { machineEnvironment } from "./machine-environment.ts";
import type { Origin } from "./origin.ts";
import { BranchMoved } from "./remote-problem.ts";
import { GitFailure, runGit } from "./run-git.ts";

/**
 * If the branch is checked out in a local remote, moves it and its files forward, and returns true. The machine's
 * settings apply, as these are the user's files; hooks do not, as the merge may just have brought them.
 */
export async function fastForwardUserCheckout(origin: Origin, sha: string, branch: string) {
  const { address, repository } = origin;
  if (!address.local) return false;
  const config = { "core.quotePath": "false", [`branch.${branch}.mergeOptions`]: "" };
  const options = { env: machineEnvironment(), config };
  const worktrees = (await runGit(address.url, ["worktree", "list", "--porcelain"], options)).split("\n\n");
  const holder = worktrees.find((entry) => entry.split("\n").includes(`branch refs/heads/${branch}`));
  const folder = holder?.match(/^worktree (.+)/)?.[1];
  if (!folder) return false;

  const fetch = ["fetch", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", repository.gitDir, sha];
  await runGit(folder, fetch, { ...options, config: { "protocol.version": "2" } });
  await origin.confirm();
  try {
    const flags = ["--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures"];
    await runGit(folder, ["merge", ...flags, sha], options);
    return true;
  } catch (error) {
    if (!(error instanceof GitFailure)) throw error;
    if (error.stderr.includes("Not possible to fast-forward")) throw new BranchMoved(branch);
    const paths = error.stderr.match(/(?<=^\t).+/gm);
    throw paths ? new Problem((t) => t.git.uncommitted(folder, paths)) : error;
  }
}
