import { z } from "zod";
import { Problem, type Project } from "../../model/index.ts";
import type { Services } from "../../services/index.ts";
import { listOf } from "../lists.ts";
import { type Admission, defineRoute, type Route, type Terms } from "../route.ts";
import { voteOn } from "./approvals.ts";
import {
  admitToRun,
  describeRuns,
  findRun,
  listRuns,
  params,
  projectName,
  run,
  runQuery,
  started,
} from "./run-shapes.ts";

export type Call = { services: Services } & Admission;

export const byName = z.object({ name: z.string() });
export const inProject = z.object({ project: projectName });
const byRun = byName.extend({ id: z.string() });

/** Finds an automation among the caller's projects, and admits them to the one that has it. */
export async function admitToAutomation(call: Call, name: string, projectNamed?: string, terms?: Terms) {
  const { automations } = call.services;
  const having: Project[] = [];
  for (const project of projectNamed ? [] : await call.projects("viewer")) {
    if ((await automations.list(project, name.normalize("NFKC"))).length > 0) having.push(project);
  }
  if (!projectNamed && having.length === 0)
    throw new Problem((t) => t.automation.unknownAnywhere(name), "HAND_UNAVAILABLE");
  const { project, actor } = await call.project(projectNamed ?? (having.length === 1 ? having[0]?.name : undefined), {
    detail: name,
    ...terms,
  });
  return { project, actor, listed: await automations.get(project, name) };
}

export function runRoutesFor(one: string, noun: string): Route[] {
  const acting = { method: "POST", status: 202, params: byRun, response: started } as const;
  return [
    defineRoute({
      method: "POST",
      path: `${one}/activate`,
      summary: `Run a ${noun}`,
      role: "developer",
      action: "run",
      status: 202,
      params: byName,
      query: inProject,
      body: inProject
        .extend({ params: params.default({}), deliverTo: z.string().optional(), callback: z.string().optional() })
        .prefault({}),
      response: started,
      async run(call) {
        const { requestId: id, body, query } = call;
        const { project, actor, listed } = await admitToAutomation(
          call,
          call.params.name,
          body.project ?? query.project,
          { runId: id },
        );
        const request = { id, project, person: actor.person, deliverTo: body.deliverTo, callback: body.callback };
        await call.services.runs.start(request, listed.name, body.params);
        return { id };
      },
    }),
    defineRoute({
      method: "GET",
      path: `${one}/runs`,
      summary: `List a ${noun}'s runs`,
      role: "developer",
      params: byName,
      query: runQuery,
      response: listOf(run),
      async run(call) {
        const { project, listed } = await admitToAutomation(call, call.params.name, call.query.project);
        return listRuns(call, [project], { ...call.query, name: listed.name });
      },
    }),
    defineRoute({
      method: "GET",
      path: `${one}/runs/{id}`,
      summary: `Show one of a ${noun}'s runs`,
      role: "developer",
      params: byRun,
      response: run,
      async run(call) {
        const { found } = await admitToRun(call, call.params.id, call.params.name);
        return (await describeRuns(call.services, [found]))[0] as z.input<typeof run>;
      },
    }),
    ...(["approve", "reject"] as const).map((verb) =>
      defineRoute({
        ...acting,
        path: `${one}/runs/{id}/${verb}`,
        summary: `Decide what a run waits for: ${verb}`,
        role: "maintainer",
        action: verb,
        body: z.object({ reason: z.string().max(2000).optional() }).prefault({}),
        async run(call) {
          const { id, name } = call.params;
          await findRun(call, id, name);
          await voteOn(call, id, verb, call.body.reason);
          return { id };
        },
      }),
    ),
    defineRoute({
      ...acting,
      path: `${one}/runs/{id}/cancel`,
      summary: "Stop a run",
      role: "contributor",
      action: "stop",
      async run(call) {
        const { found, project, actor } = await admitToRun(call, call.params.id, call.params.name);
        await call.services.stopRun(project, found.id, actor.person);
        return { id: found.id };
      },
    }),
  ];
}
