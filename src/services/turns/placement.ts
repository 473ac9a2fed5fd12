import { tables, type Tx } from "../../store/index.ts";
import type { TurnContext } from "./assignment.ts";
import type { TurnScope } from "./hooks.ts";

/** Owns the lease of a thread whose machine is not running. No node has this id, so every recovery tries it again. */
export const nobody = "nobody";

/** Each node's leases. Turns that start in one commit share one count, and add themselves to it. */
const counted = new WeakMap<Tx, Map<string, number>>();

/** The node that is to run a turn: where its folder, browser or workspace is, else here, else the least busy. */
export async function place(tx: Tx, { core, hooks }: TurnContext, scope: TurnScope, isNew = false): Promise<string> {
  const { turn, thread, project } = scope;
  const { self, shared } = core.cluster;
  // What an errand is to do is known only here.
  if (!shared || !turn.cardAt) return self.id;

  const ready = tx.nodes.filter((node) => node.ready);
  const on = (machine: string | null | undefined) => ready.find((node) => node.machine === machine)?.id;
  if (project.machine) return on(project.machine) ?? nobody;
  if (ready.length < 2) return ready[0]?.id ?? self.id;

  for (const hook of hooks) {
    const needed = on(await hook.machine?.(tx, scope));
    if (needed) return needed;
  }
  const hasOwnNewWorkspace = isNew && thread.workspaceId === thread.id;
  const preferred = !hasOwnNewWorkspace && on((await tx.get(tables.workspaces, { id: thread.workspaceId })).machine);
  if (preferred) return preferred;

  const leases = counted.get(tx) ?? (await tx.countBy(tables.threads, "leaseOwner"));
  const add = (node: string, change: number) => counted.set(tx, leases.set(node, (leases.get(node) ?? 0) + change));
  if (thread.leaseOwner) add(thread.leaseOwner, -1);
  const load = (node: string) => leases.get(node) ?? 0;
  const hasRoom = on(self.machine) && load(self.id) < core.settings.limits.concurrentTurns;
  const chosen = hasRoom ? self.id : ready.map(({ id }) => id).reduce((a, b) => (load(b) < load(a) ? b : a));
  add(chosen, 1);
  return chosen;
}
