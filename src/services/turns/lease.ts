import type { Thread } from "../../model/index.ts";
import { tables, type Tx } from "../../store/index.ts";

/** The right to run a thread's turns. It is held for as long as the thread has any that are unfinished. */
export interface Lease {
  threadId: string;
  generation: number;
}

export class LeaseLost extends Error {}

/** Gives the lease to a node, whoever has it. `stored` is false for a thread that this write makes. */
export async function giveLease(tx: Tx, thread: Thread, leaseOwner: string, stored = true): Promise<Lease> {
  const held = { leaseOwner, leaseGeneration: thread.leaseGeneration + 1, activeAt: Date.now() };
  if (stored) await tx.update(tables.threads, { id: thread.id }, held);
  else tx.insert(tables.threads, { ...thread, ...held });
  return { threadId: thread.id, generation: held.leaseGeneration };
}

/** Comes first in every write that a turn makes, and drops that write if the lease has passed to someone else. */
export async function fence(tx: Tx, lease: Lease, { release = false } = {}): Promise<void> {
  const changes = { activeAt: Date.now(), ...(release && { leaseOwner: null }) };
  if (!(await tx.update(tables.threads, { id: lease.threadId, leaseGeneration: lease.generation }, changes))) {
    throw new LeaseLost(`The lease on thread ${lease.threadId} has passed on`);
  }
}
