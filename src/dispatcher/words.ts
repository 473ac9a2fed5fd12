/** One word of a command line. A quoted one is never a flag. */
export interface Word {
  text: string;
  quoted: boolean;
}

// Chat clients and input methods swap straight quotes for these, and not always in matching pairs.
const double = `"“”„＂`;
const single = `'‘’＇`;
const quotation = `[${double}][^${double}]*[${double}]|[${single}][^${single}]*[${single}]|「[^」]*」|\`[^\`]*\``;
// A quotation opens a word or follows `=`, so the apostrophe in "don't" opens none.
const word = new RegExp(`([^\\s=＝]+[=＝])?(${quotation})(?=\\s|$)|\\S+`, "gu");

/** Splits a command line as people type it: on any kind of space, and with any kind of quotes. */
export function splitWords(line: string): Word[] {
  return Array.from(line.replace(/[\u200B\uFEFF]/g, "").matchAll(word), ([whole, key = "", quoted]) => ({
    text: quoted ? key + quoted.slice(1, -1) : whole,
    quoted: quoted !== undefined && key === "",
  }));
}
