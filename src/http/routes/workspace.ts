import { z } from "zod";
import { atLeast, Problem } from "../../model/index.ts";
import { type Admission, type Call, Content, defineRoute, type Route, type Terms } from "../route.ts";
import { passInto, terminalSize } from "../terminal-socket.ts";
import { enter, sessionParams } from "./sessions.ts";

const pathQuery = z.object({ path: z.string().max(4096).default("").describe("From the workspace's root.") });

async function enterThread(call: Call<{ id: string }> & Admission, terms?: Terms) {
  const { project, thread } = await enter(call, terms);
  if (!thread) throw new Problem((t) => t.api.onlyCards);
  return [project, thread] as const;
}

const folder = defineRoute({
  method: "GET",
  path: "/api/session/{id}/files",
  summary: "List up to 2,000 entries of a folder in the session's workspace",
  role: "contributor",
  params: sessionParams,
  query: pathQuery,
  response: z.object({ entries: z.array(z.object({ name: z.string(), folder: z.boolean() })), truncated: z.boolean() }),
  run: async (call) => call.services.browsing.list(...(await enterThread(call)), call.query.path),
});

const file = defineRoute({
  method: "GET",
  path: "/api/session/{id}/file",
  summary: "Read up to 512 KB of a file in the session's workspace",
  role: "contributor",
  params: sessionParams,
  query: pathQuery,
  response: z.object({
    size: z.number(),
    text: z.string().nullable().describe("Null if binary."),
    truncated: z.boolean(),
  }),
  run: async (call) => call.services.browsing.read(...(await enterThread(call)), call.query.path),
});

const change = z.object({
  path: z.string(),
  oldPath: z.string().optional(),
  added: z.number(),
  removed: z.number(),
  binary: z.boolean(),
  hunks: z.string().nullable().describe("Null if it does not fit in the reply's 2 MB."),
});

const diff = defineRoute({
  method: "GET",
  path: "/api/session/{id}/diff",
  summary: "Show what the session's turns have changed",
  role: "contributor",
  action: "diff",
  params: sessionParams,
  response: z.object({ files: z.array(change) }),
  run: async (call) => ({ files: await call.services.browsing.diff(...(await enterThread(call))) }),
});

const uploads = defineRoute({
  method: "GET",
  path: "/api/session/{id}/uploads",
  summary: "List what people attached to the session's latest 200 messages",
  role: "viewer",
  params: sessionParams,
  response: z.object({ uploads: z.array(z.object({ turn: z.string(), id: z.string(), name: z.string() })) }),
  run: async (call) => ({ uploads: await call.services.browsing.uploads((await enterThread(call))[1]) }),
});

const upload = defineRoute({
  method: "GET",
  path: "/api/session/{id}/uploads/{turn}/{upload}",
  summary: "Download what someone attached to a message",
  role: "viewer",
  params: sessionParams.extend({ turn: z.string(), upload: z.string() }),
  produces: "application/octet-stream",
  async run(call) {
    const [, thread] = await enterThread(call);
    const { name, content } = await call.services.browsing.upload(thread, call.params.turn, call.params.upload);
    return new Content("application/octet-stream", content, name);
  },
});

const terminal = defineRoute({
  method: "POST",
  path: "/api/session/{id}/terminal",
  summary: "Open the caller's shell in the session's workspace. With no sandbox, only an admin may",
  role: "maintainer",
  action: "terminal",
  secret: true,
  params: sessionParams,
  body: terminalSize,
  response: z.object({ id: z.string(), path: z.string().describe("A WebSocket's, good once within 30 seconds.") }),
  async run(call) {
    const { terminals, credentials, access } = call.services;
    const { person, credential } = call.caller;
    const [project, thread] = await enterThread(call, { role: terminals.role });
    const opened = await terminals.of(project, thread, person, call.body);
    const holds = async () => {
      const caller = await credentials.holder(credential.id);
      return !!caller && atLeast((await access.actor(caller, project)).rank, terminals.role);
    };
    return { id: opened.id, path: passInto({ terminal: opened, holds }, terminals.node) };
  },
});

export const workspaceRoutes: Route[] = [folder, file, diff, uploads, upload, terminal];
