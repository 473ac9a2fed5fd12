import { expect, onTestFinished, test } from "vitest";
import { Cluster } from "../../src/cluster/index.ts";
import { serve } from "../../src/http/server.ts";
import { Secrets } from "../../src/model/secrets.ts";

/** Serves an instance whose Slack and GitLab adapters record each webhook and give `reply`. */
async function served({ reply = () => ({ status: 200 }), connections = [], ...settings } = {}) {
  const received = [];
  const logged = [];
  const record = (details) => logged.push(details);
  const adapter = { webhook: async (request) => (received.push(request), reply()) };
  const instance = {
    log: { debug: record, info: record, warn: record, error: record },
    cluster: new Cluster("machine", "here"),
    sandboxed: false,
    secrets: new Secrets(),
    services: {
      mcp: { logins: {} },
      credentials: {},
      browsers: {},
      tunnel: { start() {}, close() {} },
      terminals: { close() {} },
    },
    adapter: (platform) => (platform === "feishu" ? undefined : adapter),
    connections: () => connections,
    callsThisMonth: async () => ({ slack: 42 }),
  };
  const { url, close } = await serve(instance, { locale: "en", server: { host: "127.0.0.1", port: 0 }, ...settings });
  onTestFinished(close);
  const post = (path, body, headers) => fetch(url + path, { method: "POST", body, headers, duplex: "half" });
  return { url, post, received, logged };
}

async function outcome(response) {
  const { error } = await response.json();
  expect(Object.keys(error)).toEqual(["code", "message", "recoverable", "suggestedAction"]);
  return `${response.status} ${error.code}`;
}

test("a webhook reaches its adapter byte for byte, and the reply comes back", async () => {
  const { post, received } = await served({ reply: () => ({ status: 200, body: { challenge: "c" } }) });
  const body = Buffer.from([0x7b, 0x20, 0xff, 0x0d, 0x0a]);
  const response = await post("/webhooks/slack", body, { "X-Signature": "s" });
  expect(await response.json()).toEqual({ challenge: "c" });
  expect(received).toMatchObject([{ body, headers: { "x-signature": "s" } }]);
});

test("a bare acknowledgement has no text for Slack to show", async () => {
  const response = await (await served()).post("/webhooks/slack", "{}");
  expect([response.status, await response.text()]).toEqual([200, ""]);
});

test.each([
  [401, "401 PERMISSION_DENIED"],
  [400, "400 PARAM_INVALID"],
])("an adapter's %i is explained", async (status, expected) => {
  const { post } = await served({ reply: () => ({ status }) });
  expect(await outcome(await post("/webhooks/gitlab", "{}"))).toBe(expected);
});

test("an adapter's failure is logged and not shown", async () => {
  const { post, logged } = await served({ reply: () => Promise.reject(new Error("disk full")) });
  const response = await post("/webhooks/slack", "{}");
  expect(await response.clone().text()).not.toContain("disk");
  expect(await outcome(response)).toBe("500 EXECUTION_FAILED");
  expect(logged).toMatchObject([{ error: "disk full" }]);
});

test.each([
  ["slack", 1],
  ["gitlab", 25],
])("%s may send %i MB and no more", async (platform, megabytes) => {
  const { post, received } = await served();
  const path = `/webhooks/${platform}`;
  const over = Buffer.alloc(megabytes * 2 ** 20 + 1);
  expect(await outcome(await post(path, over))).toBe("413 PARAM_INVALID");
  expect(await outcome(await post(path, new Blob([over]).stream()))).toBe("413 PARAM_INVALID");
  expect(received).toHaveLength(0);
  expect((await post(path, over.subarray(1))).status).toBe(200);
});

test.each(["/webhooks/feishu", "/nothing"])("%s is not found", async (path) => {
  expect(await outcome(await (await served()).post(path, "{}"))).toBe("404 NOT_FOUND");
});

test("/readyz follows the connections, and /healthz does not", async () => {
  const slack = { platform: "slack", connected: false, error: "private cause" };
  const { url } = await served({ connections: [slack, { platform: "gitlab", connected: true }] });
  const down = await fetch(`${url}/readyz`);
  expect([down.status, (await down.json()).error.message]).toEqual([503, "Not connected to slack."]);
  expect((await fetch(`${url}/healthz`)).status).toBe(200);

  slack.connected = true;
  expect((await fetch(`${url}/readyz`)).status).toBe(200);
});

test("the console is served at / and at any page's address, and its assets compressed and for keeps", async () => {
  const { url } = await served();
  const home = await fetch(url);
  const page = await home.text();
  expect(home.headers.get("content-security-policy")).toContain("default-src 'none'; script-src 'self';");

  const browser = { headers: { accept: "text/html" } };
  expect(await (await fetch(`${url}/sessions/abc`, browser)).text()).toBe(page);
  for (const path of ["/api/nothing", "/assets/gone.js", "/assets/..%2Findex.html"])
    expect(await outcome(await fetch(url + path, browser))).toBe("404 NOT_FOUND");

  const script = await fetch(url + /src="(.*?)"/.exec(page)[1]);
  expect(script.headers.get("content-encoding")).toBe("gzip");
  expect(script.headers.get("cache-control")).toContain("immutable");
  expect(await script.text()).toContain("Deckhand");
});

test("a busy port moves on only when there is no config file", async () => {
  const server = { host: "127.0.0.1", port: Number(new URL((await served()).url).port) };
  expect(Number(new URL((await served({ server })).url).port)).toBeGreaterThan(server.port);
  await expect(served({ server, file: "config.yaml" })).rejects.toThrow(/is in use.*server\.port/);
});
