import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { Conversation, until } from "../../src/testing/index.ts";
import { Loopback } from "../../src/testing/loopback.ts";
import { Api, listen, signIn } from "../support/api.ts";
import { heldAnswer, simulated, team } from "../support/team.ts";

const results = (events) => events.of("hand").flatMap(({ data }) => data.hand_result ?? []);

async function served(config) {
  const cast = await team("slack", { config });
  const api = await signIn(cast.bot);
  const reaches = (id, status) =>
    until(async () => [(await api.get(`/api/runs/${id}`)).body].find((run) => run.status === status));
  return { ...cast, api, reaches };
}

test("a task goes to its engine, ends in chat, and calls back, signed, until that is taken", async () => {
  let answers = 0;
  const receiver = new Loopback(() => ({ status: ++answers > 1 ? 200 : 503 }));
  await simulated(receiver.listen().then(() => receiver));
  const { api, channel, model, reaches } = await served((cast) => ({
    server: { port: 0, callbackHosts: [new URL(receiver.url).host], callbackSecret: "callback-secret" },
    routing: "auto",
    backends: { claude: cast.model.config(), codex: { ...cast.model.config(), price: { input: 1, output: 1 } } },
  }));
  const enqueue = (body, headers) =>
    api.post("/enqueue", { message: "Refactor the cart", project: "shop", ...body }, headers);
  for (const body of [
    { engine: "nope" },
    { deliverTo: "slack:C999" },
    { callback: "http://localhost:1/" },
    { message: "" },
  ])
    expect((await enqueue(body)).body.error.code).toBe("PARAM_INVALID");

  model.reply("Refactored.");
  const twice = [1, 2].map(() => enqueue({ callback: `${receiver.url}/done` }, { "idempotency-key": "k1" }));
  const [{ status, body }, again] = await Promise.all(twice);
  expect([status, body.engine, again.body]).toEqual([202, "codex", body]);
  const run = await reaches(body.id, "completed");
  expect(run).toMatchObject({ input: { message: "Refactor the cart" }, output: "Refactored.", error: null });
  expect(Math.min(run.durationMs, run.costUsd)).toBeGreaterThan(0);
  await (await channel.card("Refactored.")).shows(/completed.*\$0\.\d+/);

  const { headers, body: sent } = await until(() => receiver.requests[1]);
  expect(JSON.parse(sent)).toMatchObject({ id: body.id, status: "completed", output: "Refactored." });
  expect(headers["x-hub-signature-256"]).toBe(
    `sha256=${createHmac("sha256", "callback-secret").update(sent).digest("hex")}`,
  );

  expect((await enqueue({ engine: "claude", message: "Refactor 100%" })).body.engine).toBe("claude");
  await reaches((await api.post(`/api/runs/${body.id}/replay`)).body.id, "completed");
  const first = (await api.get("/api/runs?limit=2")).body;
  expect((await api.get(`/api/runs?cursor=${first.nextCursor}`)).body).toMatchObject({
    items: [{ id: body.id }],
    nextCursor: null,
  });
  expect((await api.get("/api/runs?q=0%25")).body.items).toHaveLength(1);
  expect((await api.fetch("GET", `/api/runs/${body.id}/report.pdf`)).headers.get("content-type")).toBe(
    "application/pdf",
  );
});

test("a report is made of an answer that is one endless word", async () => {
  const { api, model, reaches } = await served({});
  model.reply("QUJD".repeat(25_000));
  const { id } = (await api.post("/enqueue", { message: "Encode it", project: "shop" })).body;
  await reaches(id, "completed");
  expect(await (await api.fetch("GET", `/api/runs/${id}/report.pdf`)).text()).toMatch(/^%PDF/);
});

