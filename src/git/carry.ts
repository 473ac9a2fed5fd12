import { randomUUID } from "node:crypto";
import { readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Carrying } from "../model/repository.ts";
import { type BareRepository, erase } from "./bare-repository.ts";
import { commitId, missing, type Origin } from "./origin.ts";

export function carrying(open: () => Promise<BareRepository>, origin: () => Promise<Origin>): Carrying {
  async function withFile<Result>(work: (repository: BareRepository, file: string) => Promise<Result>) {
    const repository = await open();
    const file = join(repository.folder, `${randomUUID()}.bundle`);
    return work(repository, file).finally(() => erase(file));
  }

  return {
    missing: async (shas) => missing(await open(), shas),
    fetchCommit: async (sha) => (await origin()).fetchCommits([sha]),
    async unpushed(sha) {
      const theirs = ["--remotes", "--glob=refs/merge-requests"];
      const listing = await (await open()).git(["rev-list", "--parents", commitId(sha), "--not", ...theirs]);
      const lines = listing.match(/.+/g) ?? [];
      return new Map(lines.map((line) => [line.slice(0, 40), line.split(" ").slice(1)]));
    },
    bundle: (sha, mostBytes) =>
      withFile(async ({ git }, file) => {
        // Git bundles only what has a name.
        const ref = `refs/bundling/${randomUUID()}`;
        await git(["update-ref", ref, commitId(sha)]);
        await git(["bundle", "create", "--quiet", file, `${ref}^!`]).finally(() => git(["update-ref", "-d", ref]));
        return (await stat(file)).size > mostBytes ? undefined : readFile(file);
      }),
    unbundle: (bundle) =>
      withFile(async ({ git }, file) => {
        await writeFile(file, bundle);
        await git(["bundle", "unbundle", file]);
      }),
  };
}
