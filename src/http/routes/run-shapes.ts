import { z } from "zod";
import { fold, idFrom, Problem, type Project, type Run, statuses } from "../../model/index.ts";
import { runJson, type Services } from "../../services/index.ts";
import { page, pageQuery } from "../lists.ts";
import type { Admission } from "../route.ts";

const status = z.enum(statuses);
export const kind = z.enum(["mention", "review", "diagnosis", "automation", "task"]);
export const params = z.record(z.string(), z.unknown());
export const projectName = z.string().optional().describe("Needed only where the name alone is ambiguous.");
export const started = z.object({ id: z.string() });

export const run = z
  .object({
    id: z.string(),
    project: z.string(),
    kind,
    name: z.string().nullable().describe("The automation's."),
    status,
    input: params.nullable(),
    output: z.string().nullable(),
    error: z.string().nullable(),
    errorCode: z.string().nullable(),
    origin: z.string().nullable(),
    late: z.boolean(),
    engine: z.string().nullable().describe("The backend of its current or last stage. A command has none."),
    session: z.string().nullable().describe("The session whose stream has its result."),
    stages: z.array(z.object({ name: z.string(), status, output: z.string().nullable() })).optional(),
    createdAt: z.string().nullable(),
    finishedAt: z.string().nullable(),
    durationMs: z.number().nullable(),
    inputTokens: z.number(),
    outputTokens: z.number(),
    costUsd: z.number().nullable(),
  })
  .meta({ id: "Run" });

export const runEvent = z.object({
  seq: z.number(),
  at: z.number(),
  runId: z.string(),
  turnId: z.string().nullable(),
  part: z.unknown(),
});

export const runQuery = pageQuery.extend({
  project: z.string().optional(),
  status: status.optional(),
  q: z.string().max(200).optional().describe("Text in the run's name, input, output or error."),
});

export async function describeRuns({ history, projects }: Services, runs: Run[]): Promise<z.input<typeof run>[]> {
  const [usage, threads] = await Promise.all([history.usageOf(runs), history.threadsOf(runs)]);
  const unused = { inputTokens: 0, outputTokens: 0, costUsd: null };
  return Promise.all(
    runs.map(async (each) => {
      const project = await projects.get(each.projectId);
      const thread = threads.get(each.id);
      const stage = each.flow?.stages[each.flow.at];
      const backend = stage?.backend ?? thread?.backend ?? projects.optionsOf(project).backend ?? null;
      return {
        ...runJson(each, project),
        ...(usage.get(each.id) ?? unused),
        engine: stage?.run ? null : backend,
        session: each.flow ? idFrom(project.id, "runs") : thread?.chat ? thread.id : null,
      };
    }),
  );
}

/** One page of the runs in these projects. */
export async function listRuns(
  { services, caller }: { services: Services } & Admission,
  visible: Project[],
  query: z.output<typeof runQuery> & { name?: string; kind?: Run["kind"] },
) {
  const everywhere = visible.length > 1 && visible.length === (await services.projects.all()).length;
  const found = await services.history.list({
    viewer: caller.person,
    projects: everywhere ? undefined : visible,
    name: query.name,
    status: query.status,
    kinds: query.kind && [query.kind],
    search: query.q,
    before: Number(query.cursor) || undefined,
    limit: query.limit + 1,
  });
  const { items, nextCursor } = page(found, query.limit, ({ seq }) => seq);
  return { items: await describeRuns(services, items), nextCursor };
}

/** A run in a project that the caller cannot see is not found. */
export async function findRun(call: { services: Services } & Admission, id: string, name?: string) {
  const { services, caller } = call;
  const found = await services.history.find({ viewer: caller.person, id });
  const named = name === undefined || found?.name?.toLowerCase() === fold(name);
  const project = found && named && (await services.projects.get(found.projectId));
  if (!found || !project || (await services.access.actor(caller, project)).rank === "anyone")
    throw new Problem((t) => t.automation.noSuchRun(id), "NOT_FOUND");
  return { found, project };
}

export async function admitToRun(call: { services: Services } & Admission, id: string, name?: string) {
  const { found, project } = await findRun(call, id, name);
  return { found, project, actor: await call.admit(project, { runId: id }) };
}
