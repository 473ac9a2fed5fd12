import { z } from "zod";
import { type InputPart, type Tool, waitAtMost } from "../../model/index.ts";
import { type Bridge, openBridge } from "../program/bridge.ts";
import type { Place, Pooled, ProgramTurn } from "../program/index.ts";
import { toolSpecs } from "../tool-specs.ts";
import type { Codex } from "./codex.ts";
import type { Memory } from "./memory.ts";
import { type Link, Refusal, Rpc } from "./rpc.ts";
import { socketLink } from "./socket.ts";

const opened = z.object({ thread: z.object({ id: z.string() }) });
const started = z.object({ turn: z.object({ id: z.string() }) });

/** One of Codex's threads, open in an app-server. */
export class Session implements Pooled {
  readonly rpc: Rpc;
  threadId?: string;
  bridge?: Bridge;
  private readonly link: Link;
  private closed = false;

  constructor(
    readonly codex: Codex,
    readonly place: Place,
  ) {
    this.link = codex.url ? socketLink(codex.url, codex) : codex.start(place, ["app-server"]);
    this.rpc = new Rpc(this.link, codex);
  }

  get alive(): boolean {
    return this.link.alive;
  }

  /**
   * Inside our sandbox, commands run unasked in Codex's own, which keeps them off the network. Outside it they could
   * read Deckhand's files, so each one asks.
   */
  get approvalPolicy(): string {
    return this.codex.sandboxed ? "on-request" : "untrusted";
  }

  /** Opens the thread, unless it is open, and gives what to send it. */
  async open(turn: ProgramTurn, memory: Memory): Promise<InputPart[]> {
    if (this.threadId) return turn.begin(this.threadId, true);
    const clientInfo = { name: "deckhand", version: "1" };
    await this.rpc.call("initialize", { clientInfo, capabilities: { experimentalApi: true } });
    this.rpc.notify("initialized");

    if (turn.session) {
      try {
        await this.load("thread/resume", turn, memory.declared, { threadId: turn.session, excludeTurns: true });
        return turn.begin((this.threadId = turn.session), true);
      } catch (error) {
        // Codex has lost the thread, so a new one gets the log.
        if (!(error instanceof Refusal)) throw error;
      }
    }
    const own = turn.request.tools.filter(canDeclare);
    const dynamicTools = toolSpecs(own).map(({ parameters, ...tool }) => ({
      type: "function",
      ...tool,
      inputSchema: parameters,
    }));
    const names = own.map(({ name }) => name);
    this.threadId = opened.parse(await this.load("thread/start", turn, names, { dynamicTools })).thread.id;
    memory.newThread(names);
    return turn.begin(this.threadId, false);
  }

  /** Gives the turn's id. A policy outlives its turn and a sandbox's details do not, so both go every time. */
  async startTurn(parts: InputPart[]): Promise<string> {
    const { threadId, approvalPolicy, place, codex } = this;
    const sandboxPolicy = place.readOnly
      ? { type: "readOnly", networkAccess: false }
      : { type: "workspaceWrite", networkAccess: false, excludeSlashTmp: !codex.writesTmp(place) };
    const params = { threadId, input: parts.map(inputOf), approvalPolicy, approvalsReviewer: "user", sandboxPolicy };
    return started.parse(await this.rpc.call("turn/start", params)).turn.id;
  }

  async steer(expectedTurnId: string, parts: InputPart[]): Promise<void> {
    await this.rpc.call("turn/steer", { threadId: this.threadId, expectedTurnId, input: parts.map(inputOf) });
  }

  /** Ends a turn and its commands, which an interrupt alone leaves running. Gives whether Codex did so in time. */
  async interrupt(turnId: Promise<string>, completed: Promise<unknown>): Promise<boolean> {
    const { threadId, rpc } = this;
    const steps = async () => {
      // It is refused if the turn has just ended.
      await rpc.call("turn/interrupt", { threadId, turnId: await turnId }).then(() => completed, unlessRefused);
      await rpc.call("thread/backgroundTerminals/clean", { threadId }).catch(unlessRefused);
      return true;
    };
    // A process of our own is killed next, so there is no need to wait long for it.
    const patienceMs = this.codex.url ? 10_000 : 700;
    return (await waitAtMost(patienceMs, rpc.whileConnected(steps())).catch(() => false)) ?? false;
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.link.close();
    await this.bridge?.close();
  }

  /** A thread's declared tools are fixed when it starts, so all others come over the bridge. */
  private async load(method: string, { request }: ProgramTurn, declared: string[], params: object): Promise<unknown> {
    const { codex, place, approvalPolicy } = this;
    await this.bridge?.close();
    const bridge = (this.bridge = await openBridge(request.tools.filter(({ name }) => !declared.includes(name))));
    if (this.closed) await bridge?.close();
    const mcp = bridge && { url: bridge.url, http_headers: { Authorization: `Bearer ${bridge.token}` } };
    return this.rpc.call(method, {
      ...params,
      cwd: place.folder.path,
      model: codex.settings.model,
      developerInstructions: request.instructions,
      approvalPolicy,
      sandbox: place.readOnly ? "read-only" : "workspace-write",
      config: codex.config(place, mcp),
    });
  }
}

/** Codex keeps the prefix of MCP tools for itself. */
function canDeclare({ name, basic }: Tool): boolean {
  return !basic && !name.startsWith("mcp__");
}

function inputOf(part: InputPart): object {
  return part.type === "text" ? part : { type: "image", url: `data:${part.mediaType};base64,${part.base64}` };
}

function unlessRefused(error: unknown): void {
  if (!(error instanceof Refusal)) throw error;
}
