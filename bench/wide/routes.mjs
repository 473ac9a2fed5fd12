import { until } from "../../dist/testing.js";
import { alertSecret, password } from "./office.mjs";

/** Calls routes, each named as the OpenAPI document names it, and times each to the end of its reply. */
export class Caller {
  /** Such as `GET /api/runs/{id}`. */
  called = new Set();

  constructor(office, record) {
    Object.assign(this, { office, record });
  }

  /** `values` fill the path's placeholders in order. With `refused`, the reply must have that status. */
  async time(route, values = [], body, { remote, refused, headers, note } = {}) {
    const { office } = this;
    const [method, template] = route.split(" ");
    const left = [...values];
    const path = template.replace(/\{\w+\}/g, () => left.shift());
    const before = await office.stage.bot.usage();
    const start = performance.now();
    const reply = await office.call(method, path, body, headers).catch((error) => {
      if (error.status !== refused) throw error;
    });
    const ms = performance.now() - start;
    const cpuMs = (await office.stage.bot.usage()).cpuMs - before.cpuMs;
    this.record(note ? `${route}, ${note}` : route, { ms, cpuMs, remote });
    this.called.add(route.split("?")[0]);
    return reply;
  }

  reaches(id, status) {
    const has = async () => (await this.office.call("GET", `/api/runs/${id}`)).status === status;
    return until(has, `run ${id} to be ${status}`, 60_000);
  }
}

const project = "shop";
const remote = { remote: true };

/** What spans every project that the caller can see. */
const lists = [
  "projects",
  "sessions",
  "sessions?project=shop",
  "runs",
  "runs?project=shop",
  "runs?status=failed",
  "runs?project=shop&status=running",
  "runs?project=shop&kind=review",
  "runs?project=shop&q=never-said",
  "engines?project=shop",
  "hands",
  "workflows",
  "approvals",
  "approvals?status=all",
  "triggers",
  "tokens",
  "browsers",
  "metrics?window=1h",
  "metrics?window=7d",
  "audit?project=shop",
  "audit?project=shop&action=never",
  "audit?project=shop&run=never",
  "auth/me",
].map((list) => `GET /api/${list}`);

async function reading(caller, office) {
  for (const route of lists) await caller.time(route);
  for (const path of ["healthz", "readyz", "metrics"]) await caller.time(`GET /${path}`);
  for (const path of ["status", "setup", "audit", "tunnel", "plugins", "openapi.json", "browser/extension.zip"])
    await caller.time(`GET /api/${path}`);
  for (const part of ["mcp", "backends", "platforms", "budgets"]) await caller.time(`GET /api/settings/${part}`);
  for (const part of ["settings", "members", "usage"]) await caller.time(`GET /api/projects/{name}/${part}`, [project]);
  const since = new Date(Date.now() - 86_400_000).toISOString();
  await caller.time("GET /api/audit/export?project=shop&since={since}", [since], undefined, { note: "a day" });

  const { code } = await caller.time("POST /api/auth/links", [], { person: office.stage.people[1].ref });
  const { token } = await caller.time("POST /api/auth/redeem", [], { code });
  const asMaintainer = { headers: { authorization: `Bearer ${token}` }, note: "as a maintainer" };
  for (const route of lists) await caller.time(route, [], undefined, asMaintainer);
  await caller.time("POST /api/auth/logout", [], undefined, { headers: asMaintainer.headers });
}

async function settings(caller, office) {
  const time = caller.time.bind(caller);
  // Slow on purpose.
  await time("POST /api/auth/login", [], { password }, remote);
  const token = await time("POST /api/tokens", [], { name: "ci", role: "developer", project });
  await time("DELETE /api/tokens/{id}", [token.id]);
  await time("POST /api/projects", [], { repo: "acme/shop" }, remote);
  await time("POST /api/projects/{name}/sync", [project], undefined, remote);
  await time("PATCH /api/projects/{name}/settings", [project], { "review.auto": false });
  await time("PATCH /api/projects/{name}/budgets", [project], { userDailyUsd: null });
  await time("PATCH /api/settings/budgets", [], { userDailyUsd: null });
  for (const method of ["PUT", "DELETE"]) {
    await time(`${method} /api/projects/{name}/chats/{chat}`, [project, office.stage.channels[2].ref]);
    await time(`${method} /api/projects/{name}/members/{person}`, [project, "slack:U0GUEST"], { role: "viewer" });
  }
  await time("PUT /api/settings/backends/{name}", ["second"], office.model.config(), remote);
  await time("POST /api/settings/backends/{name}/check", ["second"], undefined, remote);
  await time("DELETE /api/settings/backends/{name}", ["second"]);
  await time("POST /api/settings/platforms/{name}/check", ["slack"], undefined, remote);
  await time("PUT /api/settings/mcp", [], { servers: {} });
  await time("PUT /api/tunnel", [], { enabled: false, provider: "ngrok" });
  await time("POST /api/plugins/reload");
  await time("PUT /api/plugins/{name}/projects/{project}", ["bench", project], { enabled: true });
  await time("POST /api/browsers/codes");
  await time("POST /api/browser/sessions", [], { project });
}

