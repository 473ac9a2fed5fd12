import { hash } from "node:crypto";

/** A hidden last line by which a note can be found again, since no write to GitLab takes an idempotency key. */
export function marker(key: string): string {
  return `<!-- deckhand:${hash("sha256", key).slice(0, 24)} -->`;
}

export function withMarker(page: string, key: string): string {
  return `${page}\n\n${marker(key)}`;
}

export function withoutMarker(body: string): string {
  return body.replace(/<!-- deckhand:\w+ -->$/, "").trimEnd();
}

/** A draft's marker holds its tag as it is, so that the discussion it becomes can be told from the others. */
export function withTag(page: string, tag: string): string {
  return `${page}\n\n<!-- deckhand:${tag} -->`;
}

export function tagIn(body: string): string | undefined {
  return /<!-- deckhand:([a-z\d]+_\d+) -->$/.exec(body.trimEnd())?.[1];
}
