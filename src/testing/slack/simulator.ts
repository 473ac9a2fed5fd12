import type { BotMessage, ChatSimulator, SimPost, SimUser, WriteOptions } from "../chat-simulator.ts";
import { Loopback, type SimReply, type SimRequest } from "../loopback.ts";
import { chatMethods } from "./chat-methods.ts";
import { type Acked, Deliveries } from "./deliveries.ts";
import { FileHost } from "./file-host.ts";
import { HttpTransport } from "./http-transport.ts";
import { readMethods } from "./read-methods.ts";
import { Refusal } from "./refusal.ts";
import { ResponseUrls } from "./response-urls.ts";
import { SocketTransport } from "./socket-transport.ts";
import { typed } from "./typed.ts";
import { rateLimited, WebApi } from "./web-api.ts";
import { app, type Draft, messageEvent, Workspace } from "./workspace.ts";

const errors = { content: "invalid_blocks", "message-gone": "message_not_found", "chat-gone": "channel_not_found" };

/** The people's side of the simulated Slack, and the switches that a test can throw. */
export class SlackSimulator implements ChatSimulator {
  readonly platform = "slack";
  readonly botUserId = app.user;
  readonly http = new Loopback((request) => this.route(request));
  deckhandUrl?: string;
  rateLimits = false;

  private readonly workspace = new Workspace((event) => void this.sendEvent(event));
  readonly messages = this.workspace.messages;
  readonly files = this.workspace.files;
  readonly pings = this.workspace.pings;
  readonly refusals = this.workspace.refusals;
  /** If set, replies name these as the bot's scopes. They are not enforced. */
  scopes?: string[];

  private readonly fileHost = new FileHost(this.workspace, this.http);
  private readonly responseUrls = new ResponseUrls(this.workspace, this.http);
  private readonly sockets = new SocketTransport(this.http, () => this.deliveries.retryNow());
  private readonly deliveries: Deliveries;
  private readonly api = new WebApi(
    {
      ...chatMethods(this.workspace),
      ...readMethods(this.workspace),
      ...this.fileHost.methods,
      "apps.connections.open": () => ({ url: this.sockets.issueUrl() }),
    },
    this.refusals,
  );
  private readonly idsByName = new Map<string, string>([["bot", app.user]]);
  private mentionFirst = false;

  constructor(readonly mode: "socket" | "http") {
    this.deliveries = new Deliveries(mode === "socket" ? this.sockets : new HttpTransport(() => this.deckhandUrl));
    this.workspace.users.set(app.user, { id: app.user, name: "Deckhand", team: app.team, guest: false });
  }

  get config(): { botToken: string; apiUrl: string } & ({ appToken: string } | { signingSecret: string }) {
    const { botToken, appToken, signingSecret } = app;
    return {
      botToken,
      apiUrl: `${this.http.url}/api/`,
      ...(this.mode === "socket" ? { appToken } : { signingSecret }),
    };
  }

  /** A silenced socket does not count. */
  get connected(): boolean {
    return this.sockets.connected;
  }

  /** How many sockets the app holds open, silenced ones included. */
  get openSockets(): number {
    return this.sockets.open;
  }

  /** An `external` user belongs to another organisation. */
  addUser(name: string, { guest = false, external = false } = {}): SimUser {
    const id = this.workspace.nextId("U");
    this.workspace.users.set(id, { id, name, guest, team: external ? "T0OUTSIDE1" : app.team });
    this.idsByName.set(name, id);
    return { id, name, ref: `slack:${id}` };
  }

  /** With `joined: false` the bot is not in it: it hears only slash commands there, and cannot post. */
  addChat({ directWith, joined = true }: { directWith?: SimUser; joined?: boolean } = {}): string {
    const id = this.workspace.nextId(directWith ? "D" : "C");
    this.workspace.chats.set(id, { id, direct: Boolean(directWith), joined, timeline: [], threads: new Map() });
    return id;
  }

  /** `fields` go into the message as they are: its `attachments`, say, or `text` that is already encoded. */
  write(chat: string, user: SimUser, text: string, options: WriteOptions & { fields?: object } = {}): SimPost {
    const files = options.files?.map((file) => this.fileHost.share(file));
    const team = this.workspace.users.get(user.id)?.team;
    const author = { user: user.id, team, ...(team !== app.team && { user_team: team }) };
    const shared = files?.length ? { subtype: "file_share", files } : {};
    return this.publish(chat, {
      ...author,
      ...shared,
      text: this.encode(text),
      thread_ts: options.thread,
      ...options.fields,
    });
  }

  /** Another app posts, with its words only in attachments or blocks. */
  alert(chat: string, content: { attachments?: object[]; blocks?: object[] }, appName = "Monitor"): SimPost {
    const author = { subtype: "bot_message", bot_id: "B0OTHER001", username: appName };
    return this.publish(chat, { ...author, ...(content as object), text: "" });
  }

  /** A person types a slash command, such as `/project bind shop`. Resolves when it is acknowledged. */
  slash(chat: string, user: SimUser, line: string): Promise<void> {
    const [, command, text = ""] = /^(\S*)\s*(.*)$/s.exec(line) ?? [];
    const place = this.workspace.chat(chat);
    return this.deliveries.once("slash_commands", {
      command,
      text: this.encode(text, { labels: true }),
      team_id: app.team,
      api_app_id: app.id,
      channel_id: chat,
      channel_name: place.direct ? "directmessage" : chat.toLowerCase(),
      user_id: user.id,
      user_name: user.name.toLowerCase(),
      is_enterprise_install: "false",
      response_url: this.responseUrls.issue({ chat: place, user: user.id }),
      trigger_id: this.workspace.nextTs(),
    });
  }