/** The platforms are in config.yaml, there is an admin, and no browser is paired. */
async function refusals(caller, office) {
  const refused = (route, values, status, body) =>
    caller.time(route, values, body, { refused: status, note: "refused" });
  await refused("PUT /api/settings/platforms/{name}", ["slack"], 400, office.slack.config);
  await refused("DELETE /api/settings/platforms/{name}", ["slack"], 400);
  await refused("POST /api/setup/claim", [], 400);
  await refused("DELETE /api/browsers/{id}", ["none"], 404);
  await refused("GET /api/browser/screenshots/{id}", ["none"], 404);
}

/** A session that has changed a file. Gives its id. */
export async function workspace(caller, office) {
  const { id } = await caller.time("POST /api/sessions", [], { project });
  office.willWrite();
  const attachments = [{ name: "dot.bin", base64: Buffer.alloc(64).toString("base64") }];
  const note = "the first tool call";
  await caller.time("POST /api/session/{id}/message", [id], { text: "Write.", attachments }, { remote: true, note });
  for (const part of ["files", "files?path=notes", "file?path=README.md", "diff"])
    await caller.time(`GET /api/session/{id}/${part}`, [id]);
  return id;
}

async function sessions(caller, office) {
  const id = await workspace(caller, office);
  const time = (route, values = [], body) =>
    caller.time(route.replace(" ", " /api/session/{id}/"), [id, ...values], body);
  const [upload] = (await time("GET uploads")).uploads;
  await time("GET uploads/{turn}/{upload}", [upload.turn, upload.id]);
  await time("GET stream");
  await time("POST message", [], { text: "/audit --run a0a0a0a0a0a0" });
  const { messages } = await time("GET snapshot");
  await time("POST press", [], { button: messages[1].card.buttons[0].id });
  const exported = await office.call("POST", `/api/session/${id}/message`, {
    text: `/audit export --run ${messages[1].id}`,
  });
  await time("GET attachments/{file}", [/"files":\[\{"id":"(\w+)"/.exec(exported)[1]]);
  await time("POST cancel");
  await time("POST terminal", [], { cols: 80, rows: 24 });
}

async function runs(caller, office) {
  const time = caller.time.bind(caller);
  const { id } = await time("POST /enqueue", [], { project, message: "Say hello." });
  await caller.reaches(id, "completed");
  for (const part of ["", "/events", "/report.pdf"]) await time(`GET /api/runs/{id}${part}`, [id]);
  await caller.reaches((await time("POST /api/runs/{id}/replay", [id])).id, "completed");
  const hook = { headers: { "x-deckhand-secret": alertSecret } };
  await caller.reaches(
    (await time("POST /webhooks/{sourceId}/", ["alerts"], { n: office.next() }, hook)).id,
    "completed",
  );

  const waiting = async () => {
    const run = await office.call("POST", "/api/hands/deploy/activate", { project });
    await caller.reaches(run.id, "needs_approval");
    return run.id;
  };
  await time("POST /api/runs/{id}/cancel", [await waiting()]);
  await time("POST /api/approvals/{id}/reject", [await waiting()]);
  const approved = await waiting();
  await time("GET /api/approvals/{id}", [approved]);
  await time("POST /api/approvals/{id}/approve", [approved]);
  await caller.reaches(approved, "completed");
}

async function automations(caller, office) {
  const time = caller.time.bind(caller);
  const stages = ["one", "two"].map((name) => ({ name, prompt: name }));
  for (const [base, work] of Object.entries({ "/api/hands": { prompt: "Go." }, "/api/workflows": { stages } })) {
    const [name, one] = [`n${office.next()}`, `${base}/{name}`];
    const definition = { ...work, project, requiresApproval: true };
    await time(`POST ${base}`, [], { ...definition, name });
    await time(`PUT ${one}`, [name], definition);
    await time(`PATCH ${one}`, [name], { paused: false });
    for (const verb of ["cancel", "reject", "approve"]) {
      const { id } = await time(`POST ${one}/activate`, [name], {});
      await caller.reaches(id, "needs_approval");
      await time(`GET ${one}/runs/{id}`, [name, id]);
      await time(`POST ${one}/runs/{id}/${verb}`, [name, id], {});
      if (verb === "approve") await caller.reaches(id, "completed");
    }
    for (const route of [`GET ${one}`, `GET ${one}/runs`, `DELETE ${one}`]) await time(route, [name]);
  }
  const when = "0 3 29 2 *";
  await time("POST /api/triggers/preview", [], { when });
  const { id } = await time("POST /api/triggers", [], { project, automation: "greet", when });
  await time("GET /api/triggers/{id}", [id]);
  await time("PATCH /api/triggers/{id}", [id], { paused: true });
  await time("DELETE /api/triggers/{id}", [id]);
  await time("POST /api/batch", [], { action: "configure", project, items: [{ name: "greet", paused: false }] });
}

export const routeStories = [reading, settings, refusals, sessions, runs, automations];

/** Every route in the bot's own OpenAPI document. */
export async function documentedRoutes(office) {
  const { paths } = await office.call("GET", "/api/openapi.json");
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
}
