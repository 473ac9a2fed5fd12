import { dayMs, Problem } from "../../model/index.ts";
import { LessThan, type Store, tables } from "../../store/index.ts";

const keptMs = 7 * dayMs;

/** Remembers what requests were answered, so that a repeat gets the same answer and has no effect. */
export class Replies {
  constructor(private readonly store: Store) {}

  /** A request that fails is not remembered, and so may be tried again. */
  once<Reply extends object>(
    { id, fingerprint, secret }: { id: string; fingerprint: string; secret?: boolean },
    answer: () => Promise<Reply>,
  ): Promise<Reply> {
    return this.store.cluster.exclusively(`reply ${id}`, async () => {
      const known = await this.store.find(tables.apiReplies, { id });
      if (known && known.fingerprint !== fingerprint) throw new Problem((t) => t.api.keyReused, "PARAM_INVALID");
      if (known && !known.reply) throw new Problem((t) => t.api.replyNotKept, "PARAM_INVALID");
      if (known) return known.reply as Reply;

      const reply = await answer();
      await this.store.write(async (tx) => {
        await tx.remove(tables.apiReplies, { at: LessThan(Date.now() - keptMs) });
        tx.insert(tables.apiReplies, { id, fingerprint, reply: secret ? null : reply, at: Date.now() });
      });
      return reply;
    });
  }
}
