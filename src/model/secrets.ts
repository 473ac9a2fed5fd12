import { createHmac, hash, timingSafeEqual } from "node:crypto";

const mask = "[redacted]";

/** Anything shorter is a placeholder, such as a local model's key, and hiding it would mangle ordinary words. */
const shortest = 8;

/** The one place where known secrets leave prompts, tool results, logs, cards and audit records. */
export class Secrets {
  private readonly spellings = new Set<string>();
  private longestFirst: string[] = [];

  add(secret: string | undefined): void {
    if (!secret || secret.length < shortest || this.spellings.has(secret)) return;
    for (const spelling of [secret, encodeURIComponent(secret), ...base64Spellings(secret)])
      this.spellings.add(spelling);
    this.longestFirst = [...this.spellings].toSorted((a, b) => b.length - a.length);
  }

  readonly scrub = (text: string): string => {
    return this.longestFirst.reduce((clean, secret) => clean.replaceAll(secret, mask), text);
  };

  /** For text that is still being written: leaves off an ending that may turn out to be the start of a secret. */
  holdBack(text: string): string {
    let end = text.length;
    for (const secret of this.longestFirst) {
      const start = secret.slice(0, 4);
      let at = text.indexOf(start, text.length - secret.length);
      while (at >= 0 && !secret.startsWith(text.slice(at))) at = text.indexOf(start, at + 1);
      if (at >= 0) end = Math.min(end, at);
    }
    return text.slice(0, end);
  }

  /** Scrubs every string in plain data. */
  scrubAll<T>(data: T): T {
    if (typeof data === "string") return this.scrub(data) as T;
    if (Array.isArray(data)) return data.map((item: unknown) => this.scrubAll(item)) as T;
    if (data === null || typeof data !== "object") return data;
    return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, this.scrubAll(value)])) as T;
  }
}

/** Compares in a time that tells nothing of the secret, not even its length. `given` may be any header's value. */
export function sameSecret(given: unknown, secret: string): boolean {
  return (
    typeof given === "string" && timingSafeEqual(hash("sha256", given, "buffer"), hash("sha256", secret, "buffer"))
  );
}

/** The value of `X-Hub-Signature-256`, for the webhooks that come in and the callbacks that go out. */
export function hubSignature(secret: string, body: string | Buffer): string {
  return `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
}

/** Inside a longer base64 string, such as a Basic header, a secret has one spelling for each of three alignments. */
function base64Spellings(secret: string): string[] {
  return [0, 1, 2].map((shift) => {
    const bytes = Buffer.concat([Buffer.alloc(shift), Buffer.from(secret)]);
    return bytes.toString("base64").slice(Math.ceil((shift * 4) / 3), Math.floor((bytes.length * 4) / 3));
  });
}
