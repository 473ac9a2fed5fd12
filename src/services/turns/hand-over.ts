import type { Turn } from "../../model/index.ts";
import { tables, type Tx } from "../../store/index.ts";
import type { TurnContext } from "./assignment.ts";
import type { Execution } from "./execution.ts";
import { TurnCard } from "./turn-card.ts";

/** Offers a waiting turn's message to a running one. It stops waiting only once it is in that one's transcript. */
export async function handOver(context: TurnContext, turn: Turn, running: Execution): Promise<void> {
  const { id, runId, plan } = turn;
  if (plan !== running.assignment.turn.plan) return;

  const card = new TurnCard(context, { ...running.assignment, turn });
  const isWaiting = (tx: Tx) => tx.find(tables.turns, { id, status: "pending" });
  await context.core.store.write(async (tx) => (await isWaiting(tx)) && card.show(tx, card.live("handedOver")));
  await running.steer({
    turn,
    async taken(tx) {
      if (!(await isWaiting(tx))) return;
      await tx.update(tables.turns, { id }, { status: "completed" });
      await tx.update(tables.runs, { id: runId }, { status: "completed", finishedAt: Date.now() });
      await card.show(tx, card.takenInto(running.assignment.turn));
    },
  });
}
