import { z } from "zod";
import { dayMs, Problem, roles } from "../../model/index.ts";
import type { Caller, Issued, Services } from "../../services/index.ts";
import { listOf, pageOf, pageQuery } from "../lists.ts";
import { defineRoute } from "../route.ts";

const token = z.object({
  id: z.string(),
  name: z.string(),
  owner: z.string(),
  project: z.string().nullable(),
  role: z.string(),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime().nullable(),
});

async function tokenJson({ people, projects }: Services, credential: Issued["credential"]) {
  const { id, name, personId, projectId, role, createdAt, expiresAt } = credential;
  return {
    id,
    name,
    owner: (await people.get(personId)).name,
    project: projectId && (await projects.get(projectId)).name,
    role,
    createdAt: new Date(createdAt).toISOString(),
    expiresAt: expiresAt ? new Date(expiresAt).toISOString() : null,
  };
}

/** Or a token that leaked could outlive its revocation, in another that it had made. */
export function refuseTokens({ credential }: Caller): void {
  if (credential.kind === "token") throw new Problem((t) => t.api.tokenMakesToken, "PERMISSION_DENIED");
}

/** Whose tokens the caller manages: their own, or for an admin, nobody's in particular. */
async function owner(services: Services, caller: Caller) {
  refuseTokens(caller);
  return (await services.access.actor(caller)).rank === "admin" ? undefined : caller.person;
}

const make = defineRoute({
  method: "POST",
  path: "/api/tokens",
  summary: "Make an API token, with at most the caller's own role. Only this reply shows it",
  role: "viewer",
  action: "token add",
  secret: true,
  status: 201,
  body: z.strictObject({
    name: z.string().trim().min(1).max(100),
    role: z.enum([...roles, "admin"]),
    project: z.string().optional().describe("Only an admin may leave it out, for every project."),
    expiresInDays: z.number().positive().max(3650).optional(),
  }),
  response: token.extend({ token: z.string() }),
  async run({
    body: { name, role, project: named, expiresInDays },
    caller,
    admit,
    project: enter,
    requestId: id,
    services,
  }) {
    refuseTokens(caller);
    const detail = `${name} (${role})`;
    const project = named === undefined ? undefined : (await enter(named, { role, detail })).project;
    if (!project) await admit(undefined, { role: "admin", detail });
    const expiresAt = expiresInDays && Date.now() + expiresInDays * dayMs;
    const issued = await services.credentials.makeToken(caller, { id, name, role, project, expiresAt });
    return { ...(await tokenJson(services, issued.credential)), token: issued.token };
  },
});

const list = defineRoute({
  method: "GET",
  path: "/api/tokens",
  summary: "List the caller's API tokens; for an admin, everyone's",
  role: "anyone",
  query: pageQuery,
  response: listOf(token),
  async run({ query, caller, services }) {
    const tokens = await services.credentials.tokens(await owner(services, caller));
    return pageOf(await Promise.all(tokens.map((each) => tokenJson(services, each))), query);
  },
});

const revoke = defineRoute({
  method: "DELETE",
  path: "/api/tokens/{id}",
  summary: "Revoke an API token",
  role: "anyone",
  action: "token revoke",
  params: z.object({ id: z.string() }),
  async run({ params, caller, admit, services }) {
    const of = await owner(services, caller);
    await admit(undefined);
    await services.credentials.revoke(params.id, of);
  },
});

export const tokenRoutes = [make, list, revoke];
