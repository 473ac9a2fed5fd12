import { z } from "zod";
import { type InputPart, type Todo, unlessStopped } from "../../model/index.ts";
import { BridgeTurn } from "../program/bridge-turn.ts";
import type { ProgramTurn } from "../program/index.ts";
import { Ending } from "./ending.ts";
import { Items } from "./items.ts";
import type { Memory } from "./memory.ts";
import { notices } from "./notices.ts";
import { Requests } from "./requests.ts";
import { type Listener, Refusal } from "./rpc.ts";
import type { Session } from "./session.ts";

const toolCall = z.object({ tool: z.string(), arguments: z.record(z.string(), z.unknown()).catch({}) });
const todoStatus: Record<string, Todo["status"]> = { inProgress: "in_progress", completed: "completed" };
/** Codex holds a steering message until its next step, so it can be handed over at any time. */
const steeringMs = 200;

/** One of our turns on an app-server. It takes more than one of Codex's when a message comes too late to steer. */
export class AppTurn implements Listener {
  private readonly ending: Ending;
  private readonly items: Items;
  private readonly requests: Requests;
  private readonly tools: BridgeTurn;
  private complete?: (failure: string | undefined) => void;
  private lastError?: string;

  constructor(
    private readonly session: Session,
    private readonly turn: ProgramTurn,
    private readonly memory: Memory,
  ) {
    this.ending = new Ending(session.codex, turn);
    this.items = new Items(turn, session.place.folder.path);
    this.requests = new Requests(session, turn, this.items);
    this.tools = new BridgeTurn(turn.bridged, this.ending);
  }

  async run(): Promise<void> {
    const { session, turn, ending } = this;
    let detach: (() => Promise<void>) | undefined;
    try {
      let input = await unlessStopped(() => session.open(turn, this.memory), ending.signal);
      session.rpc.listener = this;
      detach = session.bridge?.attach(turn.bridged, ending);
      while (input.length > 0) input = await this.exchange(input);
      this.items.settle();
    } catch (error) {
      throw error instanceof Refusal ? session.codex.failure(error.message) : error;
    } finally {
      session.rpc.listener = undefined;
      ending.stopWaiting();
      await Promise.all([detach?.(), this.tools.end()]);
    }
  }

  notice(method: string, params: Record<string, unknown>): void {
    const { items, ending, turn } = this;
    if (params.threadId && params.threadId !== this.session.threadId) return;
    const { data } = notices.safeParse({ ...params, method });
    switch (data?.method) {
      case "item/started":
      case "item/completed":
        ending.stopWaiting();
        return items.show(data.item, data.method === "item/completed");
      case "item/agentMessage/delta":
      case "item/reasoning/summaryTextDelta":
        ending.stopWaiting();
        if (ending.finished) return;
        return items.delta(data.method === "item/agentMessage/delta" ? "text" : "reasoning", data.itemId, data.delta);
      case "turn/plan/updated": {
        const todos = data.plan.map(({ step, status }) => ({ text: step, status: todoStatus[status] ?? "pending" }));
        return turn.emit({ type: "todos", todos });
      }
      case "thread/tokenUsage/updated": {
        const { cachedInputTokens: cachedTokens, ...total } = data.tokenUsage.total;
        const used = this.memory.count({ ...total, cachedTokens });
        return used && turn.emit({ type: "usage", ...used });
      }
      case "error":
        this.lastError = data.error;
        items.retry();
        return data.willRetry ? ending.retrying(data.error) : undefined;
      case "turn/completed": {
        const { status, error } = data.turn;
        return this.complete?.(status === "completed" ? undefined : (error ?? this.lastError ?? status));
      }
    }
  }

  async answer(method: string, params: Record<string, unknown>): Promise<object | undefined> {
    const { ending } = this;
    ending.stopWaiting();
    if (method === "item/tool/call") {
      const { tool, arguments: input } = toolCall.parse(params);
      const { status, text } = await this.tools.call(tool, input, ending.signal);
      return { success: status === "done", contentItems: [{ type: "inputText", text }] };
    }
    try {
      return await unlessStopped(() => this.requests.answer(method, params), ending.signal);
    } catch (error) {
      if (error instanceof z.ZodError) throw error;
      ending.fail(error);
      return method.endsWith("requestApproval") ? { decision: "cancel" } : undefined;
    }
  }

  /** Runs one of Codex's turns, and gives the messages that came too late for it. */
  private async exchange(input: InputPart[]): Promise<InputPart[]> {
    const { session, turn, ending } = this;
    ending.signal.throwIfAborted();
    const completed = new Promise<string | undefined>((resolve) => (this.complete = resolve));
    const turnId = session.startTurn(input);
    const late: InputPart[] = [];
    let steered = Promise.resolve();
    const steering = setInterval(() => {
      const parts = ending.signal.aborted ? [] : turn.steering();
      if (parts.length === 0) return;
      steered = steered.then(async () => session.steer(await turnId, parts)).catch(() => void late.push(...parts));
    }, steeringMs);

    let failure: string | undefined;
    try {
      failure = await unlessStopped(() => session.rpc.whileConnected(turnId.then(() => completed)), ending.signal);
    } catch (error) {
      const ended = await session.interrupt(turnId, completed);
      if (!ending.finished) throw error;
      if (!ended) await session.close();
    } finally {
      clearInterval(steering);
    }
    if (ending.finished) return [];
    if (failure !== undefined) throw session.codex.failure(failure);
    await steered;
    return [...late, ...turn.steering()];
  }
}
