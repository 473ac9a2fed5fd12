import { z } from "zod";
import { type AutomationDefinition, atLeast, automationSchema, Problem, type Project } from "../../model/index.ts";
import type { Listed } from "../../services/index.ts";
import { listOf, pageOf, pageQuery } from "../lists.ts";
import { defineRoute, type Route } from "../route.ts";
import { admitToAutomation, byName, type Call, inProject, runRoutesFor } from "./hand-runs.ts";
import { describeRuns, params, run } from "./run-shapes.ts";
import { triggerJson, triggerResponse } from "./triggers.ts";

const automation = z
  .looseObject({
    name: z.string(),
    project: z.string(),
    description: z.string(),
    category: z.string(),
    workflow: z.boolean(),
    source: z.enum(["config", "stored", "code"]).describe("Only a stored one can be replaced or removed."),
    paused: z.boolean(),
    lastRun: run.nullable().describe("Below developer, it has no input, output, error or stages."),
    triggers: z.array(triggerResponse.omit({ params: true })),
  })
  .meta({ id: "Automation" });

/** Several at once, since their last runs' usage and threads are read together. */
async function describeAll({ services, caller }: Call, all: { project: Project; listed: Listed }[]) {
  const latest = all.map(({ project, listed: { name } }) =>
    services.history.list({ viewer: caller.person, projects: [project], name }),
  );
  const lastRuns = await describeRuns(services, (await Promise.all(latest)).flat());
  const described = all.map(async ({ project, listed }) => {
    const { ownerId: _, triggers: __, stages, ...rest } = listed;
    const written = stages.map((stage) => ({ ...stage, run: typeof stage.run === "function" ? undefined : stage.run }));
    const triggers = await services.triggers.list({ projectIds: [project.id], automation: listed.name, limit: 100 });
    const lastRun = lastRuns.find((each) => each.project === project.name && each.name === listed.name);
    const { rank } = await services.access.actor(caller, project);
    const withheld = atLeast(rank, "developer") ? {} : { input: null, output: null, error: null, stages: undefined };
    return {
      ...rest,
      project: project.name,
      stages: written,
      lastRun: lastRun ? { ...lastRun, ...withheld } : null,
      // A trigger's parameters are for maintainers, and this is for viewers too.
      triggers: triggers.map((trigger) => ({ ...triggerJson(trigger, project, services), params: undefined })),
    };
  });
  return Promise.all(described);
}

async function describe(call: Call, project: Project, listed: Listed) {
  return (await describeAll(call, [{ project, listed }]))[0] as z.input<typeof automation>;
}

async function save(call: Call, definition: AutomationDefinition) {
  const { run: command, stages = [], name, triggers = [] } = definition;
  if (triggers.length > 0) throw new Problem((t) => t.automation.triggersApart, "PARAM_INVALID");
  const role = command || stages.some((stage) => stage.run) ? "admin" : "maintainer";
  const { project, actor } = await call.project(definition.project, { role, detail: name });
  return describe(
    call,
    project,
    await call.services.automations.save(project, { ...definition, project: undefined }, actor),
  );
}

// The body is checked by the one schema, and kept as it was written.
const definition = z
  .custom<AutomationDefinition>()
  .superRefine((written, context) => {
    for (const { path, message } of automationSchema().safeParse(written).error?.issues ?? [])
      context.addIssue({ code: "custom", path, message });
  })
  .meta({
    type: "object",
    description: "As an entry of `automations` in config.yaml, without `triggers`.",
    required: ["name"],
    // Worked out when the document is asked for, and not at each start.
    get properties() {
      const { properties } = z.toJSONSchema(automationSchema(), { io: "input", unrepresentable: "any" });
      const { triggers: _, ...rest } = properties ?? {};
      return rest;
    },
  });

/** Hands and workflows are the same thing with one stage or several, so they have the same routes. */
function routesFor(base: string, noun: string, workflow: boolean): Route[] {
  const one = `${base}/{name}`;
  return [
    defineRoute({
      method: "GET",
      path: base,
      summary: `List ${noun}s`,
      role: "viewer",
      query: pageQuery.extend({ project: z.string().optional() }),
      response: listOf(automation),
      async run(call) {
        const { query, services } = call;
        const projects = await call.among(query.project);
        const lists = projects.map(async (project) =>
          (await services.automations.list(project)).map((listed) => ({ project, listed })),
        );
        const { items, nextCursor } = pageOf(
          (await Promise.all(lists)).flat().filter(({ listed }) => listed.workflow === workflow),
          query,
        );
        return { items: await describeAll(call, items), nextCursor };
      },
    }),
    defineRoute({
      method: "POST",
      path: base,
      summary: `Define a ${noun}`,
      role: "maintainer",
      action: "automation add",
      status: 201,
      body: definition,
      response: automation,
      run: (call) => save(call, call.body),
    }),
    defineRoute({
      method: "GET",
      path: one,
      summary: `Show a ${noun}`,
      role: "viewer",
      params: byName,
      query: inProject,
      response: automation,
      async run(call) {
        const { project, listed } = await admitToAutomation(call, call.params.name, call.query.project);
        return describe(call, project, listed);
      },
    }),
    defineRoute({
      method: "PUT",
      path: one,
      summary: `Replace a ${noun}`,
      role: "maintainer",
      action: "automation add",
      params: byName,
      query: inProject,
      body: params,
      response: automation,
      async run(call) {
        const written = definition.safeParse({ ...call.query, ...call.body, ...call.params });
        if (written.error)
          throw new Problem((t) => t.automation.invalid([z.prettifyError(written.error)]), "PARAM_INVALID");
        return save(call, written.data);
      },
    }),
    defineRoute({
      method: "PATCH",
      path: one,
      summary: `Set a ${noun}'s default parameters or its chat, or pause its triggers`,
      role: "maintainer",
      action: "automation set",
      params: byName,
      query: inProject,
      body: z.object({ params: params.optional(), deliverTo: z.string().optional(), paused: z.boolean().optional() }),
      response: automation,
      async run(call) {
        const { project, listed } = await admitToAutomation(call, call.params.name, call.query.project);
        return describe(call, project, await call.services.automations.configure(project, listed.name, call.body));
      },
    }),
    defineRoute({
      method: "DELETE",
      path: one,
      summary: `Remove a ${noun}`,
      role: "maintainer",
      action: "automation remove",
      params: byName,
      query: inProject,
      async run(call) {
        const { project, actor, listed } = await admitToAutomation(call, call.params.name, call.query.project);
        await call.services.automations.remove(project, listed.name, actor);
      },
    }),
    ...runRoutesFor(one, noun),
  ];
}

export const handRoutes: Route[] = [
  ...routesFor("/api/hands", "hand", false),
  ...routesFor("/api/workflows", "workflow", true),
];
