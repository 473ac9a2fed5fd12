import { KeyedQueue, type Mirror, NotHere, shortSha } from "../../model/index.ts";
import { type BundleRow, tables } from "../../store/index.ts";
import type { Core } from "../core.ts";

/** Every node's writes wait while one is stored. */
const largestBundleMb = 20;
const mostRemembered = 10_000;

/** How a project's commits get from one node's mirror to another's: by its remote if they are there, else by the database. */
export class Bundles {
  private readonly present = new Set<string>();
  private readonly stored = new Set<string>();
  private readonly bringing = new KeyedQueue();

  constructor(
    private readonly core: Core,
    private readonly projectId: string,
    private readonly mirror: Mirror,
  ) {}

  /** Comes before any row points to a commit that was made here. */
  async keep(sha: string | undefined): Promise<void> {
    if (!sha || !this.core.cluster.shared || this.stored.has(sha)) return;
    await this.store(sha, await this.mirror.unpushed(sha));
  }

  /** Makes sure that these commits are in the mirror. */
  async bring(commits: (string | null | undefined)[]): Promise<void> {
    for (const sha of commits)
      if (sha && /^[\da-f]{40}$/.test(sha) && !this.present.has(sha)) await this.bringing.run("", () => this.load(sha));
  }

  async rowOf(sha: string, parents: string[], draftOf: string | null = null): Promise<BundleRow> {
    const bundle = await this.mirror.bundle(sha, largestBundleMb * 1024 * 1024);
    return { projectId: this.projectId, sha, parents, draftOf, base64: bundle?.toString("base64") ?? null };
  }

  /** Parents go first, so a commit that is stored vouches for all before it. */
  private async store(sha: string, unpushed: Map<string, string[]>): Promise<void> {
    const parents = unpushed.get(sha);
    if (!parents || this.stored.has(sha)) return;
    if (!(await this.find(sha))) {
      for (const parent of parents) await this.store(parent, unpushed);
      const row = await this.rowOf(sha, parents);
      await this.core.store.write((tx) => tx.put(tables.bundles, row));
    }
    remember(this.stored, sha);
    remember(this.present, sha);
  }

  private async load(sha: string): Promise<void> {
    if (this.present.has(sha)) return;
    if ((await this.mirror.missing([sha])).length > 0) {
      const row = await this.find(sha);
      if (row?.base64) {
        for (const parent of row.parents) await this.load(parent);
        await this.mirror.unbundle(Buffer.from(row.base64, "base64"));
      } else {
        // One that was too large may have been pushed since.
        await this.mirror.fetchCommit(sha).catch((error: unknown) => {
          throw row ? new NotHere((t) => t.git.tooLargeToMove(shortSha(sha), largestBundleMb)) : error;
        });
      }
    }
    remember(this.present, sha);
  }

  private find(sha: string): Promise<BundleRow | undefined> {
    return this.core.store.find(tables.bundles, { projectId: this.projectId, sha });
  }
}

function remember(known: Set<string>, sha: string): void {
  if (known.size >= mostRemembered) known.clear();
  known.add(sha);
}
