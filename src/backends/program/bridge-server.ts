import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { sameSecret } from "../../model/secrets.ts";
import type { ToolSpec } from "../built-in/provider.ts";
import type { Outcome } from "../tool-call.ts";

export interface Offer {
  specs: ToolSpec[];
  call(name: string, input: Record<string, unknown>, givenUp: AbortSignal): Promise<Outcome>;
}

/** Serves tools over MCP's streamable HTTP, on loopback, to whoever has the token. */
export async function serveTools(name: string, { specs, call }: Offer) {
  const token = randomBytes(32).toString("base64url");
  const tools = specs.map(({ parameters, ...tool }) => ({ ...tool, inputSchema: { ...parameters, type: "object" } }));
  // With sessions, a program's notice that it has given a call up finds that call.
  const sessions = new Map<string, StreamableHTTPServerTransport>();

  async function newSession(): Promise<StreamableHTTPServerTransport> {
    const server = new Server({ name, version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
    server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
      const { status, text, images = [] } = await call(params.name, params.arguments ?? {}, signal);
      const pictures = images.map(({ base64, mediaType }) => ({ type: "image", data: base64, mimeType: mediaType }));
      return { content: [{ type: "text", text }, ...pictures], isError: status !== "done" };
    });
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
      onsessionclosed: (id) => void sessions.delete(id),
    });
    await server.connect(transport);
    return transport;
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { authorization, "mcp-session-id": id } = request.headers;
    if (!sameSecret(authorization, `Bearer ${token}`)) return void response.writeHead(401).end();
    const transport = id ? sessions.get(String(id)) : await newSession();
    if (transport) await transport.handleRequest(request, response);
    else response.writeHead(404).end();
  }

  const http = createServer((request, response) => void handle(request, response).catch(() => response.destroy()));
  await once(http.listen(0, "127.0.0.1").unref(), "listening");
  return {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`,
    token,
    async close(): Promise<void> {
      await Promise.all(Array.from(sessions.values(), (transport) => transport.close()));
      http.close().closeAllConnections();
    },
  };
}
