import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport, StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  type CallToolResult,
  CallToolResultSchema,
  ListToolsResultSchema,
  McpError,
  type Tool as RemoteTool,
  ToolListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { type McpServerSettings, waitAtMost } from "../model/index.ts";
import type { McpHost } from "./host.ts";
import { authorizedFetch } from "./oauth.ts";
import { startProgram } from "./program.ts";

/** The way to a server. */
export interface Link {
  transport: Transport;
  /** Why it ended, if it did so by itself. */
  ending?(): string | undefined;
  close(): Promise<void>;
}

const mostPages = 20;
const lastAnswersMs = 3000;
/** A call may be silent for two minutes, and each report of progress renews that. */
const callLimits = { timeout: 120_000, maxTotalTimeout: 30 * 60_000, resetTimeoutOnProgress: true, onprogress() {} };

/** One connection to a server. It does not outlive a failure. */
export class Session {
  tools: RemoteTool[] = [];
  private readonly client = new Client({ name: "deckhand", version: "1" });
  private readonly link: Link;
  private readonly calls = new Set<Promise<unknown>>();
  private checking = false;
  private closing?: Promise<void>;

  constructor(
    name: string,
    settings: McpServerSettings,
    host: McpHost,
    private readonly lost: (why: unknown) => void,
  ) {
    const { command, args } = settings;
    this.link = command ? startProgram([command, ...args], settings, host) : reach(name, settings, host);
    Object.assign(this.client, {
      onclose: () => lost(new Error(this.link.ending?.() ?? "The connection closed.")),
      onerror: () => command || void this.check(),
    });
    // If the new list cannot be had, the old one stays.
    this.client.setNotificationHandler(ToolListChangedNotificationSchema, () => this.list().catch(() => {}));
  }

  async open(): Promise<void> {
    // The client closes the link after a failed greeting, which would hide the cause.
    const { onclose } = this.client;
    Object.assign(this.client, { onclose: undefined });
    try {
      await this.client.connect(this.link.transport);
      if (this.client.getServerCapabilities()?.tools) await this.list();
    } catch (error) {
      throw this.explained(error);
    }
    Object.assign(this.client, { onclose });
  }

  async call(name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    const request = { method: "tools/call", params: { name, arguments: input } };
    // The SDK never takes its listener off a signal, so each call has its own.
    const options = { ...callLimits, signal: AbortSignal.any([signal]) };
    const call = this.client.request(request, CallToolResultSchema, options);
    this.calls.add(call);
    try {
      return await call;
    } catch (error) {
      throw this.explained(error);
    } finally {
      this.calls.delete(call);
    }
  }

  /** Whether the server turned a call away without running it, as it does once it has forgotten the session. */
  wasForgotten(error: unknown): boolean {
    return error instanceof StreamableHTTPError && (error.code === 404 || error.code === 400);
  }

  /** Calls in flight get a moment to hear their own answer, which tells whether they may be made again. */
  close(): Promise<void> {
    this.closing ??= waitAtMost(lastAnswersMs, Promise.allSettled(this.calls))
      .then(() => this.link.close())
      .finally(() => this.client.close());
    return this.closing;
  }

  /** The SDK's `listTools` compiles every output schema, and one that it cannot would cost all the tools. */
  private async list(): Promise<void> {
    const tools: RemoteTool[] = [];
    let cursor: string | undefined;
    for (let pages = 0; pages === 0 || (cursor && pages < mostPages); pages++) {
      const page = await this.client.request({ method: "tools/list", params: { cursor } }, ListToolsResultSchema);
      tools.push(...page.tools);
      cursor = page.nextCursor;
    }
    this.tools = tools.filter((tool) => tool.execution?.taskSupport !== "required");
  }

  /** HTTP has no sign that a server has died, and calls in flight would wait out their time. */
  private async check(): Promise<void> {
    if (this.checking || this.closing || !this.client.getServerVersion()) return;
    this.checking = true;
    await this.client.ping().catch((error: unknown) => error instanceof McpError || this.lost(error));
    this.checking = false;
  }

  private explained(error: unknown): unknown {
    const ending = this.link.ending?.();
    return ending ? new Error(ending) : error;
  }
}

function reach(name: string, { url = "", headers, oauth }: McpServerSettings, host: McpHost): Link {
  const fetch = oauth ? authorizedFetch({ name, url, host }) : undefined;
  const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers }, fetch });
  return {
    transport,
    // A courtesy, so that the server can free the session.
    close: async () => void (await waitAtMost(500, Promise.allSettled([transport.terminateSession()]))),
  };
}