  async click(message: BotMessage, user: SimUser, label: string): Promise<void> {
    const card = this.workspace.posted.get(message.id);
    const button = card?.buttons.find((each) => each.label === label);
    if (!card || !button) throw new Error(`No "${label}" button among [${message.buttons}] on: ${message.text}`);
    const { id, chat, thread, only } = message;
    const at = this.workspace.nextTs();
    await this.deliveries.once("interactive", {
      type: "block_actions",
      api_app_id: app.id,
      team: { id: app.team },
      user: { id: user.id, username: user.name.toLowerCase(), team_id: this.workspace.users.get(user.id)?.team },
      channel: { id: chat },
      container: { type: "message", message_ts: id, channel_id: chat, thread_ts: thread, is_ephemeral: Boolean(only) },
      message: only ? undefined : card.stored,
      actions: [{ ...button.action, action_ts: at }],
      response_url: this.responseUrls.issue({ chat: this.workspace.chat(chat), user: user.id, card }),
      trigger_id: at,
    });
  }

  /** Delivers any Events API event, in its usual wrapper, until it is acknowledged. */
  sendEvent(event: object): Promise<Acked> {
    return this.deliveries.untilAcked(this.wrap(event));
  }

  /** Sends a frame on the open sockets: a string as it is, anything else as JSON. */
  sendFrame(frame: unknown): void {
    this.sockets.sendFrame(frame);
  }

  /** The next socket gets this frame, such as a `disconnect`, and never its `hello`. */
  greetNextSocketWith(frame: object): void {
    this.sockets.greetings.push(frame);
  }

  /** Warns that the open sockets are about to close, as Slack does every few hours, and closes them ten seconds later. */
  refreshSockets(): void {
    this.sockets.refresh();
  }

  /** From now on events, retries and clicks are spread over all sockets, as Slack does, and not sent to the newest. */
  spreadOverSockets(): void {
    this.sockets.spread = true;
  }

  dropSockets(how: "close" | "silence"): void {
    this.sockets.drop(how);
  }

  /** Refuses a token until the returned function is called. */
  revoke(token: "botToken" | "appToken"): () => void {
    this.api.revoked.add(app[token]);
    return () => this.api.revoked.delete(app[token]);
  }

  callOf({ url }: SimRequest): "send" | "edit" | undefined {
    if (/^\/api\/chat\.(postMessage|postEphemeral|startStream)$|^\/respond\//.test(url.pathname)) return "send";
    return /^\/api\/chat\.(update|appendStream|stopStream)$/.test(url.pathname) ? "edit" : undefined;
  }

  refusal(kind: "rate-limit" | keyof typeof errors, retryAfterSeconds = 1): SimReply {
    return kind === "rate-limit" ? rateLimited(retryAfterSeconds) : { body: new Refusal(errors[kind]).body };
  }

  async close(): Promise<void> {
    await Promise.all([this.deliveries.close(), this.sockets.close(), this.http.close()]);
  }

  private route(request: SimRequest): SimReply | Promise<SimReply> {
    const [, area, name = ""] = request.url.pathname.split("/");
    if (area === "api") {
      const reply = this.api.call(name, request, this.rateLimits);
      return this.scopes ? { ...reply, headers: { ...reply.headers, "x-oauth-scopes": this.scopes.join() } } : reply;
    }
    if (area === "respond") return this.responseUrls.answer(name, request);
    if (area === "files") return this.fileHost.download(name, this.api.isFromBot(request));
    return area === "upload" ? this.fileHost.upload(name, request) : { status: 404 };
  }

  private encode(text: string, { labels = false } = {}): string {
    return typed(text, (name) => {
      const id = this.idsByName.get(name);
      return id && (labels ? `<@${id}|${name.toLowerCase()}>` : `<@${id}>`);
    });
  }

  private publish(chatId: string, draft: Draft): SimPost {
    const chat = this.workspace.chat(chatId);
    const stored = this.workspace.store(chat, draft);
    if (!chat.joined) return { id: stored.ts, acked: new Promise(() => {}), redeliver: async () => {} };

    const events = [messageEvent(chat, stored)];
    if (!chat.direct && stored.text.includes(`<@${app.user}>`)) {
      // A mention in a channel arrives twice, and the order changes from one to the next.
      const twin = { ...events[0], type: "app_mention", subtype: undefined, channel_type: undefined };
      this.mentionFirst = !this.mentionFirst;
      events.splice(this.mentionFirst ? 0 : 1, 0, twin);
    }
    const payloads = events.map((event) => this.wrap(event));
    const deliver = (retry: number) => payloads.map((payload) => this.deliveries.untilAcked(payload, retry));
    return {
      id: stored.ts,
      acked: Promise.race(deliver(0)),
      redeliver: async () => void (await Promise.all(deliver(1))),
    };
  }

  private wrap(event: object): object {
    return {
      type: "event_callback",
      team_id: app.team,
      api_app_id: app.id,
      event_id: this.workspace.nextId("Ev"),
      event_time: Math.floor(Date.now() / 1000),
      authorizations: [{ team_id: app.team, user_id: app.user, is_bot: true, is_enterprise_install: false }],
      event,
    };
  }
}
