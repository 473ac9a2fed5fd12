import { setTimeout as sleep } from "node:timers/promises";
import type { Node, Topic } from "../../cluster/index.ts";
import { KeyedQueue, newId, Problem } from "../../model/index.ts";
import type { Tx } from "../../store/index.ts";
import { wording } from "../../wording/index.ts";
import type { Core } from "../core.ts";

/** Longer than a silent node stays a member. One that is slower still follows, but is not waited for. */
const patienceMs = 20_000;

interface Answer {
  change: string;
  node: string;
  refusal?: string;
}

/** A change that each node puts into effect for itself, and that is answered only once they all have. */
export class EveryNode {
  private readonly steps = new KeyedQueue();
  private readonly answers = new Map<string, Answer[]>();
  private readonly changed: Topic<{ change: string; from: string }>;

  /** `follow` throws a Problem to refuse. Any other failure makes its node join anew, rather than stay behind. */
  constructor(
    private readonly core: Core,
    name: string,
    private readonly follow: () => Promise<void>,
  ) {
    const { cluster, settings } = core;
    const answered = cluster.topic<Answer>(`${name} followed`, (it) => this.answers.get(it.change)?.push(it));
    this.changed = cluster.topic(name, async ({ change, from }) => {
      if (from === cluster.self.id) return;
      const answer: Answer = { change, node: cluster.self.id };
      await this.here().catch((error: unknown) => {
        if (!(error instanceof Problem)) throw error;
        answer.refusal = error.say(wording(settings.locale));
      });
      await answered.tell(answer);
    });
  }

  /** Has this node follow, after whatever it is following now. */
  here(): Promise<void> {
    return this.steps.run("", this.follow);
  }

  /** `make` makes the change here, and calls `announce` in its write. Resolves to the other nodes' refusals. */
  async change(make: (announce: (tx: Tx) => void) => Promise<void>): Promise<{ address: string; refusal: string }[]> {
    const { cluster } = this.core;
    const [change, answers]: [string, Answer[]] = [newId(), []];
    const answerOf = ({ id }: Node) => answers.find(({ node }) => node === id);
    let others: Node[] = [];
    this.answers.set(change, answers);
    try {
      await make((tx) => {
        others = tx.nodes.filter(({ id, ready }) => ready && id !== cluster.self.id);
        tx.announce(this.changed, { change, from: cluster.self.id });
      });
      const awaited = (node: Node) => !answerOf(node) && cluster.peers.some(({ id }) => id === node.id);
      const deadline = Date.now() + patienceMs;
      while (others.some(awaited) && Date.now() < deadline && !cluster.lost.aborted) await sleep(10);
    } finally {
      this.answers.delete(change);
    }
    return others.flatMap((node) => {
      const refusal = answerOf(node)?.refusal;
      return refusal ? { address: node.address, refusal } : [];
    });
  }
}
