import type { Secrets } from "../../model/index.ts";
import type { Part } from "./recording.ts";

/** `holdBack` knows a secret by its first four characters, so three may have gone out before it does. */
const context = 3;

/** The parts without secrets, even one that is split over many deltas. The same parts always give the same result. */
export async function* scrubbed(parts: AsyncIterable<Part>, secrets: Secrets): AsyncGenerator<Part> {
  let type: "text" | "reasoning" = "text";
  let sent = "";
  let held = "";
  for await (const part of parts) {
    if (part.type !== type) {
      if (held && part.type !== "retry") yield { type, delta: held };
      sent = held = "";
    }
    if (!("delta" in part)) {
      yield secrets.scrubAll(part);
      continue;
    }
    ({ type } = part);
    const text = secrets.scrub(sent + held + part.delta);
    let from = 0;
    while (from < sent.length && sent[from] === text[from]) from++;
    const to = Math.max(from, secrets.holdBack(text).length);
    sent = text.slice(0, to).slice(-context);
    held = text.slice(to);
    if (to > from) yield { type, delta: text.slice(from, to) };
  }
}
