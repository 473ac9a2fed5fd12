import type { Address, Inbound, View } from "../../model/index.ts";
import { flag, integer, json, key, optional, sequence, type Sequenced, table, text, time } from "../table.ts";

export interface InboxRow {
  id: string;
  /** Cleared once it has been handled; the id stays, to know the event if it comes again. */
  event: Inbound | null;
  /** Events of one conversation are handled in order, and so by one node: the `owner`. */
  conversation: string | null;
  owner: string | null;
  attempts: number;
  receivedAt: number;
}

export const inbox = table<Sequenced<InboxRow>>("inbox", {
  seq: sequence,
  id: text,
  event: optional(json),
  conversation: optional(text),
  owner: optional(text),
  attempts: integer,
  receivedAt: time,
});

export interface OutboxRow {
  id: string;
  projectId: string | null;
  address: Address;
  view: View;
  progress: boolean;
  /** New with each post, so that finishing an old state cannot mark a newer one delivered. */
  stamp: string;
  state: "pending" | "delivered" | "failed";
  /** While it is pending, the node that delivers it. */
  owner: string | null;
  pages: SentPage[];
  /** The ids of the files that went with it. */
  filesSent: string[];
  createdAt: number;
  updatedAt: number;
}

export interface SentPage {
  /** The platform's id, and the key that it was sent under. */
  id: string;
  key: string;
  /** Of what it shows, when that is known. */
  digest?: string;
}

export const outbox = table<OutboxRow>("outbox", {
  id: key(text),
  projectId: optional(text),
  address: json,
  view: json,
  progress: flag,
  stamp: text,
  state: text,
  owner: optional(text),
  pages: json,
  filesSent: json,
  createdAt: time,
  updatedAt: time,
});

export interface JobRow {
  id: string;
  /** New each time the job is added, so that finishing an earlier run does not remove it. */
  stamp: string;
  name: string;
  payload: object;
  runAt: number;
  attempts: number;
}

export const jobs = table<JobRow>("jobs", {
  id: key(text),
  stamp: text,
  name: text,
  payload: json,
  runAt: time,
  attempts: integer,
});

export const apiCalls = table<{ platform: string; month: string; calls: number }>("api_calls", {
  platform: key(text),
  month: key(text),
  calls: integer,
});
