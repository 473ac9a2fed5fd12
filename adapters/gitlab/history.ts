import type { Message, Quote } from "../../src/model/index.ts";
import type { Account } from "./account.ts";
import type { Client } from "./client.ts";
import { type Discussion, isPublic, type Note, readDiscussion } from "./discussion.ts";
import { noteIdOf } from "./normalise.ts";
import { withoutMarker } from "./marker.ts";

/** The notes before a mention in its discussion, led by the place in the diff that they are about. */
export async function readHistory(
  client: Client,
  account: Account,
  message: Message,
  after?: string,
): Promise<Quote[]> {
  const { chat, mr, thread } = message.replyTo;
  if (mr === undefined || !thread) return [];
  const [self, discussion] = await Promise.all([account.username(), readDiscussion(client, chat, mr, thread)]);

  const notes = discussion.notes
    .filter(({ id }) => id < noteIdOf(message.id))
    .filter(({ id, author }) => !after || (id > noteIdOf(after) && author.username !== self));
  const place = after ? undefined : placeOf(discussion);
  return [...(place ? [place] : []), ...quotesOf(notes)];
}

export function quotesOf(notes: Note[]): Quote[] {
  return notes.filter(isPublic).map(({ author, body }) => ({ author: author.username, text: withoutMarker(body) }));
}

/** Where a discussion is, if it is on the diff. */
export function placeOf({ notes }: Discussion): Quote | undefined {
  const position = notes[0]?.position;
  if (!position) return undefined;
  const { old_path, new_path, old_line, new_line } = position;
  const removed = old_line ? `${old_path}, removed line ${old_line}` : new_path;
  return { author: "GitLab", text: `This discussion is on ${new_line ? `${new_path}, line ${new_line}` : removed}.` };
}
