import { json, key, optional, table, text, time } from "../table.ts";

/** A paired browser. Only the hash of its token is kept. */
export interface BrowserRow {
  id: string;
  personId: string;
  name: string;
  hash: string;
  /** The origins that its owner has approved. */
  sites: string[];
  pairedAt: number;
  /** Where it last connected. */
  machine?: string | null;
}

export const browsers = table<BrowserRow>(
  "browsers",
  { id: key(text), personId: text, name: json, hash: text, sites: json, pairedAt: time, machine: optional(text) },
  { cached: true },
);

/** A person has one pairing code at a time. */
export const browserCodes = table<{ personId: string; hash: string; expiresAt: number }>("browser_codes", {
  personId: key(text),
  hash: text,
  expiresAt: time,
});

/** Who may fetch a stored screenshot. */
export const browserScreenshots = table<{ fileId: string; personId: string }>("browser_screenshots", {
  fileId: key(text),
  personId: key(text),
});
