import type { Mirror } from "../model/repository.ts";
import { unlessStopped } from "../model/waiting.ts";

type Sync = Mirror["sync"];
type Caller = NonNullable<Parameters<Sync>[0]>;

/** Lets overlapping calls share one sync. Each hears its progress, and it is aborted only when all have left. */
export function sharedSync(sync: Sync): Sync {
  let current: ReturnType<typeof start> | undefined;

  function start() {
    const callers = new Set<Caller>();
    const controller = new AbortController();
    const onProgress = (percent: number) => callers.forEach((caller) => caller.onProgress?.(percent));
    return { callers, controller, result: sync({ signal: controller.signal, onProgress }) };
  }

  return async (options) => {
    const caller = { ...options };
    caller.signal?.throwIfAborted();
    const { callers, controller, result } = (current ??= start());
    callers.add(caller);
    try {
      return await (caller.signal ? unlessStopped(() => result, caller.signal) : result);
    } finally {
      callers.delete(caller);
      if (callers.size === 0) {
        current = undefined;
        controller.abort();
        // The last to leave waits for git to end, so that the folder can be removed at once.
        await Promise.allSettled([result]);
      }
    }
  };
}
