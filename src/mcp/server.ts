import type { CallToolResult, Tool as RemoteTool } from "@modelcontextprotocol/sdk/types.js";
import { backOffMs } from "../model/back-off.ts";
import { type McpServerSettings, waitAtMost } from "../model/index.ts";
import { messageOf } from "../model/problem.ts";
import { clip } from "../model/text.ts";
import { LoginNeeded, type McpHost } from "./host.ts";
import type { Login } from "./oauth.ts";
import type { Session } from "./session.ts";

export type ServerState =
  | { status: "ready"; tools: string[] }
  | { status: "starting" }
  | { status: "needs-login" }
  | { status: "failed"; cause: string };

/** How long after a server's start turns go on waiting for it. */
const patienceMs = 8000;

interface Attempt {
  session?: Session;
  ready?: boolean;
  /** Settles when it has opened or failed, or is no longer worth waiting for. */
  awaited: Promise<unknown>;
}

/** One configured server. It connects when it is needed, and again after a failure. */
export class McpServer {
  private attempt?: Attempt;
  private failure?: { error: unknown; count: number; retryAt: number; slow: boolean };
  private closed = false;
  private readonly leaving = new Set<Promise<void>>();

  constructor(
    readonly name: string,
    private readonly settings: McpServerSettings,
    private readonly host: McpHost,
  ) {}

  /** None, if the server is down or slow to start. */
  async tools(): Promise<RemoteTool[]> {
    await this.connect()?.awaited;
    return this.session?.tools ?? [];
  }

  async state(): Promise<ServerState> {
    const tools = await this.tools();
    if (this.session) return { status: "ready", tools: tools.map((tool) => tool.name) };
    if (!this.failure) return { status: "starting" };
    return this.failure.error instanceof LoginNeeded
      ? { status: "needs-login" }
      : { status: "failed", cause: this.cause };
  }

  async call(tool: string, input: Record<string, unknown>, signal: AbortSignal, again = true): Promise<CallToolResult> {
    await this.connect()?.awaited;
    const { attempt, session } = this;
    if (!session) throw new Error(`The MCP server ${this.name} is not available. ${this.cause}`);
    try {
      return await session.call(tool, input, signal);
    } catch (error) {
      if (!again || !session.wasForgotten(error)) {
        throw new Error(`The call to the MCP server ${this.name} failed. ${this.describe(error)}`, { cause: error });
      }
      this.drop(attempt, error);
      return this.call(tool, input, signal, false);
    }
  }

  /** Begins an OAuth login. Once that is finished, the server is connected afresh. */
  async login(redirectUrl: string): Promise<Login> {
    const { beginLogin } = await import("./oauth.ts");
    const { name, host, settings } = this;
    return beginLogin({ name, url: settings.url ?? "", host }, redirectUrl);
  }

  async finishLogin(login: Login, code: string): Promise<void> {
    const { finishLogin } = await import("./oauth.ts");
    await finishLogin(this.name, this.host, login, code);
  }

  /** It has new tokens, perhaps from another node, so they are learnt and it may be tried again at once. */
  async granted(): Promise<void> {
    const { name, host, settings } = this;
    this.failure = undefined;
    await (await import("./oauth.ts")).stored({ name, url: settings.url ?? "", host });
  }

  async close(): Promise<void> {
    this.closed = true;
    this.letGo();
    await Promise.all(this.leaving);
  }

  describe(error: unknown): string {
    // `fetch` says only that it failed.
    const cause = error instanceof TypeError && error.cause ? `: ${messageOf(error.cause)}` : "";
    return clip(this.host.secrets.scrub(messageOf(error) + cause), 400);
  }

  private get session(): Session | undefined {
    return this.attempt?.ready ? this.attempt.session : undefined;
  }

  private get cause(): string {
    return this.failure ? this.describe(this.failure.error) : "It is still starting.";
  }

  private connect(): Attempt | undefined {
    if (this.attempt || this.closed || Date.now() < (this.failure?.retryAt ?? 0)) return this.attempt;
    const startedAt = Date.now();
    const opened = import("./session.ts")
      .then(async ({ Session }) => {
        if (this.closed) return;
        attempt.session = new Session(this.name, this.settings, this.host, (why) => this.drop(attempt, why));
        await attempt.session.open();
        attempt.ready = true;
        if (this.attempt === attempt) this.failure = undefined;
      })
      .catch((error: unknown) => this.drop(attempt, error, Date.now() - startedAt > patienceMs));
    // A server that hung last time gets its next try without holding anyone up.
    const awaited = waitAtMost(this.failure?.slow ? 0 : patienceMs, opened);
    const attempt: Attempt = { awaited };
    return (this.attempt = attempt);
  }

  private drop(attempt: Attempt | undefined, error: unknown, slow = false): void {
    if (!attempt || attempt !== this.attempt) return;
    this.letGo();
    const count = (this.failure?.count ?? 0) + 1;
    // One that had been working is tried again at its next use.
    this.failure = { error, count, slow, retryAt: attempt.ready ? 0 : Date.now() + backOffMs(count, 60_000) };
    this.host.log.warn({ server: this.name, error: this.cause }, "An MCP server is not available");
  }

  private letGo(): void {
    const session = this.attempt?.session;
    this.attempt = undefined;
    if (!session) return;
    const closing = session.close().finally(() => this.leaving.delete(closing));
    this.leaving.add(closing);
  }
}
