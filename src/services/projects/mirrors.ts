import { join } from "node:path";
import { openMirror } from "../../git/index.ts";
import { type Mirror, NotHere, Problem, type Project, type Remote, type Source } from "../../model/index.ts";
import { IsNull, Not, tables } from "../../store/index.ts";
import type { Core } from "../core.ts";
import { Bundles } from "./bundles.ts";
import { type SharedMirror, sharedMirror } from "./shared-mirror.ts";

export type Housed = Pick<Project, "id" | "source" | "machine">;

/** This node's mirrors. */
export class Mirrors {
  private readonly opened = new Map<string, { mirror: Mirror & Partial<SharedMirror>; bundles: Bundles }>();
  private readonly fetches;
  private fromCluster?: boolean;

  constructor(private readonly core: Core) {
    this.fetches = core.cluster.topic<string>("fetched", (id) => this.opened.get(id)?.mirror.outdate?.());
  }

  of(project: Housed): { mirror: Mirror; bundles: Bundles } {
    this.checkHere(project);
    const opened = this.opened.get(project.id) ?? this.open(project);
    this.opened.set(project.id, opened);
    return opened;
  }

  folderOf({ id }: Housed): string {
    return join(this.core.settings.dataDir, "projects", id);
  }

  /** Throws if the project's source is a path on another machine. */
  checkHere({ machine }: Housed): void {
    const { cluster } = this.core;
    if (!machine || machine === cluster.self.machine) return;
    const node = cluster.nodeOn(machine);
    throw new NotHere((t) => (node ? t.project.onOtherNode(node.address) : t.cluster.machineDown), machine);
  }

  /** One project's, or all. */
  forget(project?: Housed): void {
    if (project) this.opened.delete(project.id);
    else this.opened.clear();
  }

  private open(project: Housed) {
    const { id, source } = project;
    const own = openMirror(this.folderOf(project), this.remote(source), () => this.core.cluster.confirm());
    const bundles = new Bundles(this.core, id, own);
    // In place, the work is in the folder itself.
    if (source.kind === "folder") return { mirror: own, bundles };
    const tell = () => this.fetches.tell(id);
    return { mirror: sharedMirror(own, { bundles, scattered: this.scattered, tell }), bundles };
  }

  /** A cluster's backup that was restored into SQLite has the other nodes' work only as bundles. */
  private readonly scattered = async (): Promise<boolean> => {
    const { cluster, store } = this.core;
    return cluster.shared || (this.fromCluster ??= !!(await store.find(tables.workspaces, { machine: Not(IsNull()) })));
  };

  private remote(source: Source): Remote | undefined {
    if (source.kind === "folder") return undefined;
    if (source.kind === "git") return { url: source.url };
    if (!this.core.codeHost) throw new Problem((t) => t.project.needsGitLab(source.path));
    return this.core.codeHost.remote(source.path);
  }
}