test("hands and workflows are defined, run, approved and cancelled, each by the role of its command", async () => {
  const { api, model, channel, lead, dev, reaches } = await served({});
  await channel.say(lead, "/member list");
  const [maintainer, developer] = await Promise.all([api.as(lead), api.as(dev)]);
  const greet = { name: "greet", prompt: "Greet {{who}}", params: { who: { required: true } }, requiresApproval: true };
  const build = { name: "build", stages: [{ name: "make", run: "echo made" }] };
  expect((await developer.post("/api/hands", greet)).status).toBe(403);
  expect((await maintainer.post("/api/workflows", build)).status).toBe(403);
  expect((await maintainer.post("/api/hands", { name: "empty" })).body.error.message).toContain("prompt or run");
  expect([
    (await maintainer.post("/api/hands", greet)).status,
    (await api.post("/api/workflows", build)).status,
  ]).toEqual([201, 201]);
  expect((await developer.get("/api/hands")).body.items.map(({ name }) => name)).toEqual([
    "commit-digest",
    "greet",
    "stale-mrs",
  ]);

  const activate = (params) => developer.post("/api/hands/greet/activate", { params });
  expect((await activate({})).body.error).toMatchObject({
    code: "PARAM_INVALID",
    message: expect.stringContaining("who"),
  });
  expect((await developer.post("/api/hands/nope/activate")).body.error.code).toBe("HAND_UNAVAILABLE");

  model.reply(heldAnswer("Hello").reply);
  const { id } = (await activate({ who: "you" })).body;
  await reaches(id, "needs_approval");
  expect((await developer.post(`/api/hands/greet/runs/${id}/approve`)).status).toBe(403);
  expect((await maintainer.post(`/api/hands/greet/runs/${id}/approve`)).status).toBe(202);
  await Promise.all([reaches(id, "running"), channel.card("Approved by Lea")]);
  await developer.post(`/api/hands/greet/runs/${id}/cancel`);
  await reaches(id, "cancelled");
  expect((await developer.get("/api/hands/greet/runs")).body.items).toMatchObject([{ id }]);

  const made = await reaches((await developer.post("/api/workflows/build/activate")).body.id, "completed");
  expect(made.stages).toEqual([{ name: "make", status: "completed", output: "made" }]);
  expect((await developer.get(`/api/workflows/BUILD/runs/${made.id}`)).status).toBe(200);
  expect((await developer.get(`/api/hands/greet/runs/${made.id}`)).status).toBe(404);

  const refused = await Promise.all([
    maintainer.put("/api/workflows/Build", { prompt: "Do something else" }),
    maintainer.delete("/api/workflows/build"),
    developer.get("/api/triggers"),
  ]);
  expect(refused.map(({ status }) => status)).toEqual([403, 403, 403]);
  await (await channel.say(lead, "/automation add BUILD Do something else")).shows("only an admin");

  const hook = { automation: "greet", webhook: "door", secret: "open-sesame" };
  expect((await maintainer.post("/api/triggers", hook)).status).toBe(201);
  expect((await maintainer.delete("/api/hands/greet")).status).toBe(204);
  expect((await maintainer.get("/api/triggers")).body.items).toEqual([]);

  const { schema } = (await api.get("/api/openapi.json")).body.paths["/api/workflows"].post.requestBody.content[
    "application/json"
  ];
  expect(schema.properties.stages.items.properties).toHaveProperty("onRetry");
});

test("a batch is answered item by item", async () => {
  const automations = ["a", "b"].map((name) => ({
    name,
    prompt: "{{x}}",
    params: { x: { required: true } },
    requiresApproval: true,
  }));
  const { api, reaches } = await served({ automations });
  const batch = async (shared, ...items) => (await api.post("/api/batch", { ...shared, items })).body.items;

  expect(await batch({ action: "configure", params: { x: "set" } }, { name: "a" })).toMatchObject([{ ok: true }]);
  const runs = await batch(
    { action: "run" },
    { name: "a" },
    { name: "b" },
    { name: "b", params: { x: "1" } },
    { name: "c" },
  );
  expect(runs.map(({ error }) => error?.code)).toEqual([undefined, "PARAM_INVALID", undefined, "HAND_UNAVAILABLE"]);
  expect((await api.get("/api/approvals")).body.items).toHaveLength(2);

  await batch({}, { action: "approve", name: "a" }, { action: "reject", id: runs[2].id, reason: "Not now" });
  expect((await reaches(runs[0].id, "completed")).input).toEqual({ x: "set" });
  expect(await reaches(runs[2].id, "cancelled")).toMatchObject({
    errorCode: "APPROVAL_REJECTED",
    error: expect.stringContaining("Not now"),
  });
  const scheduled = await batch({ action: "schedule", when: "daily 09:00" }, { name: "a" }, { name: "b" });
  expect(scheduled.map(({ ok }) => ok)).toEqual([true, false]);
});

test("a run in someone's direct chat is theirs alone", async () => {
  const { api, chat, channel, dev, model } = await served({ automations: [{ name: "ask", prompt: "Go." }] });
  const direct = Conversation.directWith(chat, dev);
  await (await direct.say(dev, "a private question")).finishes();
  const own = await api.as(dev);
  const [{ id }] = (await own.get("/api/runs")).body.items;
  expect([(await api.get("/api/runs")).body.items, (await api.get(`/api/runs/${id}`)).status]).toEqual([[], 404]);

  const [admin, owner] = await Promise.all([listen(api), listen(own)]);
  model.reply("Private.", "Public.");
  await (await direct.say(dev, "/run ask")).shows("Private.");
  await (await channel.say(dev, "/run ask")).shows("Public.");
  await until(() => [admin, owner].every((events) => results(events).includes("Public.")));
  expect([results(admin), results(owner)]).toEqual([["Public."], ["Private.", "Public."]]);
  expect(owner.of("heartbeat"), "events come live, not with the next heartbeat").toHaveLength(1);
});

