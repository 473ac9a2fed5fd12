import type { Locale } from "../wording/index.ts";
import type { Automation } from "./automation.ts";
import type { Role } from "./role.ts";

/** config.yaml with its defaults filled in and its paths made absolute. */
export interface Settings {
  /** The file that was read, if any. */
  file?: string;
  dataDir: string;
  locale: Locale;
  timezone: string;
  server: {
    host: string;
    port: number;
    publicUrl?: string;
    password?: string;
    callbackHosts: string[];
    callbackSecret?: string;
  };
  database: { url?: string };
  /** Such as `slack:U01`. */
  admins: string[];
  slack?: SlackSettings;
  feishu?: FeishuSettings;
  gitlab?: GitLabSettings;
  backends: Record<string, BackendSettings>;
  /** Absent only when there is no backend. */
  defaultBackend?: string;
  /** Chooses a new thread's backend. Empty when routing is off. */
  routing: RoutingRule[] | "auto";
  /** For every connection to the outside. */
  proxy?: string;
  /** PEM certificates to trust besides the usual ones. */
  caFile?: string;
  budgets: Budgets;
  mcp: { servers: Record<string, McpServerSettings> };
  tunnel?: TunnelSettings;
  sandbox: "auto" | "required" | "off";
  limits: { concurrentTurns: number; queuedRuns: number; turnMinutes: number; idleWorkspaceHours: number };
  retention: RetentionSettings;
  delivery: DeliverySettings;
  review: { auto: boolean; maxFindings: number };
  merge: MergeSettings & Pick<MergePolicy, "approvals" | "selfApproval">;
  projects: DeclaredProject[];
  automations: Automation[];
  plugins: PluginEntry[];
  /** A command that runs beside the server, and so leaves the plugins' chat platforms to it. */
  besideServer?: boolean;
}

export interface PluginEntry {
  /** An absolute path, a package's name, or the plugin itself. */
  use: string | object;
  /** Without it, every project has the plugin. */
  projects?: string[];
  config: unknown;
}

/** How many days each kind of thing is kept. `Infinity` is for ever. */
export interface RetentionSettings {
  inboxDays: number;
  eventDays: number;
  fileDays: number;
  messageDays: number;
  reviewDays: number;
  conversationDays: number;
  agentHomeDays: number;
  auditDays: number;
}

export const tunnelProviders = ["ngrok", "natapp"] as const;

export interface TunnelSettings {
  provider: (typeof tunnelProviders)[number];
  authtoken?: string;
  /** ngrok only: a domain of the account, and another ingress than the usual. */
  domain?: string;
  server?: string;
  /** NATAPP only: the program and its first arguments. */
  command?: string[];
}

export interface MergePolicy {
  approvals: number;
  selfApproval: boolean;
  /** If any are named, only they count. */
  approvers: string[];
  /** Approvers may merge over a pipeline that had failed before they were asked. */
  allowFailedPipeline?: boolean;
  /** These two are left to GitLab unless set. */
  squash?: boolean;
  deleteSourceBranch?: boolean;
}

export interface MergeSettings extends Partial<MergePolicy> {
  /** By a glob for the target branch. */
  branches?: Record<string, Partial<MergePolicy>>;
}

export interface SlackSettings {
  botToken: string;
  /** Socket Mode. Without it events come over HTTP, and `signingSecret` is set. */
  appToken?: string;
  signingSecret?: string;
  apiUrl?: string;
}

export interface FeishuSettings {
  appId: string;
  appSecret: string;
  /** `feishu`, `lark` or a URL. */
  domain: string;
  mode: "websocket" | "webhook";
  /** Always set in webhook mode. */
  encryptKey?: string;
  verificationToken?: string;
}

export interface GitLabSettings {
  url: string;
  token: string;
  /** Without it every webhook is refused. */
  webhookSecret?: string;
}

export type BackendSettings = ModelSettings | AgentSettings;

/** A coding agent that is a program of its own. */
export interface AgentSettings {
  type: "codex" | "codex-exec" | "acp";
  /** The program and its arguments. Codex's default is `codex`. */
  command: string[];
  env: Record<string, string>;
  /** Codex only: attaches to an app-server that is running. */
  url?: string;
  model?: string;
  /** How many of its turns may run at once. */
  slots: number;
  price?: Price;
}

/** USD for a million tokens. */
export interface Price {
  input: number;
  /** For input that was read from the cache. A tenth of `input` by default. */
  cached?: number;
  output: number;
}

export interface RoutingRule {
  keywords: string[];
  maxLength?: number;
  backend: string;
}

export interface Budgets {
  projectDailyUsd?: number;
  userDailyUsd?: number;
}

export interface McpServerSettings {
  /** Either a program to run, or the address of a streamable HTTP server. */
  command?: string;
  args: string[];
  env: Record<string, string>;
  url?: string;
  headers: Record<string, string>;
  oauth: boolean;
  /** The projects that have it, by name. */
  projects: string[];
  /** The tools that run unasked. */
  allow: string[];
}

export interface ModelSettings {
  type: "anthropic" | "openai" | "gemini";
  model: string;
  apiKey?: string;
  baseUrl?: string;
  price?: Price;
}

export interface DeliverySettings {
  streaming: boolean;
  intervalMs: number;
  pacing: boolean;
}

export interface DeclaredProject {
  name: string;
  /** As `/project bind` takes it. */
  repo: string;
  chats: string[];
  members: Record<string, Role>;
  setup?: string;
  merge?: MergeSettings;
}
