import type { Locale } from "../wording/index.ts";
import type { Flow, Params } from "./automation.ts";
import type { AgentEvent, InputPart, Usage } from "./backend.ts";
import type { BrowserStep } from "./browser-step.ts";
import type { HostedRepository } from "./code-host.ts";
import type { Address } from "./inbound.ts";
import type { ProblemCode } from "./problem.ts";
import type { Role } from "./role.ts";
import type { MergeSettings } from "./settings.ts";
import type { StoredFile } from "./view.ts";

// Times are milliseconds since 1970. A `chat` or a `ref` is written `platform:id`.

/** The aggregate root: everything below a project carries its id. */
export interface Project {
  id: string;
  name: string;
  source: Source;
  defaultBranch: string;
  options: ProjectOptions;
  /** Its AGENTS.md as last fetched, so that a turn needs no git to start. */
  guidance: string | null;
  /** Those of its default branch as last fetched, and those that an admin installed. */
  skills?: Skill[] | null;
  /** For a source that is a local path, the one machine that has it. */
  machine?: string | null;
  createdAt: number;
}

/** A folder with a SKILL.md: instructions that an agent reads when a task calls for them. */
export interface Skill {
  name: string;
  description: string;
  /** Its folder in the repository, and the version of its SKILL.md. An installed one has neither. */
  folder?: string;
  version?: string;
}

export type Source =
  | ({ kind: "gitlab" } & HostedRepository)
  | { kind: "git"; url: string }
  /** Worked on in place. */
  | { kind: "folder"; path: string };

/** What `/project set` changed; the rest follows config.yaml. */
export interface ProjectOptions {
  backend?: string;
  locale?: Locale;
  "review.auto"?: boolean;
  merge?: MergeSettings;
  "budgets.projectDailyUsd"?: number;
  "budgets.userDailyUsd"?: number;
  setup?: string;
  /** By `/plugin disable`. */
  pluginsOff?: string[];
}

export interface Person {
  id: string;
  name: string;
  /** By `/claim`. Admins in config.yaml are not marked here. */
  admin: boolean;
}

export interface Identity {
  ref: string;
  personId: string;
}

export interface Member {
  projectId: string;
  personId: string;
  /** Null for someone who has only spoken in a bound chat, whose role is the one that the platform gives. */
  role: Role | "removed" | null;
}

/** Files and a branch. Several threads may share one. */
export interface Workspace {
  id: string;
  projectId: string;
  branch: string;
  /** The merge request that it started from, if it did not start from the default branch. */
  fromMr: number | null;
  /** The merge request that its work was last opened as. */
  mr: number | null;
  /** The commit that it started from, and the latest snapshot. Both are null until a tool needs the files. */
  baseSha: string | null;
  headSha: string | null;
  /** The project's `setup` has run on the files that are there now. */
  setUp: boolean;
  /** In a cluster, the machine whose copy of the files is the current one. */
  machine?: string | null;
  /** In a cluster, the files as the running turn had them at its last checkpoint. */
  draftSha?: string | null;
}

/** One conversation with one backend. */
export interface Thread {
  id: string;
  projectId: string;
  workspaceId: string;
  name: string;
  backend: string;
  /** Null for a thread that nobody talks in, such as a review's. */
  chat: string | null;
  /** The node that may run its turns, and a count that rises whenever one takes it. */
  leaseOwner: string | null;
  leaseGeneration: number;
  /** A plan has been asked for and not yet decided, so its turns are read-only. */
  planning: boolean;
  /** What the agent must be told with the next message, such as that its changes were undone. */
  notice: string | null;
  activeAt: number;
}

export const statuses = ["pending", "running", "needs_approval", "completed", "failed", "cancelled"] as const;
export type Status = (typeof statuses)[number];

export const unfinished: Status[] = ["pending", "running", "needs_approval"];

/** One piece of work, under the id that people see. A task is a queued message; like an automation's run, it has a flow. */
export interface Run {
  id: string;
  projectId: string;
  kind: "mention" | "review" | "diagnosis" | "automation" | "task";
  /** The automation's name. */
  name?: string | null;
  personId: string | null;
  status: Status;
  /** Where its card is. A run in a direct chat is seen by that chat's person alone. */
  chat?: string | null;
  /** An automation's parameters, or else `message`. */
  input?: Params | null;
  output?: string | null;
  error: string | null;
  errorCode?: ProblemCode | null;
  flow?: Flow | null;
  createdAt: number;
  /** For a flow, when it left its automation's queue. */
  startedAt?: number | null;
  finishedAt: number | null;
}

/** What a run appends to the events table. */
export type RunEvent =
  | AgentEvent
  | BrowserStep
  | { type: "run"; kind: Run["kind"]; name: string | null; workflow: boolean; status: Status }
  | { type: "approval"; id: string; kind: string; status: Approval["status"] }
  | { type: "turn"; id: string; threadId: string; status: Status }
  | { type: "stage"; name: string; stage: string; status: Status };

export interface Turn {
  id: string;
  runId: string;
  threadId: string;
  projectId: string;
  personId: string | null;
  chat: string | null;
  status: Status;
  input: InputPart[];
  /** What the person typed. */
  prompt: string;
  /** Where it asks for approvals, and where its card is if it is a run of its own. Without one it is an errand. */
  cardAt: Address | null;
  /** How often it has been started without ending or pausing in good order. */
  attempts: number;
  /** It carries on from a failed turn, whose checkpoint has the input already. */
  carriesOn: boolean;
  plan: boolean;
  /** Attachments that the model cannot take as they are, and so finds in its workspace. */
  files: StoredFile[];
  /** For the card's footer, such as which thread a pointer chose. */
  remark: string | null;
  stoppedBy: string | null;
  /** Set once a tool has needed the workspace: the commit that it was at then, and after the turn. */
  snapshot: { before?: string; after?: string; undone?: boolean } | null;
  createdAt: number;
}

export interface Approval<Subject = unknown> {
  id: string;
  projectId: string;
  kind: string;
  runId: string | null;
  requesterId: string | null;
  status: "pending" | "approved" | "rejected" | "expired" | "withdrawn";
  /** How many people must approve. */
  needed: number;
  /** What is being decided; its shape belongs to the kind. */
  subject: Subject;
  cardAt: Address;
  createdAt: number;
}

export interface Vote {
  approvalId: string;
  personId: string;
  approves: boolean;
  at: number;
}

export interface AuditRecord {
  projectId: string | null;
  personId: string | null;
  action: string;
  detail: string;
  outcome: "allowed" | "denied" | "started" | "done" | "failed" | "merged" | Approval["status"];
  runId: string | null;
  at: number;
}

/** What one model call used. */
export interface UsageRecord extends Usage {
  projectId: string;
  personId: string | null;
  runId: string;
  backend: string;
  /** Such as `2027-01-04`, in the configured time zone. */
  day: string;
  /** Null for a model with no known price. */
  costUsd: number | null;
  at: number;
}
