import type { Announcement } from "./cluster.ts";

/** PostgreSQL takes less than 8,000 bytes in a notification. */
const frameLength = 7800;

/**
 * News as notifications, in characters that need no quoting in SQL. Each says how many more follow, which also keeps
 * PostgreSQL from dropping one as a twin of another.
 */
export function toFrames(sender: string, news: Announcement[]): string[] {
  const text = Buffer.from(JSON.stringify(news)).toString("base64");
  const count = Math.ceil(text.length / frameLength);
  return Array.from(
    { length: count },
    (_, at) => `${sender} ${count - at - 1} ${text.slice(at * frameLength, (at + 1) * frameLength)}`,
  );
}

/** Puts others' frames together. One transaction's notifications arrive in order, with none between them. */
export function frameReader(self: string): (frame: string) => Announcement[] {
  const pieces: string[] = [];
  return (frame) => {
    const [sender, toCome, piece = ""] = frame.split(" ");
    if (sender === self) return [];
    pieces.push(piece);
    return toCome === "0" ? JSON.parse(Buffer.from(pieces.splice(0).join(""), "base64").toString()) : [];
  };
}
