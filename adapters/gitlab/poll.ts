import { z } from "zod";
import type { MergeRequestEvent, PollCursor, Polled } from "../../src/model/index.ts";
import { type Client, timeoutMs } from "./client.ts";
import { mergeRequestEvent } from "./normalise.ts";
import { apiMergeRequest } from "./merge-request.ts";

/** A note moves its merge request's `updated_at` only if that is over a minute old, so each poll looks further back. */
const overlapMs = 120_000;

const listed = apiMergeRequest
  .pick({ iid: true, state: true, sha: true, draft: true, target_branch: true })
  .extend({ created_at: z.string(), updated_at: z.string() });
type Listed = z.infer<typeof listed>;
type Sighting = NonNullable<PollCursor["open"]>[number];

/** Whatever was made before this has been looked at, or is not news. */
export function newsSince({ since, at }: PollCursor): number {
  return Math.max(since, at - overlapMs);
}

export async function poll(client: Client, project: string, cursor: PollCursor): Promise<Polled> {
  const open = { ...(cursor.open ?? (await backlog(client, project, cursor.since))) };
  const after = new Date(cursor.at - overlapMs).toISOString();
  const { mrs, at } = await list(client, project, { state: "all", orderBy: "updated_at", updatedAfter: after });

  const events = mrs.toReversed().flatMap((mr) => {
    const isNew = Date.parse(mr.created_at) >= newsSince(cursor);
    const change = changeOf(mr, open[mr.iid], isNew);
    if (isOpen(mr)) open[mr.iid] = sightingOf(mr);
    else delete open[mr.iid];
    const once = change === "merged" || (change === "opened" && isNew);
    return change ? [mergeRequestEvent(project, mr.iid, change, once ? [] : [mr.sha, mr.updated_at])] : [];
  });
  return { events, active: mrs.map(({ iid }) => iid), cursor: { since: cursor.since, at, open } };
}

function changeOf(mr: Listed, was: Sighting | undefined, isNew: boolean): MergeRequestEvent["change"] | undefined {
  if (mr.state === "closed" || mr.state === "merged") return was || isNew ? mr.state : undefined;
  if (!was) return "opened";
  const now = sightingOf(mr);
  if (now.sha !== was.sha) return "pushed";
  if (was.draft && !now.draft) return "ready";
  return now.draft === was.draft && now.target === was.target ? undefined : "updated";
}

/** What was open before watching began. Knowing it, a later comment on one is not taken for new code. */
async function backlog(client: Client, project: string, since: number): Promise<Record<number, Sighting>> {
  const { mrs } = await list(client, project, { state: "opened" });
  const old = mrs.filter(({ created_at }) => Date.parse(created_at) < since);
  return Object.fromEntries(old.map((mr) => [mr.iid, sightingOf(mr)]));
}

/** Paged by hand for the sake of the `Date` header: the cursor must follow GitLab's clock, and not ours. */
async function list({ api, read }: Client, project: string, filter: Record<string, string>) {
  const mrs: Listed[] = [];
  let at: number | undefined;
  for (let page = 1; page;) {
    const { body, headers } = await api.requester.get(`projects/${encodeURIComponent(project)}/merge_requests`, {
      searchParams: { ...filter, perPage: 100, page },
      signal: AbortSignal.timeout(timeoutMs),
    });
    mrs.push(...(await read(z.array(listed), body)));
    at ??= Date.parse(headers.date ?? "");
    page = Number(headers["x-next-page"]);
  }
  return { mrs, at: at || Date.now() };
}

function isOpen({ state }: Listed): boolean {
  return state === "opened" || state === "locked";
}

function sightingOf({ sha, draft = false, target_branch: target }: Listed): Sighting {
  return { sha: sha ?? null, draft, target };
}
