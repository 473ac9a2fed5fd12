import type { ProgramTurn } from "./turn.ts";

/** A program, or a connection to one, that serves one thread. */
export interface Pooled {
  readonly alive: boolean;
  close(): Promise<void>;
}

interface Entry<Agent> {
  agent: Agent;
  shape: string;
  /** Set while it is idle. */
  expiry?: NodeJS.Timeout;
}

/** Keeps each thread's agent warm between turns, and at most `slots` of them. The turn service queues the rest. */
export class Pool<Agent extends Pooled> {
  /** The one that was used longest ago comes first. */
  private readonly entries = new Map<string, Entry<Agent>>();
  private readonly closing = new Set<Promise<void>>();

  constructor(
    private readonly slots: number,
    private readonly idleMs = 10 * 60_000,
  ) {}

  /**
   * Lends the thread's agent to `work`, starting one if it has none alive of this shape. If `work` throws, as it does
   * on a stop, the agent and all that it started have ended before this rejects.
   */
  async use(
    { request: { threadId }, moved }: ProgramTurn,
    shape: string,
    start: () => Agent,
    work: (agent: Agent) => Promise<void>,
  ): Promise<void> {
    if (moved) await this.end(threadId);
    const entry = await this.take(threadId, shape, start);
    try {
      await work(entry.agent);
    } catch (error) {
      await this.end(threadId);
      throw error;
    }
    if (this.entries.get(threadId) !== entry) return;
    if (!entry.agent.alive) return this.end(threadId);
    this.entries.delete(threadId);
    this.entries.set(threadId, entry);
    entry.expiry = setTimeout(() => void this.end(threadId), this.idleMs).unref();
  }

  async close(): Promise<void> {
    await Promise.all([...this.closing, ...[...this.entries.keys()].map((threadId) => this.end(threadId))]);
  }

  private async take(threadId: string, shape: string, start: () => Agent): Promise<Entry<Agent>> {
    const warm = this.entries.get(threadId);
    if (warm?.agent.alive && warm.shape === shape) {
      clearTimeout(warm.expiry);
      warm.expiry = undefined;
      return warm;
    }
    await this.end(threadId);
    while (this.entries.size >= this.slots) {
      const idle = [...this.entries].find(([, entry]) => entry.expiry);
      if (!idle) break;
      await this.end(idle[0]);
    }
    const entry = { agent: start(), shape };
    this.entries.set(threadId, entry);
    return entry;
  }

  private async end(threadId: string): Promise<void> {
    const entry = this.entries.get(threadId);
    if (!entry) return;
    this.entries.delete(threadId);
    clearTimeout(entry.expiry);
    const closing = entry.agent.close();
    this.closing.add(closing);
    await closing.finally(() => this.closing.delete(closing));
  }
}
