import { setMaxListeners } from "node:events";
import { Socket } from "node:net";
import { addAbortSignal } from "node:stream";

/** For pg's `stream` option: connections that break when `over` aborts, so that none waits on a server gone silent. */
export function socketsUntil(over: AbortSignal): () => Socket {
  setMaxListeners(0, over);
  return () => {
    const socket = new Socket();
    // After pg has told it to connect, which would revive a socket that had been destroyed.
    process.nextTick(() => addAbortSignal(over, socket));
    return socket;
  };
}
