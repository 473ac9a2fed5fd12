import type { Profile } from "../../src/model/adapter.ts";
import type { Address, Message, Quote } from "../../src/model/inbound.ts";
import type { SlackApi } from "./api.ts";
import { messageId } from "./normalise.ts";
import { decode } from "./markup.ts";
import { attachedTo, bodyOf, filesOf, type Post, post } from "./post.ts";

const pageSize = 200;
const maxPages = 10;
const maxQuotes = 100;

/** The posts of a thread, oldest first; or without one, the chat's top-level posts, newest first. */
export async function* postsIn(api: SlackApi, { chat, thread }: Address, range: { oldest?: string; latest?: string }) {
  const query = { channel: chat, limit: pageSize, include_all_metadata: true, ...range };
  let cursor: string | undefined;
  for (let page = 0; page < maxPages && cursor !== ""; page++) {
    const { messages = [], response_metadata } = await api.call(({ conversations }) =>
      thread ? conversations.replies({ ...query, cursor, ts: thread }) : conversations.history({ ...query, cursor }),
    );
    yield* messages.flatMap((message) => post.safeParse(message).data ?? []);
    cursor = response_metadata?.next_cursor ?? "";
  }
}

/** What was said in a message's thread before it. Of a long thread, the first post and the latest ones are kept. */
export async function threadBefore(
  api: SlackApi,
  profileOf: (id: string) => Promise<Profile>,
  message: Message,
  after?: string,
): Promise<Quote[]> {
  if (!message.inThread) return [];
  const prefix = messageId(message.chat, "");
  const latest = message.id.slice(prefix.length);
  const oldest = after?.startsWith(prefix) ? after.slice(prefix.length) : undefined;
  const self = await api.self();

  // Every page starts with the thread's first post, whatever range was asked for.
  const earlier = new Map<string, Post>();
  for await (const each of postsIn(api, message.replyTo, { oldest, latest })) {
    const own = each.user === self.user_id;
    if (each.ts < latest && each.ts > (oldest ?? "") && !(after && own)) earlier.set(each.ts, each);
  }
  const kept = [...earlier.values()].filter((_, index) => index === 0 || index > earlier.size - maxQuotes);
  const quotes = kept.map(async (each) => ({
    author: await authorOf(each, profileOf),
    text: wordsOf(each),
    files: filesOf(each),
  }));
  return (await Promise.all(quotes)).filter((quote) => quote.text);
}

async function authorOf(each: Post, profileOf: (id: string) => Promise<Profile>): Promise<string> {
  if (each.bot_id || !each.user) return each.username ?? each.bot_profile?.name ?? "app";
  const profile = await profileOf(each.user).catch(() => undefined);
  return profile?.name ?? each.user;
}

function wordsOf(each: Post): string {
  const files = filesOf(each).map(({ name }) => `[file: ${name}]`);
  return [decode(bodyOf(each)), ...attachedTo(each).map((markup) => decode(markup)), ...files]
    .filter(Boolean)
    .join("\n");
}
