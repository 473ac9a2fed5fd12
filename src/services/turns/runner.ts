import { setTimeout as sleep } from "node:timers/promises";
import { backOffMs, messageOf, Problem, type Thread, type Turn, unfinished } from "../../model/index.ts";
import { In, IsNull, Not, tables, type Tx } from "../../store/index.ts";
import type { Assignment, Brief, TurnContext } from "./assignment.ts";
import { conclude } from "./conclude.ts";
import { type Ending, Stopped, Suspended } from "./ending.ts";
import { Execution } from "./execution.ts";
import { fence, giveLease, LeaseLost } from "./lease.ts";
import { nobody, place } from "./placement.ts";
import { TurnCard } from "./turn-card.ts";

const maxAttempts = 3;

/** Runs the turns of the threads whose leases this node holds, one after another, and passes leases on. */
export class Runner {
  readonly executions = new Map<string, Execution>();
  /** The turns that a service here is waiting for. */
  readonly errands = new Map<string, Brief & { signal: AbortSignal; done(ending?: Ending): void }>();
  /** It starts no more of people's turns. They stay stored for another node or the next start. */
  draining = false;
  private readonly handed;

  constructor(private readonly context: TurnContext) {
    const { cluster, store } = context.core;
    this.handed = cluster.topic<{ id: string; leaseOwner: string }>("lease", (held) => {
      const takeUp = async (tx: Tx) => this.advance(tx, await tx.get(tables.threads, held), held.leaseOwner);
      return held.leaseOwner === cluster.self.id && store.write(takeUp);
    });
    context.hooks.push({
      // A later try counts only once it has a slot, so that one turn's crashes do not fail those queued behind it.
      async starting({ turn: { id, attempts } }) {
        if (attempts > 1) await store.write((tx) => tx.update(tables.turns, { id }, { attempts }));
      },
    });
  }

  runningIn(threadId: string): Execution | undefined {
    return [...this.executions.values()].findLast(({ assignment }) => assignment.thread.id === threadId);
  }

  /** Takes over the threads that were busy on a node that has gone. Their errands are asked for anew. */
  async recover(): Promise<void> {
    await this.context.core.store.write(async (tx) => {
      const left = await tx.all(tables.turns, { status: In(unfinished) }, { order: { seq: "ASC" } });
      const leased = await tx.all(tables.threads, { leaseOwner: Not(In(tx.nodes.map(({ id }) => id))) });
      const oldest = new Map(left.toReversed().map(({ threadId, seq = 0 }) => [threadId, seq]));
      for (const thread of leased.toSorted((a, b) => (oldest.get(a.id) ?? 0) - (oldest.get(b.id) ?? 0))) {
        const errands = { threadId: thread.id, status: In(unfinished), cardAt: IsNull() };
        await tx.update(tables.turns, errands, { status: "cancelled" });
        await this.advance(tx, thread);
      }
    });
  }

  /** Tells the node that has been given a lease, or else the people who wait for it. */
  async summon(tx: Tx, leaseOwner: string, { id }: Thread, card: TurnCard): Promise<void> {
    if (leaseOwner === nobody) await card.show(tx, card.live("noMachine"));
    else tx.announce(this.handed, { id, leaseOwner });
  }

  launch(start: Assignment): void {
    const { turn } = start;
    const errand = this.errands.get(turn.id);
    const brief = errand && { instructions: errand.instructions, tools: errand.tools };
    const execution = new Execution(this.context, { ...start, brief });
    if (turn.stoppedBy || errand?.signal.aborted) execution.abort(new Stopped(turn.stoppedBy ?? undefined));
    else if (turn.attempts > maxAttempts) execution.abort(new Problem((t) => t.turn.crashed(maxAttempts)));
    else if (this.draining && !errand) execution.abort(new Suspended());

    this.executions.set(turn.id, execution);
    void execution.run().then(async (ending) => {
      await this.finish(execution, ending);
      this.executions.delete(turn.id);
      errand?.done(ending);
    });
  }

  /** Starts the thread's next turn, here or on the node that suits it, or lets its lease go. */
  private async advance(tx: Tx, thread: Thread, placed?: string): Promise<void> {
    const held = { threadId: thread.id, generation: thread.leaseGeneration };
    const next = await tx.find(tables.turns, { threadId: thread.id, status: In(unfinished) }, { seq: "ASC" });
    await fence(tx, held, { release: !next });
    if (!next) return;

    const turn: Turn = { ...next, status: "running", attempts: next.attempts + 1 };
    const scope = { turn, thread, project: await tx.get(tables.projects, { id: turn.projectId }) };
    const card = new TurnCard(this.context, scope);
    const owner = placed ?? (await place(tx, this.context, scope));
    const lease = owner === thread.leaseOwner ? held : await giveLease(tx, thread, owner);
    if (owner !== this.context.core.cluster.self.id) return this.summon(tx, owner, thread, card);

    await tx.update(tables.turns, { id: turn.id }, { status: turn.status, attempts: next.attempts || 1 });
    // A run that is made of turns says for itself when it starts.
    if (turn.runId === turn.id || next.status === "needs_approval")
      await tx.update(tables.runs, { id: turn.runId }, { status: turn.status });
    await card.show(tx, card.live("working"), { progress: true });
    tx.onCommit(() => this.launch({ ...scope, lease, card, past: next.status === "pending" ? "thread" : "turn" }));
  }

  /** A turn's end must be stored, or its thread stays busy, so a database that is down or full is waited for. */
  private async finish({ assignment, files }: Execution, ending: Ending | undefined): Promise<void> {
    const { turn, thread, lease } = assignment;
    const { store, log, cluster } = this.context.core;
    const parts = ending?.progress.takeUnsaved();
    if (ending?.outcome.status === "failed" && !cluster.lost.aborted)
      log.warn({ run: turn.runId, cause: messageOf(ending.outcome.error) }, "A turn failed");

    for (let failures = 1; !cluster.lost.aborted; failures++) {
      try {
        return await store.write(async (tx) => {
          if (!ending) {
            await fence(tx, lease);
            return void (await tx.update(tables.turns, { id: turn.id }, { attempts: 0 }));
          }
          // A turn that changed nothing in the end may still have left a draft.
          const headSha = cluster.shared ? files.head : turn.snapshot?.after;
          if (headSha) await this.context.workspaces.custody.record(tx, thread.workspaceId, headSha);
          await conclude(tx, this.context, assignment, ending, parts);
          await this.advance(tx, { ...thread, leaseOwner: cluster.self.id, leaseGeneration: lease.generation });
        });
      } catch (error) {
        log.error({ run: turn.runId, cause: messageOf(error) }, "A turn's end could not be stored");
        if (error instanceof LeaseLost || this.draining) return;
        await sleep(backOffMs(failures));
      }
    }
  }
}
