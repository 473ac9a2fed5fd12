/** Shortens text to at most `length` UTF-16 units, ending it with an ellipsis and never inside a surrogate pair. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, "") + "…";
}

/** The form of a commit id that people read. */
export function shortSha(sha: string): string {
  return sha.slice(0, 8);
}

/** For words that are keywords: full-width and capital letters mean the same as plain ones. */
export function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}
