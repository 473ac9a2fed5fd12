import { join } from "node:path";
import { unescape } from "node:querystring";
import { Problem } from "../model/problem.ts";
import { shortSha } from "../model/text.ts";
import type { Address } from "./address.ts";
import { type BareRepository, erase } from "./bare-repository.ts";
import { exclusively } from "./exclusively.ts";
import { machineEnvironment } from "./machine-environment.ts";
import { remoteProblem } from "./remote-problem.ts";
import { GitFailure, type GitOptions, isolatedGit, runGit } from "./run-git.ts";

export const remoteBranches = "refs/remotes/origin/";
const everyBranch = `+refs/heads/*:${remoteBranches}*`;

/** The mirror's remote. */
export class Origin {
  constructor(
    readonly repository: BareRepository,
    readonly address: Address,
    readonly confirm: () => Promise<void>,
  ) {}

  async fetchBranches(options?: GitOptions): Promise<void> {
    await this.fetch([everyBranch], options);
  }

  async fetchTags(): Promise<void> {
    await this.fetch(["+refs/tags/*:refs/tags/*"]);
  }

  async fetchMergeRequest(iid: number, shas: string[]): Promise<void> {
    if ((await missing(this.repository, shas)).length === 0) return;
    // As a pattern, the ref may be absent: GitLab deletes it some days after a merge.
    const head = `refs/merge-requests/${iid}/head*`;
    await this.fetchCommits(shas, [`+${head}:${head}`]);
  }

  async fetchCommits(shas: string[], refspecs: string[] = []): Promise<void> {
    await this.fetch([everyBranch, ...refspecs]);
    for (const sha of await missing(this.repository, shas)) {
      await this.fetch([sha]).catch(() => {
        throw new Problem((t) => t.git.missingCommit(shortSha(sha)));
      });
    }
  }

  async push(sha: string, branch: string): Promise<void> {
    const flags = ["--progress", "--no-signed", "--no-follow-tags", "--recurse-submodules=no"];
    await this.transfer(["push", ...flags, "origin", `${commitId(sha)}:refs/heads/${branch}`], {}, branch);
  }

  /** What the remote's HEAD names, or the likeliest fetched branch if that is detached or gone. */
  async defaultBranch(options: GitOptions): Promise<string> {
    const listing = await this.run(["ls-remote", "--symref", "origin", "HEAD"], options);
    const named = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1];
    if (named) return named;
    const fetched = await this.repository.git(["for-each-ref", "--format=%(refname:lstrip=3)", remoteBranches]);
    const branches = fetched.split("\n");
    return branches.find((name) => name === "main" || name === "master") ?? (branches[0] || this.unbornBranch(options));
  }

  /** Only `clone` learns which branch an empty repository is waiting for. */
  private unbornBranch(options: GitOptions): Promise<string> {
    const clone = join(this.repository.folder, "empty.git");
    return exclusively(clone, async () => {
      await erase(clone);
      const config = { "init.defaultBranch": "main" };
      await this.run(["clone", "--bare", accessTo(this.address).url, clone], { ...options, config });
      const branch = await isolatedGit(clone)(["symbolic-ref", "--short", "HEAD"]);
      await erase(clone);
      return branch.trim();
    });
  }

  private fetch(refspecs: string[], options?: GitOptions): Promise<string> {
    const flags = ["--progress", "--prune", "--no-tags", "--update-shallow", "--no-recurse-submodules"];
    return this.transfer(["fetch", ...flags, "origin", ...refspecs], options);
  }

  /** Fetches and pushes both move the remote-tracking refs, so they take turns. */
  private transfer(args: string[], options?: GitOptions, branch?: string): Promise<string> {
    return exclusively(join(this.repository.gitDir, remoteBranches), async () => {
      if (args[0] === "push") await this.confirm();
      return this.run(args, options, branch);
    });
  }

  private async run(args: string[], options?: GitOptions, branch?: string): Promise<string> {
    const { gitDir } = this.repository;
    const access = accessTo(this.address);
    const config = {
      "remote.origin.url": access.url,
      "remote.origin.fetch": everyBranch,
      "http.lowSpeedLimit": "1",
      "http.lowSpeedTime": "60",
      ...access.config,
      ...options?.config,
    };
    const env = { ...machineEnvironment(), GIT_DIR: gitDir, ...access.env };
    try {
      return await runGit(gitDir, args, { ...options, config, env, silenceMs: 120_000 });
    } catch (error) {
      throw error instanceof GitFailure ? remoteProblem(error.stderr, this.address, branch) : error;
    }
  }
}

/**
 * Even a user name leaves an HTTP URL, since it may be a token and git passes the URL on as an argument.
 * A helper is asked for one host only, whereas git would send a fixed header on to wherever it is redirected.
 */
function accessTo({ url, shown, credentials }: Address) {
  if (!/^https?:\/\//.test(url)) return { url };
  const { origin, username: inUrl, search } = new URL(url);
  const { username, password } = credentials ?? { username: unescape(inUrl), password: "" };
  if (!credentials && !username) return { url };
  const helper = String.raw`!f() { printf 'username=%s\npassword=%s\n' "$REMOTE_USERNAME" "$REMOTE_PASSWORD"; }; f`;
  // With no other helper, a refused token cannot fall back on the operator's own account. For a bare user name, the
  // machine's helpers come first, since they may have its password.
  const others: Record<string, string> = credentials
    ? { "credential.helper": "" }
    : { [`credential.${origin}.username`]: username };
  return {
    url: shown + search,
    config: { ...others, [`credential.${origin}.helper`]: helper },
    env: { REMOTE_USERNAME: username, REMOTE_PASSWORD: password },
  };
}

export async function missing({ git }: BareRepository, shas: string[]): Promise<string[]> {
  if (shas.length === 0) return [];
  const answers = await git(["cat-file", "--batch-check"], { input: `${shas.map(commitId).join("\n")}\n` });
  return answers.match(/^\w+(?= missing$)/gm) ?? [];
}

/** In a refspec, anything else could delete or force. */
export function commitId(sha: string): string {
  if (!/^[\da-f]{40}$/.test(sha)) throw new Error(`Not a full commit id: ${sha}`);
  return sha;
}
