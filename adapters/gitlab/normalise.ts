import { hash } from "node:crypto";
import type { Inbound, MergeRequestEvent, Message, PipelineFailure } from "../../src/model/index.ts";
import type { Account } from "./account.ts";
import type { Hook, MergeRequestHook, NoteHook, PipelineHook } from "./hook.ts";
import { addressedTo, type Said } from "./mention.ts";

type Change = MergeRequestEvent["change"];

const platform = "gitlab";
const notePrefix = "note:";
const draftTitle = /^\s*(draft:|\[draft\]|\(draft\))/i;

/** The names that GitLab gives to access tokens and service accounts. Answering one could start an endless exchange. */
const botName = /^((project|group)_\d+_bot|service_account_)/;

const changeByAction = new Map<string, Change>([
  ["open", "opened"],
  ["reopen", "opened"],
  ["merge", "merged"],
  ["close", "closed"],
]);

/** What a hook means to Deckhand, if anything. The account is looked up only when the meaning depends on it. */
export async function normalise(hook: Hook, account: Account): Promise<Inbound | undefined> {
  switch (hook.object_kind) {
    case "note":
      return noteOf(hook, account);
    case "merge_request":
      return changeOf(hook, account);
    case "pipeline":
      return pipelineOf(hook) ?? failureOf(hook);
  }
}

/** The note that a Message came from. */
export function noteIdOf(messageId: string): number {
  return Number(messageId.slice(notePrefix.length));
}

export function isPerson(username: string, self: string): boolean {
  return username !== self && !botName.test(username);
}

interface Origin {
  id: number;
  author: { username: string; name?: string };
  project: string;
  mr: number;
  discussion?: string;
}

/** A note is the same Message whether a webhook or a poll brought it. */
export function messageFrom({ id, author, project: chat, mr, discussion }: Origin, said: Said): Message {
  return {
    kind: "message",
    platform,
    id: notePrefix + id,
    chat,
    sender: { id: author.username, name: author.name },
    direct: false,
    inThread: true,
    replyTo: { platform, chat, mr, thread: discussion },
    parts: [{ type: "text", text: said.text }],
    mentions: said.others.map((name) => ({ id: name, text: `@${name}` })),
  };
}

async function noteOf(hook: NoteHook, account: Account): Promise<Message | MergeRequestEvent | undefined> {
  const { user: author, object_attributes: note, merge_request: mr } = hook;
  const internal = note.internal || note.confidential || hook.event_type === "confidential_note";
  if (!mr || note.action !== "create" || note.system || internal) return undefined;
  const self = await account.username();
  if (!isPerson(author.username, self)) return undefined;

  const project = String(hook.project.id);
  const said = addressedTo(self, note.note);
  const discussion = note.discussion_id ?? undefined;
  if (said) return messageFrom({ id: note.id, author, project, mr: mr.iid, discussion }, said);
  // It may answer a finding. Only its discussion can tell, and that is read once the hook has been answered.
  return note.type === "DiffNote" ? mergeRequestEvent(project, mr.iid, "updated", [note.id]) : undefined;
}

async function changeOf(hook: MergeRequestHook, account: Account): Promise<MergeRequestEvent | undefined> {
  const { iid, action, oldrev, last_commit, updated_at } = hook.object_attributes;
  // The Test button sends no action.
  if (!action) return undefined;
  const change = action === "update" ? await updateOf(hook, account) : (changeByAction.get(action) ?? "updated");
  // These happen once, so a poll that finds them gives the same id.
  if (action === "open" || action === "merge") return mergeRequestEvent(hook.project.id, iid, change, []);
  // The head alone would make a second reopen, or a push back to an earlier commit, look like a repeat.
  return mergeRequestEvent(hook.project.id, iid, change, [action, last_commit?.id, oldrev, updated_at, hook.changes]);
}

async function updateOf({ object_attributes, changes }: MergeRequestHook, account: Account): Promise<Change> {
  const { draft, title, reviewers } = changes;
  if (object_attributes.oldrev) return "pushed";
  if (reviewers) {
    const self = await account.username();
    const [was, is] = [reviewers.previous, reviewers.current].map((list) => list?.some((it) => it.username === self));
    if (is && !was) return "review_requested";
  }
  // Older servers show leaving draft only in the title.
  const wasDraft = draft?.previous ?? draftTitle.test(title?.previous ?? "");
  const isDraft = draft?.current ?? draftTitle.test(title?.current ?? "");
  return wasDraft && !isDraft ? "ready" : "updated";
}

function pipelineOf({ project, object_attributes, merge_request: mr, builds }: PipelineHook) {
  // A retried pipeline keeps its id and goes through the same statuses, with new jobs.
  const jobs = builds.map(({ id }) => id).toSorted((a, b) => a - b);
  return mr
    ? mergeRequestEvent(mr.target_project_id ?? project.id, mr.iid, "pipeline", [object_attributes, jobs])
    : undefined;
}

function failureOf({ project, object_attributes, builds }: PipelineHook): PipelineFailure | undefined {
  const { id, status, source, ref, sha } = object_attributes;
  // A child pipeline's failure counts only where it fails its parent, and one for a merge request is never a branch's.
  if (status !== "failed" || source === "parent_pipeline" || source === "merge_request_event") return undefined;
  const failedJobs = builds.flatMap((job) => (job.status === "failed" && job.name) || []);
  const url = project.web_url && `${project.web_url}/-/pipelines/${id}`;
  const pipeline = { id, ref, sha, url, failedJobs };
  return { kind: "pipeline_failed", platform, id: `pipeline:${id}:failed`, chat: String(project.id), pipeline };
}

/** The id comes from what happened, since a project's hook and its group's send one event under different keys. */
export function mergeRequestEvent(
  projectId: number | string,
  mr: number,
  change: Change,
  facts: unknown[],
): MergeRequestEvent {
  const digest = hash("sha256", JSON.stringify(facts)).slice(0, 24);
  const id = `mr:${projectId}:${mr}:${change}:${digest}`;
  return { kind: "merge_request", platform, id, chat: String(projectId), mr, change };
}
