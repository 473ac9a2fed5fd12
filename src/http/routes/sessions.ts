import { z } from "zod";
import { splitRef } from "../../model/index.ts";
import type { Session } from "../../services/index.ts";
import { listOf, page, pageQuery } from "../lists.ts";
import { type Admission, type Call, Content, defineRoute, type Terms } from "../route.ts";

export const sessionParams = z.object({ id: z.string().max(100) });

/** Finds the session in the path, and admits the caller to its project. */
export async function enter(call: Call<{ id: string }> & Admission, terms?: Terms): Promise<Session> {
  const session = await call.services.sessions.get(call.params.id, call.caller.person);
  await call.admit(session.project, terms);
  return session;
}

const create = defineRoute({
  method: "POST",
  path: "/api/sessions",
  summary: "Open a session on a project, or, as an admin, in a folder",
  role: "contributor",
  action: "thread new",
  status: 201,
  body: z
    .object({
      project: z.string().optional(),
      cwd: z.string().min(1).optional().describe("A folder on the server, which is worked on in place."),
      backend: z.string().optional(),
      name: z.string().max(200).optional(),
    })
    .refine(({ project, cwd }) => project === undefined || cwd === undefined, "Give project or cwd, not both"),
  response: z.object({ id: z.string() }),
  async run({ body, admit, project: named, requestId: id, services }) {
    const { cwd } = body;
    if (cwd) await admit(undefined, { role: "admin", detail: cwd });
    const project = cwd
      ? await services.projects.ensure({ repo: cwd, inPlace: true, stays: true })
      : (await named(body.project)).project;
    await services.sessions.create(id, project, body);
    return { id };
  },
});

const list = defineRoute({
  method: "GET",
  path: "/api/sessions",
  summary: "List the threads of every platform, the most recently active first",
  role: "viewer",
  query: pageQuery.extend({
    project: z.string().optional(),
    cursor: z
      .string()
      .regex(/^\d{1,15}\.\w+$/)
      .optional(),
  }),
  response: listOf(
    z.object({
      id: z.string(),
      name: z.string(),
      project: z.string().optional(),
      platform: z.string(),
      backend: z.string(),
      state: z.enum(["idle", "busy"]),
      activeAt: z.iso.datetime(),
    }),
  ),
  async run({ query, caller, among, services }) {
    const projects = await among(query.project);
    const [at, last] = query.cursor?.split(".") ?? [];
    const after = last ? { activeAt: Number(at), id: last } : undefined;
    const threads = await services.sessions.list(projects, caller.person, query.limit + 1, after);
    const { items, nextCursor } = page(threads, query.limit, ({ activeAt, id }) => `${activeAt}.${id}`);
    return {
      items: items.map(({ id, name, projectId, chat, backend, leaseOwner, activeAt }) => ({
        id,
        name,
        project: projects.find((each) => each.id === projectId)?.name,
        platform: splitRef(chat ?? "").platform,
        backend,
        state: leaseOwner ? ("busy" as const) : ("idle" as const),
        activeAt: new Date(activeAt).toISOString(),
      })),
      nextCursor,
    };
  },
});

const snapshot = defineRoute({
  method: "GET",
  path: "/api/session/{id}/snapshot",
  summary: "Read a session: its state, its latest 200 turns, its cards and its todos",
  role: "viewer",
  params: sessionParams,
  response: z.object({
    state: z.enum(["idle", "busy", "needs_approval"]),
    messages: z.array(
      z.looseObject({
        role: z.enum(["user", "assistant", "card"]),
        id: z.string(),
        at: z.iso.datetime(),
        text: z.string(),
      }),
    ),
    todos: z.array(z.object({ text: z.string(), status: z.enum(["pending", "in_progress", "completed"]) })),
  }),
  async run(call) {
    const { state, messages, todos } = await call.services.sessions.snapshot(await enter(call));
    return { state, messages: messages.map((each) => ({ ...each, at: new Date(each.at).toISOString() })), todos };
  },
});

const cancel = defineRoute({
  method: "POST",
  path: "/api/session/{id}/cancel",
  summary: "Stop the session's turns. It is free when this answers",
  role: "contributor",
  action: "stop",
  params: sessionParams,
  response: z.object({ cancelled: z.boolean() }),
  run: async (call) => ({ cancelled: await call.services.sessions.cancel(await enter(call), call.caller.person) }),
});

const file = defineRoute({
  method: "GET",
  path: "/api/session/{id}/attachments/{file}",
  summary: "Download a file that one of the session's cards carries",
  role: "viewer",
  params: sessionParams.extend({ file: z.string() }),
  produces: "application/octet-stream",
  async run(call) {
    const { name, content } = await call.services.sessions.file(await enter(call), call.params.file);
    return new Content("application/octet-stream", content, name);
  },
});

export const sessionRoutes = [create, list, snapshot, cancel, file];
