import * as z from "zod";
import { automationSchema } from "../model/automation-schema.ts";
import { roles } from "../model/role.ts";
import { tunnelProviders } from "../model/settings.ts";
import { locales } from "../wording/translated.ts";
import {
  among,
  amount,
  asWebUrl,
  days,
  either,
  flag,
  integer,
  keysAndValues,
  list,
  named,
  oneOf,
  platformId,
  section,
  text,
  token,
  value,
  webUrl,
} from "./values.ts";

const modelTypes = ["anthropic", "openai", "gemini"] as const;
const agentTypes = ["codex", "codex-exec", "acp"] as const;

const person = platformId(["slack", "feishu", "gitlab"], "slack:U01");
const chat = platformId(["slack", "feishu"], "slack:C01");

const timezone = value("a time zone such as Asia/Shanghai or UTC", (timeZone) => {
  try {
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
});

const server = section({
  host: value("an address alone, such as 127.0.0.1 or 0.0.0.0", (host) =>
    /^[\w.-]+$|^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(host) ? host : undefined,
  ).default("127.0.0.1"),
  port: integer(0, 65535).default(4096),
  publicUrl: webUrl.optional(),
  password: text("a password").optional(),
  callbackHosts: list(text("a host, such as ci.example.com or 10.0.0.5:8080")),
  callbackSecret: text("a secret").optional(),
});

const database = section({
  url: value("a URL that starts with postgres://. Leave it out to use SQLite", (url) =>
    /^postgres(ql)?:\/\//.test(url) ? url : undefined,
  ).optional(),
});

const slack = section({
  botToken: token("the bot token (xoxb-...)"),
  appToken: token("the app-level token (xapp-...)").optional(),
  signingSecret: token("the app's signing secret").optional(),
  apiUrl: webUrl.transform((url) => `${url}/`).optional(),
}).refine(
  ({ appToken, signingSecret }) => appToken ?? signingSecret,
  "needs appToken (for Socket Mode) or signingSecret (for events over HTTP).",
);

const feishu = section({
  appId: token("the app's id (cli_...)"),
  appSecret: token("the app's secret"),
  domain: value("feishu, lark or a URL", (domain) => among(["feishu", "lark"], domain) ?? asWebUrl(domain)).default(
    "feishu",
  ),
  mode: oneOf(["websocket", "webhook"]).default("websocket"),
  encryptKey: text("the app's Encrypt Key").optional(),
  verificationToken: token("the app's Verification Token").optional(),
}).refine(({ mode, encryptKey }) => mode !== "webhook" || encryptKey, {
  path: ["encryptKey"],
  error: "is missing. Webhook mode needs it, because Feishu signs its requests only when an Encrypt Key is set.",
});

const gitlab = section({
  url: webUrl,
  token: token("an access token with the api scope"),
  webhookSecret: text("the webhook's secret token").optional(),
});

const price = section({ input: amount, cached: amount.optional(), output: amount }).optional();
const variables = named(text("a name"), z.string()).prefault({});

const model = section({
  type: oneOf(modelTypes),
  model: text("a model's name").optional(),
  apiKey: token("an API key").optional(),
  baseUrl: webUrl.optional(),
  price,
});

const agent = section({
  type: oneOf(agentTypes),
  command: list(text("a program or one of its arguments")),
  env: variables,
  url: value("a URL that starts with ws:// or wss://", (url) => /^wss?:\/\/\S+$/.exec(url)?.[0]).optional(),
  model: text("a model's name").optional(),
  slots: integer(1, 1000).default(4),
  price,
})
  .refine(({ type, command }) => type !== "acp" || command.length > 0, {
    path: ["command"],
    error: "is missing. Set it to the agent's program, such as [claude-agent-acp].",
  })
  .refine(({ type, url }) => type === "codex" || !url, { path: ["url"], error: "is only for type: codex." })
  .transform((written) => ({ ...written, command: written.command.length > 0 ? written.command : ["codex"] }));

const backendTypes = [...modelTypes, ...agentTypes];
const backendType = value(
  `one of: ${backendTypes.join(", ")}. For a compatible service, such as DeepSeek or Ollama, use openai with its baseUrl`,
  (written) => among(backendTypes, written),
  [{ enum: backendTypes }],
);

const backend = z
  .looseObject({ type: backendType }, keysAndValues)
  .pipe(either(({ type }) => among(agentTypes, type) !== undefined, agent, model));

const routingRule = section({
  keywords: list(text("a word")),
  maxLength: integer(1, 1_000_000).optional(),
  backend: text("a backend's name"),
});

const routing = either(
  Array.isArray,
  list(routingRule),
  value("off, auto or a list of rules", (word) => among(["off", "auto"], word), [{ enum: ["off", "auto"] }]).transform(
    (word) => (word === "auto" ? ("auto" as const) : []),
  ),
);

const mcpServer = section({
  command: text("a program").optional(),
  args: list(z.string()),
  env: variables,
  url: webUrl.optional(),
  headers: variables,
  oauth: flag.default(false),
  projects: list(text("a project's name")),
  allow: list(text("a tool's name")),
}).refine(({ command, url }) => !command !== !url, "needs either command or url.");

const tunnel = section({
  provider: oneOf(tunnelProviders),
  authtoken: token("the provider's authtoken").optional(),
  domain: value("a name alone, such as bot.ngrok.app", (name) => z.hostname().safeParse(name).data).optional(),
  server: value("HOST:PORT", (address) => /^[\w.-]+:\d+$/.exec(address)?.[0]).optional(),
  command: list(text("a program or one of its arguments")),
});

const retention = section({
  // A platform may send an event again days later, and only its stored id tells that it is a repeat.
  inboxDays: days(7).default(30),
  eventDays: days(1).default(90),
  fileDays: days(1).default(30),
  // A failed message is tried again for a day.
  messageDays: days(2).default(30),
  reviewDays: days(1).default(30),
  conversationDays: days(1).default(365),
  agentHomeDays: days(1).default(7),
  auditDays: days(1).default(Infinity),
});

const mergePolicy = {
  approvals: integer(1, 100).optional(),
  selfApproval: flag.optional(),
  // Left out, the list is inherited, which an empty one is not.
  approvers: list(person).unwrap().optional(),
  allowFailedPipeline: flag.optional(),
  squash: flag.optional(),
  deleteSourceBranch: flag.optional(),
};
const merge = { ...mergePolicy, branches: named(text("a branch's name or a glob"), section(mergePolicy)).optional() };

const project = section({
  name: text("the project's name"),
  repo: text("a GitLab path, a git URL or a local path"),
  chats: list(chat),
  members: named(person, oneOf(roles)).prefault({}),
  setup: text("a shell command").optional(),
  merge: section(merge).optional(),
});

const pluginSource = text("a path that starts with ./, or a package's name");
const plugin = either(
  (written) => typeof written === "string",
  pluginSource.transform((use) => ({ use, config: {} })),
  section({
    use: pluginSource,
    projects: list(text("a project's name")).unwrap().optional(),
    config: named(text("a name"), z.unknown()).prefault({}),
  }),
);

/** config.yaml, from text values to typed ones with their defaults. */
export const configSchema = section({
  dataDir: text("a folder").default("./data"),
  locale: oneOf(locales).default("en"),
  timezone: timezone.optional(),
  server: server.prefault({}),
  database: database.prefault({}),
  admins: list(person),
  slack: slack.optional(),
  feishu: feishu.optional(),
  gitlab: gitlab.optional(),
  backends: named(text("a name"), backend).prefault({}),
  defaultBackend: text("a backend's name").optional(),
  routing: routing.prefault("off"),
  proxy: webUrl.optional(),
  caFile: text("a file of PEM certificates").optional(),
  budgets: section({ projectDailyUsd: amount.optional(), userDailyUsd: amount.optional() }).prefault({}),
  mcp: section({ servers: named(text("a name"), mcpServer).prefault({}) }).prefault({}),
  tunnel: tunnel.optional(),
  sandbox: oneOf(["auto", "required", "off"]).default("auto"),
  limits: section({
    concurrentTurns: integer(1, 100_000).default(256),
    queuedRuns: integer(1, 1_000_000).default(5000),
    turnMinutes: amount
      .refine((minutes) => minutes > 0 && minutes <= 10_080, "must be above 0 and at most 10080.")
      .default(60),
    idleWorkspaceHours: amount.refine((hours) => hours > 0, "must be above 0.").default(72),
  }).prefault({}),
  retention: retention.prefault({}),
  delivery: section({
    streaming: flag.default(true),
    intervalMs: integer(0, 60_000).default(1000),
    pacing: flag.default(true),
  }).prefault({}),
  review: section({ auto: flag.default(true), maxFindings: integer(1, 1000).default(10) }).prefault({}),
  merge: section({ ...merge, approvals: integer(1, 100).default(1), selfApproval: flag.default(false) }).prefault({}),
  plugins: list(plugin),
  projects: list(project),
  automations: list(automationSchema(section)),
});

export type Config = z.output<typeof configSchema>;
