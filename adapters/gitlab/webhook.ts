import {
  type AdapterHost,
  type Message,
  messageOf,
  sameSecret,
  type WebhookReply,
  type WebhookRequest,
} from "../../src/model/index.ts";
import type { Account } from "./account.ts";
import type { Client } from "./client.ts";
import { GitLabError, hasStatus } from "./error.ts";
import { normalise, noteIdOf } from "./normalise.ts";
import { type Hook, parseHook } from "./hook.ts";

const mostHeld = 1000;

/** Verifies GitLab's webhooks and stores what they mean. */
export class WebhookReceiver {
  /** Hooks that came while GitLab could not say who the bot is. It will not send them again. */
  private readonly held: Hook[] = [];

  constructor(
    private readonly client: Client,
    private readonly account: Account,
    private readonly host: AdapterHost,
    private readonly secret: string | undefined,
  ) {}

  async answer({ headers, body }: WebhookRequest): Promise<WebhookReply> {
    if (!this.secret || !sameSecret(headers["x-gitlab-token"], this.secret)) {
      return { status: 401, body: { message: "The secret token must equal gitlab.webhookSecret." } };
    }
    const hook = parseHook(body);
    if (hook === "malformed") return { status: 400, body: { message: "The body is not a GitLab event in JSON." } };
    if (hook === "unused") return { status: 200 };

    try {
      await this.store(hook);
      return { status: 200 };
    } catch (error) {
      if (!(error instanceof GitLabError)) throw error;
      const held = this.held.length < mostHeld;
      if (held) this.held.push(hook);
      this.host.log.warn({ cause: error.message, held }, "A GitLab event came before the bot's account was known");
      return { status: 503, body: { message: error.message } };
    }
  }

  /** Call it once the account is known. */
  async storeHeld(): Promise<void> {
    for (let hook = this.held[0]; hook; hook = this.held[0]) {
      await this.store(hook);
      this.held.shift();
    }
  }

  private async store(hook: Hook): Promise<void> {
    const event = await normalise(hook, this.account);
    if (!event) return;
    await this.host.receive(event);
    if (event.kind === "message") void this.showSeen(event);
  }

  /** Notes do not stream, so this is the only sign of life until the answer comes. */
  private async showSeen({ id, chat, replyTo: { mr = 0 } }: Message): Promise<void> {
    try {
      await this.client.api.MergeRequestNoteAwardEmojis.award(chat, mr, noteIdOf(id), "eyes");
    } catch (error) {
      // A repeat is a 404.
      if (!hasStatus(error, 404)) this.host.log.debug({ cause: messageOf(error) }, "Could not react to a GitLab note");
    }
  }
}
