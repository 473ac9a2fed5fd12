import type { Node } from "../../cluster/index.ts";
import type { Checkout, Project, Workspace } from "../../model/index.ts";
import { tables, type Tx } from "../../store/index.ts";
import type { Core } from "../core.ts";
import type { Projects } from "../projects/projects.ts";

/**
 * Which machine has a workspace's current files, and how another comes to. The row is the truth: `headSha`, with
 * `draftSha` for what is not committed yet. On SQLite no workspace has a machine, unless it came from a cluster's backup.
 */
export class Custody {
  constructor(
    private readonly core: Core,
    private readonly projects: Projects,
  ) {}

  /** What the row of a workspace that is here says. */
  get machine(): string | null {
    const { shared, self } = this.core.cluster;
    return shared ? self.machine : null;
  }

  isElsewhere({ machine }: Workspace): boolean {
    return !!machine && machine !== this.core.cluster.self.machine;
  }

  /** The other node that has the files, if it is running. */
  holder(workspace: Workspace): Node | undefined {
    return this.isElsewhere(workspace) ? this.core.cluster.nodeOn(workspace.machine) : undefined;
  }

  /** Stores a workspace's new snapshot, which holds all that its drafts did. */
  async record(tx: Tx, id: string, headSha: string): Promise<void> {
    const { shared } = this.core.cluster;
    await tx.update(tables.workspaces, { id }, { headSha, ...(shared && { draftSha: null }) });
    if (shared) await tx.remove(tables.bundles, { draftOf: id });
  }

  /** Packs the files as they are, and returns the write that lets any node have them. Nothing, if there is no branch here. */
  async draft(project: Project, id: string, checkout: Checkout): Promise<((tx: Tx) => Promise<void>) | undefined> {
    const { head, draft } = (await checkout.draft?.()) ?? {};
    const { bundles } = this.projects.mirrors.of(project);
    await bundles.keep(head);
    const row = draft && (await bundles.rowOf(draft, head ? [head] : [], id));
    const sha = draft ?? head;
    if (!sha) return undefined;
    return async (tx) => {
      const { headSha } = await tx.get(tables.workspaces, { id });
      await tx.remove(tables.bundles, { draftOf: id });
      if (row) await tx.put(tables.bundles, row);
      await tx.update(tables.workspaces, { id }, { draftSha: sha === headSha ? null : sha });
    };
  }

  /** Makes this machine's copy match the row. Says whether it had to be made anew, without the files that git ignores. */
  async refresh(project: Project, workspace: Workspace, checkout: Checkout): Promise<boolean> {
    const { machine, headSha, draftSha } = workspace;
    const ours = machine === this.core.cluster.self.machine;
    if (ours && (!headSha || (await this.follow(project, checkout, headSha)))) return false;
    await checkout.rebuild?.(headSha ?? undefined, draftSha ?? undefined);
    return true;
  }

  /** Another node may have moved the branch on, as by accepting a resolution. A crash can leave it ahead of its row. */
  private async follow(project: Project, checkout: Checkout, headSha: string): Promise<boolean> {
    const tip = await checkout.tip();
    if (!tip || tip === headSha) return tip === headSha;
    const base = await this.projects.mirror(project).mergeBase(tip, headSha);
    return base === headSha || (base === tip && !!(await checkout.advance?.(tip, headSha).catch(() => false)));
  }
}
