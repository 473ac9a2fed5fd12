import { z } from "zod";
import type { Click, Message } from "../../src/model/inbound.ts";
import type { Self } from "./api.ts";
import { decode, mentionsIn } from "./markup.ts";
import { attachedTo, bodyOf, filesOf, post, quoted } from "./post.ts";

const platform = "slack";
const optional = z.string().optional();

const messageEvent = post.extend({
  type: z.string(),
  channel: z.string(),
  channel_type: optional,
  team: optional,
  user_team: optional,
});

const slashCommand = z.object({
  command: z.string(),
  text: z.string().default(""),
  user_id: z.string(),
  user_name: optional,
  channel_id: z.string(),
  trigger_id: z.string(),
  response_url: optional,
});

const blockActions = z.object({
  user: z.object({ id: z.string(), username: optional }),
  container: z.object({ channel_id: optional, thread_ts: optional }),
  message: z.object({ thread_ts: optional }).nullish(),
  actions: z.array(z.object({ action_id: z.string(), value: optional, action_ts: z.string() })),
  response_url: optional,
});

/** Enough to drop most events unread: the bot hears every message in its channels, and each of its own edits. */
const glance = z.object({
  type: optional,
  command: z.unknown().optional(),
  event: z
    .object({ type: z.string(), subtype: optional, bot_id: z.string().nullish(), edited: z.unknown().optional() })
    .optional(),
});

const writtenByPeople = new Set([undefined, "file_share", "thread_broadcast"]);
const slackItself = new Set(["USLACK", "USLACKBOT"]);
/** Registered under their own names. Any other name is an umbrella, whose first word is the command. */
const ownNames = new Set(["/project", "/merge", "/review"]);
const commandLike = /^(?:[/／]|project\s+bind\s)/i;

/** An event, command or click as an Inbound; nothing if it is not for the bot. Throws a ZodError if it is malformed. */
export async function normalise(payload: unknown, self: () => Promise<Self>): Promise<Message | Click | undefined> {
  const { type, command, event } = glance.parse(payload);
  if (command !== undefined) return fromCommand(slashCommand.parse(payload));
  if (type === "block_actions") return fromClick(blockActions.parse(payload));
  if (event?.type !== "message" && event?.type !== "app_mention") return undefined;
  if (event.bot_id || event.edited || !writtenByPeople.has(event.subtype)) return undefined;
  return fromEvent(messageEvent.parse((payload as { event: unknown }).event), await self());
}

/** Twins and retries have different event ids, but one channel and `ts`. */
export function messageId(channel: string, ts: string): string {
  return `${channel}:${ts}`;
}

function fromEvent(event: z.infer<typeof messageEvent>, self: Self): Message | undefined {
  const { user, channel: chat, ts, thread_ts } = event;
  if (!user || user === self.user_id || slackItself.has(user)) return undefined;
  const direct = event.channel_type === "im";
  const written = bodyOf(event);
  const body = written.replace(self.mention, "").trim();
  if (!direct && event.type !== "app_mention" && written.search(self.mention) < 0) return undefined;

  const isCommand = commandLike.test(body);
  const markup = isCommand ? body : [body, ...attachedTo(event).map(quoted)].filter(Boolean).join("\n\n");
  const text = decode(markup, { bareLinks: isCommand });
  // In an Enterprise organisation another workspace may be a sister one, which only `identify` can tell.
  const external = !self.enterprise_id && (event.user_team ?? event.team ?? self.team_id) !== self.team_id;
  const thread = thread_ts ?? (direct ? undefined : ts);
  return {
    kind: "message",
    platform,
    id: messageId(chat, ts),
    chat,
    sender: { id: user, ...(external && { external }) },
    direct,
    inThread: thread_ts !== undefined && thread_ts !== ts,
    replyTo: { platform, chat, ...(thread && { thread }) },
    parts: [{ type: "text", text }, ...filesOf(event)],
    mentions: mentionsIn(body),
  };
}

function fromCommand(form: z.infer<typeof slashCommand>): Message {
  const { command, channel_id: chat } = form;
  const words = decode(form.text, { bareLinks: true }).trim();
  const text = ownNames.has(command) ? `${command} ${words}`.trim() : `/${words.replace(/^[/／]/, "") || "help"}`;
  return {
    kind: "message",
    platform,
    id: `command:${form.trigger_id}`,
    chat,
    sender: { id: form.user_id, name: form.user_name },
    direct: chat.startsWith("D"),
    inThread: false,
    replyTo: { platform, chat, hint: form.response_url },
    parts: [{ type: "text", text }],
    mentions: mentionsIn(form.text),
  };
}

function fromClick({
  user,
  container,
  message,
  actions,
  response_url,
}: z.infer<typeof blockActions>): Click | undefined {
  const [action] = actions;
  const chat = container.channel_id;
  if (!action || !chat) return undefined;
  return {
    kind: "click",
    platform,
    id: `click:${chat}:${user.id}:${action.action_ts}`,
    chat,
    sender: { id: user.id, name: user.username },
    button: action.value ?? action.action_id,
    replyTo: { platform, chat, thread: container.thread_ts ?? message?.thread_ts, hint: response_url },
  };
}
