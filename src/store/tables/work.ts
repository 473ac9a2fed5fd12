import type {
  AutomationDefinition,
  Params,
  Review,
  Run,
  RunEvent,
  Thread,
  Turn,
  Workspace,
} from "../../model/index.ts";
import { flag, integer, json, key, optional, sequence, type Sequenced, table, text, time } from "../table.ts";

export const workspaces = table<Workspace>("workspaces", {
  id: key(text),
  projectId: text,
  branch: text,
  fromMr: optional(integer),
  mr: optional(integer),
  baseSha: optional(text),
  headSha: optional(text),
  setUp: flag,
  machine: optional(text),
  draftSha: optional(text),
});

export const threads = table<Thread>("threads", {
  id: key(text),
  projectId: text,
  workspaceId: text,
  name: json,
  backend: text,
  chat: optional(text),
  leaseOwner: optional(text),
  leaseGeneration: integer,
  planning: flag,
  notice: optional(json),
  activeAt: time,
});

/** Which thread a place on a platform belongs to, and the last message from there that the agent was given. */
export const anchors = table<{ projectId: string; place: string; threadId: string; lastMessageId: string }>("anchors", {
  projectId: key(text),
  place: key(text),
  threadId: text,
  lastMessageId: text,
});

export const runs = table<Sequenced<Run>>("runs", {
  seq: sequence,
  id: text,
  projectId: text,
  kind: text,
  name: optional(text),
  personId: optional(text),
  status: text,
  chat: optional(text),
  input: optional(json),
  output: optional(json),
  error: optional(json),
  errorCode: optional(text),
  flow: optional(json),
  createdAt: time,
  startedAt: optional(time),
  finishedAt: optional(time),
});

/** An automation in one project: its definition if it was made in chat or the API, what was set for it, and its health. */
export interface AutomationRow {
  projectId: string;
  name: string;
  definition: AutomationDefinition | null;
  overrides: { params?: Params; deliverTo?: string };
  ownerId: string | null;
  /** Failed runs in a row. */
  failures: number;
  paused: boolean;
}

export const automations = table<AutomationRow>(
  "automations",
  {
    projectId: key(text),
    name: key(text),
    definition: optional(json),
    overrides: json,
    ownerId: optional(text),
    failures: integer,
    paused: flag,
  },
  { cached: true },
);

export const turns = table<Sequenced<Turn>>("turns", {
  seq: sequence,
  id: text,
  runId: text,
  threadId: text,
  projectId: text,
  personId: optional(text),
  chat: optional(text),
  status: text,
  input: json,
  prompt: json,
  cardAt: optional(json),
  attempts: integer,
  carriesOn: flag,
  plan: flag,
  files: json,
  remark: optional(json),
  stoppedBy: optional(text),
  snapshot: optional(json),
  createdAt: time,
});

/** A thread's transcript, in its backend's own form. */
export const checkpoints = table<Sequenced<{ threadId: string; turnId: string; entries: unknown[] }>>("checkpoints", {
  seq: sequence,
  threadId: text,
  turnId: text,
  entries: json,
});

/** What a run showed, with neighbouring deltas joined. */
export const events = table<
  Sequenced<{ projectId: string; runId: string; turnId: string | null; part: RunEvent; at: number }>
>("events", { seq: sequence, projectId: text, runId: text, turnId: optional(text), part: json, at: time });

export const reviews = table<Sequenced<Review>>("reviews", {
  seq: sequence,
  id: text,
  projectId: text,
  mr: optional(integer),
  subject: json,
  askedAt: optional(json),
  automatic: flag,
  attempts: integer,
  report: optional(json),
});

export const files = table<{ id: string; projectId: string; name: string; base64: string; createdAt: number }>(
  "files",
  {
    id: key(text),
    projectId: text,
    name: json,
    base64: text,
    createdAt: time,
  },
);
