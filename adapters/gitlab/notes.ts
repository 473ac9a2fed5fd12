import { z } from "zod";
import {
  type Adapter,
  type AdapterHost,
  type Address,
  type Call,
  DeliveryError,
  messageOf,
  type Remedy,
} from "../../src/model/index.ts";
import { type Account, userSchema } from "./account.ts";
import { type Client, timeoutMs } from "./client.ts";
import { Drafts } from "./drafts.ts";
import { GitLabError, hasStatus } from "./error.ts";
import { marker, withMarker } from "./marker.ts";

const created = z.object({ id: z.number() });
const opened = z.object({ notes: z.tuple([created], created) });
const notesPage = z.object({
  data: z.array(created.extend({ body: z.string(), author: userSchema, created_at: z.string() })),
  paginationInfo: z.object({ next: z.number().nullable() }),
});

/** How far GitLab's clock may be behind ours. */
const clockSkewMs = 3_600_000;

/** The part of the adapter that writes notes. A page's id is its note's. */
export function noteDelivery(
  client: Client,
  account: Account,
  host: AdapterHost,
): Pick<Adapter<string>, "send" | "edit" | "find"> {
  const { api, read } = client;
  const drafts = new Drafts(client, account, host);

  async function post({ chat, thread, position }: Address, iid: number, body: string): Promise<{ id: number }> {
    if (thread) return read(created, api.MergeRequestDiscussions.addNote(chat, iid, thread, body));
    if (!position) return read(created, api.MergeRequestNotes.create(chat, iid, body));
    // `MergeRequestDiscussions.create` sends a position as a form, and cuts its paths at `&`.
    const reply = await api.requester.post(`projects/${encodeURIComponent(chat)}/merge_requests/${iid}/discussions`, {
      body: { body, position: { positionType: "text", ...position } },
      signal: AbortSignal.timeout(timeoutMs),
    });
    return (await read(opened, reply.body)).notes[0];
  }

  async function search(chat: string, iid: number, mark: string, since: number): Promise<string | undefined> {
    const self = await account.username();
    for (let page: number | null = 1; page;) {
      const options = { page, perPage: 100, sort: "desc", orderBy: "created_at", showExpanded: true } as const;
      const reply: z.infer<typeof notesPage> = await read(notesPage, api.MergeRequestNotes.all(chat, iid, options));
      // Anyone can copy a marker, so only the bot's own notes count.
      const note = reply.data.find(({ author, body }) => author.username === self && body.trimEnd().endsWith(mark));
      if (note) return String(note.id);
      if (reply.data.some(({ created_at }) => Date.parse(created_at) < since - clockSkewMs)) break;
      page = reply.paginationInfo.next;
    }
    return undefined;
  }

  /** Another process, such as an earlier CI job, may have written the note of this key. That one is edited. */
  async function write(to: Address, iid: number, page: string, key: string): Promise<string> {
    const body = withMarker(page, key);
    const id = to.thread || to.position ? undefined : await search(to.chat, iid, marker(key), 0);
    if (id) await api.MergeRequestNotes.edit(to.chat, iid, Number(id), { body });
    return id ?? String((await post(to, iid, body)).id);
  }

  return {
    send: (to, page, key) =>
      deliver("send", to, async (iid) => {
        if (to.draft) return drafts.add(to, iid, to.draft, page);
        if (!to.publishes) return write(to, iid, page, key);
        await drafts.publish(to.chat, iid, to.publishes);
        return to.publishes;
      }),
    edit: (to, id, page, key) =>
      deliver("edit", to, async (iid) => {
        if (to.draft || to.publishes) return;
        await api.MergeRequestNotes.edit(to.chat, iid, Number(id), { body: withMarker(page, key) });
      }),
    find: (to, key, since) =>
      deliver("find", to, async (iid) => {
        if (to.draft) return drafts.find(to.chat, iid, to.draft);
        return to.publishes ? undefined : search(to.chat, iid, marker(key), since);
      }),
  };
}

async function deliver<T>(call: Call, to: Address, act: (iid: number) => Promise<T>): Promise<T> {
  if (to.mr === undefined) throw new DeliveryError("abandon", "On GitLab the bot can write only in a merge request.");
  try {
    return await act(to.mr);
  } catch (error) {
    if (!(error instanceof GitLabError)) throw new DeliveryError("abandon", messageOf(error));
    throw new DeliveryError(remedyFor(call, error), error.message, error.retryAfterMs);
  }
}

function remedyFor(call: Call, error: GitLabError): Remedy {
  if (error.unsure && call === "send") return "unsure";
  if (error.passing || error.status === 409) return "retry";
  if (error.status === 404 && call === "edit") return "resend";
  // No plainer text mends a line that is not in the diff.
  const aboutText = hasStatus(error, 400, 413, 422) && call !== "find" && !/line_code|position/.test(error.reason);
  return aboutText ? "simplify" : "abandon";
}
