import { z } from "zod";
import { type AdapterHost, type Address, batchOf } from "../../src/model/index.ts";
import type { Account } from "./account.ts";
import { type Client, timeoutMs } from "./client.ts";
import { tagIn, withTag } from "./marker.ts";
import { taggedDiscussions } from "./review-host.ts";

const draftSchema = z.object({ id: z.number(), note: z.string() });

/** Draft notes, which nobody sees until their batch is published, with one notification. */
export class Drafts {
  constructor(
    private readonly client: Client,
    private readonly account: Account,
    private readonly host: AdapterHost,
  ) {}

  add({ chat, position }: Address, iid: number, tag: string, page: string): Promise<string> {
    return this.inTurn(chat, iid, async () => {
      const reply = await this.client.api.requester.post(pathOf(chat, iid), {
        body: { note: withTag(page, tag), position: position && { positionType: "text", ...position } },
        signal: AbortSignal.timeout(timeoutMs),
      });
      return String((await this.client.read(draftSchema, reply.body)).id);
    });
  }

  async find(chat: string, iid: number, tag: string): Promise<string | undefined> {
    return (await this.list(chat, iid)).find((draft) => draft.tag === tag)?.id.toString();
  }

  /** Publishes each draft of this batch once, and deletes what other batches left. Safe to repeat. */
  publish(chat: string, iid: number, batch: string): Promise<void> {
    const notes = this.client.api.MergeRequestDraftNotes;
    return this.inTurn(chat, iid, async () => {
      const [drafts, published] = await Promise.all([
        this.list(chat, iid),
        taggedDiscussions(this.client, this.account, chat, iid),
      ]);
      const seen = new Set(published.map(({ tag }) => tag));
      const wanted: number[] = [];
      for (const { id, tag } of drafts) {
        if (!tag) continue;
        if (batchOf(tag) === batch && !seen.has(tag)) wanted.push(id);
        else await notes.remove(chat, iid, id);
        seen.add(tag);
      }
      // Publishing in bulk takes all of the account's drafts, and one with no tag is a person's unfinished review.
      if (drafts.some(({ tag }) => !tag)) for (const id of wanted) await notes.publish(chat, iid, id);
      else if (wanted.length > 0) await notes.publishBulk(chat, iid);
    });
  }

  /** A late draft of a cancelled batch must not slip in while another batch is being published. */
  private inTurn<Result>(chat: string, iid: number, work: () => Promise<Result>): Promise<Result> {
    return this.host.exclusively?.(`drafts ${chat}/${iid}`, work) ?? work();
  }

  private async list(chat: string, iid: number): Promise<{ id: number; tag?: string }[]> {
    const drafts = await this.client.read(z.array(draftSchema), this.client.api.MergeRequestDraftNotes.all(chat, iid));
    return drafts.map(({ id, note }) => ({ id, tag: tagIn(note) }));
  }
}

function pathOf(chat: string, iid: number): string {
  return `projects/${encodeURIComponent(chat)}/merge_requests/${iid}/draft_notes`;
}
