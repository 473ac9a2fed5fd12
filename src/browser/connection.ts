import type { WebSocket } from "ws";
import type { z } from "zod";
import { parseJson } from "../model/json.ts";
import { fromExtension, type Order, type Report, type ToExtension } from "./protocol.ts";

/** The extension pings every 20 seconds. */
const silenceMs = 65_000;
/** Longer than any action waits by itself. */
const answerMs = 90_000;

export interface ConnectionListener {
  takenBack(): void;
  unpair(): void;
  closed(): void;
}

export function parseMessage<Message>(schema: z.ZodType<Message>, data: unknown): Message | undefined {
  return schema.safeParse(parseJson(String(data))).data;
}

/** One socket to one browser. A command lives and dies with it: none is kept for the next connection. */
export class Connection {
  private readonly awaited = new Map<number, (report: Report) => void>();
  private readonly lost = new AbortController();
  private lastId = 0;

  constructor(
    private readonly socket: WebSocket,
    readonly generation: number,
    /** Where the browser reaches Deckhand. */
    readonly address: string,
    listener: ConnectionListener,
  ) {
    const silence = setTimeout(() => socket.terminate(), silenceMs).unref();
    this.lost.signal.addEventListener("abort", () => {
      clearTimeout(silence);
      listener.closed();
    });
    socket.on("close", () => this.close());
    socket.on("message", (data) => {
      if (this.lost.signal.aborted) return;
      silence.refresh();
      const message = parseMessage(fromExtension, data);
      if (!message) this.close(1008);
      else if (message.type === "ping") this.tell({ type: "pong" });
      else if (message.type !== "report") listener[message.type]();
      else if (message.generation === generation) this.awaited.get(message.id)?.(message.report);
    });
  }

  tell(message: ToExtension): void {
    this.socket.send(JSON.stringify(message));
  }

  /** If it rejects, nobody knows how far the browser got. */
  async send(order: Order, stopped: AbortSignal): Promise<Report> {
    const signal = AbortSignal.any([stopped, this.lost.signal]);
    signal.throwIfAborted();
    const id = ++this.lastId;
    const done = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    try {
      return await new Promise<Report>((resolve, reject) => {
        const giveUp = (reason: unknown) => {
          this.tell({ type: "cancel" });
          reject(reason);
        };
        timer = setTimeout(giveUp, answerMs, new Error(`The browser did not answer in ${answerMs / 1000} seconds.`));
        signal.addEventListener("abort", () => giveUp(signal.reason), { signal: done.signal });
        this.awaited.set(id, resolve);
        this.tell({ ...order, type: "command", generation: this.generation, id });
      });
    } finally {
      clearTimeout(timer);
      done.abort();
      this.awaited.delete(id);
    }
  }

  close(code?: number): void {
    this.socket.close(code);
    this.lost.abort(
      new Error("The connection to the browser was lost. The step was dropped, and may have taken effect."),
    );
  }
}
