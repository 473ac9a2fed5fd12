import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { beforeEach, describe, expect, test } from "vitest";
import { ConfigError } from "../../src/config/config-error.ts";
import { loadSettings } from "../../src/config/load-settings.ts";

let cwd;
beforeEach(() => {
  cwd = mkdtempSync(join(tmpdir(), "deckhand-config-"));
  return () => rmSync(cwd, { recursive: true });
});

function write(name, content) {
  mkdirSync(dirname(join(cwd, name)), { recursive: true });
  writeFileSync(join(cwd, name), content);
}

function load(yaml, env = {}) {
  write("config.yaml", yaml);
  return loadSettings({ cwd, env });
}

function refusal(yaml, env = {}) {
  try {
    load(yaml, env);
  } catch (error) {
    expect(error).toBeInstanceOf(ConfigError);
    return error.message.replaceAll(`${cwd}/`, "");
  }
  throw new Error("The settings were accepted.");
}

const example = readFileSync("config.example.yaml", "utf8");

describe("defaults", () => {
  test("no file gives the documented ones", () => {
    expect(loadSettings({ cwd, env: {} })).toEqual({
      dataDir: join(cwd, "data"),
      locale: "en",
      retention: {
        inboxDays: 30,
        eventDays: 90,
        fileDays: 30,
        messageDays: 30,
        reviewDays: 30,
        conversationDays: 365,
        agentHomeDays: 7,
        auditDays: Infinity,
      },
      timezone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
      server: { host: "127.0.0.1", port: 4096, callbackHosts: [] },
      database: {},
      admins: [],
      backends: {},
      sandbox: "auto",
      limits: { concurrentTurns: 256, queuedRuns: 5000, turnMinutes: 60, idleWorkspaceHours: 72 },
      routing: [],
      mcp: { servers: {} },
      automations: [],
      budgets: {},
      delivery: { streaming: true, intervalMs: 1000, pacing: true },
      review: { auto: true, maxFindings: 10 },
      merge: { approvals: 1, selfApproval: false },
      plugins: [],
      projects: [],
    });
  });

  test.each([example, "", "# nothing yet\n", "slack:\nserver:\n  port:\nadmins: ~\n"])(
    "file %# changes none",
    (yaml) => {
      const defaults = loadSettings({ cwd, env: {} });
      expect(load(yaml)).toEqual({ ...defaults, file: join(cwd, "config.yaml") });
    },
  );

  test("the example loads with its samples switched on", () => {
    const env = Object.fromEntries([...example.matchAll(/\$\{(\w+)\}/g)].map(([, name]) => [name, "postgres://x"]));
    const settings = load(example.replace(/^( *)# ( *(- )?[a-z]\w*:)/gm, "$1$2"), env);
    expect(settings).toMatchObject({ slack: {}, feishu: {}, gitlab: {}, projects: [{ name: "shop" }] });
  });
});

test("relative paths start at the file, and a GitLab path is left alone", () => {
  const repos = ["./a", "../b", "~/c", "group/shop", "/srv/d"];
  write("etc/bot.yaml", JSON.stringify({ dataDir: "state", projects: repos.map((repo) => ({ name: repo, repo })) }));
  const { dataDir, projects } = loadSettings({ file: "etc/bot.yaml", cwd, env: { HOME: "/home/me" } });
  expect(dataDir).toBe(join(cwd, "etc/state"));
  expect(projects.map(({ repo }) => repo)).toEqual([`${cwd}/etc/a`, `${cwd}/b`, "/home/me/c", "group/shop", "/srv/d"]);
});

test("a file that was named must exist", () => {
  expect(() => loadSettings({ file: "gone.yaml", cwd, env: {} })).toThrow("gone.yaml: there is no such file");
});

test.each([
  ["\uFEFFlocale: zh_cn\r\nsandbox: Off\r\n", { locale: "zh-CN", sandbox: "off" }],
  ["server: { port: '８０８０', password: 007 }", { server: { port: 8080, password: "007" } }],
  ["server:\n\u00A0\u00A0port:\u00A01", { server: { port: 1 } }],
  ["server:\n  password: “two words”", { server: { password: "two words" } }],
  ["review: { auto: No }\nmerge: { selfApproval: 'TRUE' }", { review: { auto: false }, merge: { selfApproval: true } }],
  ["admins: [Slack：U01, 'gitlab:@alice']", { admins: ["slack:U01", "gitlab:alice"] }],
  ["gitlab: { url: 'https://git.example.com/', token: t }", { gitlab: { url: "https://git.example.com" } }],
  ["backends: { a: &a { type: openai, apiKey: k }, b: { <<: *a, model: m } }", { backends: { b: { apiKey: "k" } } }],
])("reads what people type: %j", (yaml, expected) => {
  expect(load(yaml)).toMatchObject(expected);
});

describe("variables", () => {
  test("come from the environment first, then from .env", () => {
    write(".env", '\uFEFFPORT=1\r\n# comment\r\nexport WORD="from file"\r\nHOST=::1\r\n');
    const { server } = load("server: { port: ${PORT}, host: ${HOST}, password: a ${WORD} $${WORD} } # ${UNSET}", {
      PORT: "2",
      HOST: "",
    });
    expect(server).toMatchObject({ port: 2, host: "::1", password: "a from file ${WORD}" });
  });

  test("are never read as YAML, or expanded again", () => {
    const pieces = fc.constantFrom("\n", "sandbox: off", '"', "'", " }", "#", "${HOME}", "$&", "*a", ", port: 1", "\\");
    const property = fc.property(fc.array(fc.oneof(pieces, fc.string({ unit: "grapheme" }))), (parts) => {
      const password = `x${parts.join("")}x`;
      const settings = load("server: { password: ${P} }", { P: password, HOME: "/home/me" });
      expect(settings).toMatchObject({ sandbox: "auto", server: { password, port: 4096 } });
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("backends", () => {
  const env = { OPENAI_API_KEY: "o", GEMINI_API_KEY: "g", OPENAI_BASE_URL: "http://127.0.0.1:1/v1" };

  test("are found in the environment", () => {
    const { backends, defaultBackend } = loadSettings({ cwd, env });
    expect(defaultBackend).toBe("openai");
    expect(backends).toEqual({
      openai: { type: "openai", model: expect.stringMatching(/^gpt-/), apiKey: "o", baseUrl: env.OPENAI_BASE_URL },
      gemini: { type: "gemini", model: expect.stringMatching(/^gemini-/), apiKey: "g" },
    });
  });

  test("take the provider's key only without an address of their own", () => {
    const yaml = "backends: { a: { type: gemini, model: m }, b: { type: openai, model: m, baseUrl: 'http://llm' } }";
    expect(load(yaml, env).backends).toEqual({
      a: { type: "gemini", model: "m", apiKey: "g" },
      b: { type: "openai", model: "m", baseUrl: "http://llm" },
    });
  });

  test("name a variable that is wrong", () => {
    expect(refusal("", { ...env, OPENAI_BASE_URL: "localhost:1" })).toMatch(/^OPENAI_BASE_URL: must be a URL/);
  });
});

describe("a mistake is named with its line, key and fix", () => {
  test.each([
    ["locale: en\nserver:\n  prot: 1", ':3: server.prot: unknown key. Did you mean "port"?'],
    ["data_dir: x", ':1: data_dir: unknown key. Did you mean "dataDir"?'],
    ["slak:", ':1: slak: unknown key. Did you mean "slack"?'],
    [
      "merge: { colour: red }",
      ":1: merge.colour: unknown key. Use one of: approvals, selfApproval, approvers, allowFailedPipeline, squash, deleteSourceBranch, branches.",
    ],
    ["server:\n  port: 70000", ":2: server.port: must be a whole number from 0 to 65535."],
    ["server:\n  host: localhost:80", ":2: server.host: must be an address alone"],
    ["sandbox: maybe", ":1: sandbox: must be one of: auto, required, off."],
    ["timezone: Shanghai", ":1: timezone: must be a time zone"],
    ["admins: slack:U01", ":1: admins: must be a list"],
    ["admins:\n  - slack:U01\n  - U02", ":3: admins[1]: must be platform:id"],
    [
      "projects:\n  - name: a\n    repo: b\n    members:\n      bob: viewer",
      ":5: projects[0].members.bob: must be plat",
    ],
    ["\nprojects:\n  - name: a", ":3: projects[0].repo: is missing."],
    ["\nslack:\n  botToken: b", ":2: slack: needs appToken"],
    ["feishu: { appId: a, appSecret: s, mode: webhook }", ":1: feishu.encryptKey: is missing."],
    ["backends: { main: { type: openai } }", ":1: backends.main.apiKey: is missing. Set it here, or export OPENAI_API"],
    [
      "backends: { main: { type: openai, apiKey: k } }\ndefaultBackend: mian",
      ":2: defaultBackend: there is no backend",
    ],
    ["projects:\n- { name: a, repo: r }\n- { name: A, repo: s }", ":3: projects[1].name: an earlier project"],
    [
      "projects:\n- { name: a, repo: r, chats: &c [slack:C1] }\n- { name: b, repo: s, chats: *c }",
      ":3: projects[1].chats",
    ],
    ["gitlab:\n  token: ${GITLAB_TOKEN}", ":2: gitlab.token: GITLAB_TOKEN is not set."],
    ["dataDir: ${DATA:-./data}", ":1: dataDir: write a variable as ${NAME}"],
    ["\nplugins: [{ config: {} }]", ":2: plugins[0].use: is missing."],
    ["admins: [slak:U01]", ':1: admins[0]: there is no such platform. Did you mean "slack"?'],
    ["backends:\n  c:\n    type: acp", ":2: backends.c.command: is missing."],
    ["```yaml\nlocale: en\n```", ":1: this is a Markdown fence."],
    ["server:\n\tport: 1", ":2: YAML does not allow tabs"],
    ["locale: en\nlocale: en", ":2: this key appears twice."],
    ["locale：en", ':1: must be a group of keys, each written as "key: value" with a plain colon'],
    [Buffer.from("\uFEFFlocale: en", "utf16le"), ": this file is not in UTF-8."],
  ])("%j", (yaml, expected) => {
    expect(refusal(yaml)).toContain(`config.yaml${expected}`);
  });

  test("all of them at once, in the file's order", () => {
    expect(refusal("sandbox: x\nlocal: en\nserver: { port: x }").match(/:\d: [\w.]+/g)).toEqual([
      ":1: sandbox",
      ":2: local",
      ":3: server.port",
    ]);
  });

  test.each([
    "slack: { botToken:SECRET }",
    "slack: { SECRET }",
    "slack: SECRET",
    "slack: { botToken: SECRET x, appToken: a }",
    "server: { port: SECRET }",
    "server:\n  password: *SECRET",
    "server:\n  password: !SECRET",
    "server:\n  password: >SECRET",
    'server:\n  password: "SECRET',
    "database: { url: 'mysql://u:SECRET@db' }",
  ])("and never with a secret: %j", (yaml) => {
    expect(refusal(yaml.replace("SECRET", "xoxb-4821-hunter2"))).not.toContain("hunter");
  });
});

test("a secret is never quietly less than what was meant", () => {
  expect(refusal('server: { password: "$DECKHAND_PASSWORD" }')).toContain(
    "server.password: a variable needs its braces",
  );

  write(".env", "export A=a#long-password # for the console\nB=plain # a#b\n");
  expect(load("server: { password: '${A}', callbackSecret: '${B}' }").server).toMatchObject({
    password: "a#long-password",
    callbackSecret: "plain",
  });
});