test("a run that the API starts goes to its automation's chat, and with no chat to the console", async () => {
  let reports;
  const { api, model, channel, reaches } = await served(async (cast) => {
    await cast.gitlab.addProject("acme/blog");
    reports = Conversation.group(cast.chat);
    return {
      projects: [
        { name: "shop", repo: "acme/shop", chats: [cast.channel.ref, reports.ref] },
        { name: "blog", repo: "acme/blog" },
      ],
      automations: [
        { name: "watch", project: "shop", prompt: "Watch.", deliverTo: reports.ref },
        { name: "post", project: "blog", stages: ["draft", "edit"].map((name) => ({ name, prompt: name })) },
      ],
    };
  });
  model.reply("Watched.", "Drafted.", "Edited.");
  await api.post("/api/hands/watch/activate");
  await reports.card("Watched.");

  const events = await listen(api);
  await reaches((await api.post("/api/workflows/post/activate")).body.id, "completed");
  const steps = () => events.of("workflow").map(({ data }) => `${data.workflow_id} ${data.step} ${data.status}`);
  await until(() => steps().includes("post null completed"));
  expect(steps().filter((step) => !step.includes("null"))).toEqual(
    ["draft running", "draft completed", "edit running", "edit completed"].map((step) => `post ${step}`),
  );
  const { runsSession } = (await api.get("/api/projects")).body.items.find(({ name }) => name === "blog");
  await until(async () =>
    JSON.stringify((await api.get(`/api/session/${runsSession}/snapshot`)).body).includes("Edited."),
  );
  expect(channel.messages).toEqual([]);
  expect((await (await api.withToken("developer", "shop")).get("/api/runs")).body.items).toMatchObject([
    { name: "watch" },
  ]);
});

test("with no project yet, lists are empty", async () => {
  const { api } = await served({ projects: [] });
  for (const list of ["runs", "hands", "workflows", "triggers", "approvals", "sessions"])
    expect((await api.get(`/api/${list}`)).body).toEqual({ items: [], nextCursor: null });
});

test("a task that waits for a slot stays pending through crashes, and they are not counted against it", async () => {
  const { api, bot, model, reaches } = await served({ limits: { concurrentTurns: 1 } });
  model.script = ({ lastUserText }) => (lastUserText.includes("Hang") ? heldAnswer("Hanging").reply : "Done.");
  const first = (await api.post("/enqueue", { message: "Hang" })).body.id;
  const second = (await api.post("/enqueue", { message: "Wait" })).body.id;
  for (const tries of [1, 2, 3]) {
    await until(() => model.requests.length === tries);
    expect((await api.get(`/api/runs/${second}`)).body.status).toBe("pending");
    await bot.restart();
  }
  await Promise.all([reaches(first, "failed"), reaches(second, "completed")]);
});

test("a credential in a command reaches it, and is in no card or reply", async () => {
  const env = { DEPLOY_TOKEN: "deploy-credential" };
  const automations = [{ name: "deploy", run: "printf ${DEPLOY_TOKEN} | wc -c; echo ${DEPLOY_TOKEN}" }];
  const { bot, channel, dev } = await team("slack", { env, config: { automations } });
  const card = await (await channel.say(dev, "/run deploy")).shows(/\b17\n[^]*completed/);
  const { body } = await (await signIn(bot)).get("/api/hands/deploy");
  expect(card.text + JSON.stringify(body)).not.toContain(env.DEPLOY_TOKEN);
  expect(body.stages[0].run).toContain("wc -c");
});

test("a full queue refuses more until a run has ended, and holds up no other queue", async () => {
  const { api, bot, model, reaches } = await served({
    limits: { queuedRuns: 2, concurrentTurns: 1 },
    automations: [
      { name: "triage", prompt: "Why?", triggers: [{ webhook: "alerts", secret: "alert-secret" }] },
      { name: "other", prompt: "And?" },
    ],
  });
  const { reply, release } = heldAnswer("Looking.");
  model.reply(reply);
  const alert = (body) => new Api(bot).post("/webhooks/alerts/", body, { "x-deckhand-secret": "alert-secret" });
  const enqueue = () => api.post("/enqueue", { message: "Tidy up", project: "shop" });
  const first = await alert({ n: 1 });
  await reaches(first.body.id, "running");
  const taken = [await alert({ n: 2 }), await enqueue(), await enqueue(), await api.post("/api/hands/other/activate")];
  expect(taken.map(({ status }) => status)).toEqual([202, 202, 202, 202]);

  for (const { status, body } of [await alert({ n: 3 }), await api.post("/api/hands/triage/activate"), await enqueue()])
    expect([status, body.error.message]).toEqual([429, expect.stringContaining("limit of 2")]);
  expect((await api.get("/api/runs")).body.items).toHaveLength(5);

  release();
  await reaches(first.body.id, "completed");
  expect((await alert({ n: 3 })).status).toBe(202);
});

test("below developer, the list of hands and the socket show how a run ended, but not what it said", async () => {
  const { api, model } = await served({ automations: [{ name: "payroll", prompt: "Add it up." }] });
  const clients = [await api.withToken("developer", "shop"), await api.withToken("contributor", "shop")];
  const sockets = await Promise.all(clients.map((client) => listen(client)));
  model.reply("42 in all.");
  await api.post("/api/hands/payroll/activate");

  for (const [index, output] of ["42 in all.", null].entries()) {
    const ended = await until(() => sockets[index].of("hand").find(({ data }) => data.hand_status === "completed"));
    expect(ended.data.hand_result).toBe(output);
    expect((await clients[index].get("/api/hands/payroll")).body.lastRun).toMatchObject({
      status: "completed",
      output,
    });
  }
});
