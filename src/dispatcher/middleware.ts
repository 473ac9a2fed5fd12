import { type Click, type Log, type Message, messageOf, type Project } from "../model/index.ts";
import type { Actor } from "../services/index.ts";
import type { Reply } from "./reply.ts";

/** A message or click, before the permission gate. */
export interface Incoming {
  event: Message | Click;
  actor: Actor;
  project?: Project;
  /** The name of the command that it is. Without one it is a message for the agent. */
  command?: string;
}

/**
 * Calls `next` to let the event be handled, or does not and returns the reply. `next` resolves once a command has
 * answered or a turn has been queued.
 */
export type Middleware = (incoming: Incoming, next: () => Promise<void>) => Reply | Promise<Reply>;

/** Ends in `handle`, or in `answer` with the reply of the middleware that stopped it. */
export async function through(
  [first, ...rest]: Middleware[],
  incoming: Incoming,
  ends: { handle(): Promise<void>; answer(reply: Reply): Promise<void>; log: Log },
): Promise<void> {
  if (!first) return ends.handle();
  let inner: Promise<void> | undefined;
  let over = false;
  const next = async () => (over ? undefined : (inner ??= through(rest, incoming, ends)));
  try {
    const reply = await first(incoming, () => {
      const going = next();
      // The middleware may not wait for it. Its failure is thrown below.
      going.catch(() => {});
      return going;
    });
    over = true;
    if (!inner) return await ends.answer(reply);
  } catch (error) {
    over = true;
    if (!inner) throw error;
    // The event has had its effect, so its own outcome stands.
    await inner;
    ends.log.error({ cause: messageOf(error) }, "A plugin's middleware failed");
  }
  await inner;
}
