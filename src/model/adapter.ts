import type { Address, Attachment, Click, Inbound, Message, Quote } from "./inbound.ts";
import type { Log } from "./log.ts";
import type { Role } from "./role.ts";
import type { Secrets } from "./secrets.ts";
import type { Card } from "./view.ts";

/**
 * One platform. An adapter verifies and normalises what comes in, and makes one API call for each thing that goes out.
 * It never retries, paces or reconnects by itself: it says what went wrong, and Deckhand does the rest.
 *
 * `Page` is one rendered message, as plain JSON.
 */
export interface Adapter<Page = unknown> {
  readonly platform: string;
  /** False where an answer should arrive whole, with no progress before it. */
  readonly streams: boolean;

  /**
   * Connects, calls `connected` once events can arrive, and stays pending while they can. It settles when the
   * connection is lost, and is called again after a pause; or when `signal` aborts, having closed everything.
   */
  listen(connected: () => void, signal: AbortSignal): Promise<void>;
  /** Answers `POST /webhooks/<platform>`. */
  webhook?(request: WebhookRequest): Promise<WebhookReply>;

  /** Who sent this. Throws if the platform cannot say. */
  identify(event: Message | Click): Promise<Profile>;
  /**
   * What came before a message, oldest first: its thread and whatever it quotes. `after` is the id of the last Message
   * that the agent saw there; given that, only later messages count, and the bot's own are left out.
   */
  history?(message: Message, after?: string): Promise<Quote[]>;
  /** Puts names for the people and channels that a text mentions by id alone. Never throws. */
  withNames?(text: string): Promise<string>;
  /** Throws when the file is larger than `maxBytes`. */
  download?(file: Attachment, maxBytes: number): Promise<Buffer>;

  /** At least one page. While the body only grows, every page but the last stays as it is. */
  render(card: Card): Page[];
  /** Posts a page and returns its id. `key` is the same on every try of this page. Throws only a DeliveryError. */
  send(to: Address, page: Page, key: string): Promise<string>;
  edit(to: Address, id: string, page: Page, key: string): Promise<void>;
  /** Looks for a page that may have been sent since `since`. Leave it out where `send` is idempotent on `key`. */
  find?(to: Address, key: string, since: number): Promise<string | undefined>;
  upload?(to: Address, file: OutgoingFile, key: string): Promise<void>;
  /** The documented limits that a call counts against. A 429 pauses the first. */
  rates(call: Call, to: Address): Rate[];
}

/** What an adapter is made with. */
export interface AdapterHost {
  /** Resolves once the event is stored, or known already: acknowledge it then, and never if this throws. */
  receive(event: Inbound): Promise<void>;
  /** Counts one API call towards the platform's monthly total. */
  countCall(): void;
  /** In a cluster, hears this platform's adapters on other nodes, and returns the way to tell them something. */
  share?<News>(hear: (news: News) => void): (news: News) => Promise<void>;
  /** Runs work that shares a key one piece at a time, on all nodes. */
  exclusively?<Result>(key: string, work: () => Promise<Result>): Promise<Result>;
  log: Log;
  secrets: Secrets;
}

export interface WebhookRequest {
  headers: Record<string, string | string[] | undefined>;
  body: Buffer;
}

export interface WebhookReply {
  status: number;
  body?: object;
}

export interface Profile {
  name?: string;
  /** The role that the platform gives them in this chat, before any that a maintainer set. Strangers have none. */
  role: Role | null;
}

export interface OutgoingFile {
  name: string;
  content: Buffer;
}

export type Call = "send" | "edit" | "find" | "upload";

/** At most `limit` calls in any `windowMs`, counted over all calls that name this bucket. */
export interface Rate {
  bucket: string;
  limit: number;
  windowMs: number;
}

/**
 * What to do about a refusal.
 * - `retry`: nothing happened; try again, after `retryAfterMs` if it is given.
 * - `unsure`: it may have happened; look before sending again.
 * - `simplify`: the content was refused; send a plainer form.
 * - `resend`: this message can no longer be edited; post a new one.
 * - `abandon`: nothing will get through; tell the operator. The message says what to fix.
 */
export type Remedy = "retry" | "unsure" | "simplify" | "resend" | "abandon";

/** Never carries the SDK's own error as its cause, since those hold tokens. */
export class DeliveryError extends Error {
  constructor(
    readonly remedy: Remedy,
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}
