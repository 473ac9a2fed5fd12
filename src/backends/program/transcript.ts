import type { Answer, InputPart, ToolStep } from "../../model/index.ts";

/** What an agent program's checkpoints hold: the id of its own session, and enough to go on without that session. */
export type Entry =
  | { type: "input"; parts: InputPart[] }
  | { type: "session"; id: string; machine?: string }
  | { type: "text"; text: string }
  | ({ type: "tool" } & ToolStep)
  | { type: "ask"; id: string; command: string; answer?: Answer }
  | { type: "question"; id: string; text: string; answer?: string | null }
  /** The turn ended well, so the agent's session holds all that came before. */
  | { type: "done" };

const longestRecap = 60_000;

// People never see these, so they are not translated.
const notes = {
  lost: "[Your earlier session is gone. This is the log of the conversation so far.]",
  cutShort: "[The last turn was cut short. This is its log, of which you may remember a part.]",
  end: "[End of the log.]",
  goOn: "[Go on with the latest request from where the log ends. Do not repeat what is done.]",
  unfinished: "interrupted; it may have taken effect in whole or in part, so check before you repeat it",
  unanswered: "not run yet; if it is still wanted, make exactly the same call again",
};

/** What to send the agent now. `resumed`: whether it has its own session back. */
export function promptFrom(entries: Entry[], input: InputPart[] | undefined, resumed: boolean): InputPart[] {
  const unknown = entries
    .slice(resumed ? entries.findLastIndex((entry) => entry.type === "done") + 1 : 0)
    .filter((entry) => entry.type !== "session");
  const last = unknown.at(-1);
  const request = input ?? (last?.type === "input" ? last.parts : undefined);
  const log = recap(request ? unknown.slice(0, -1) : unknown);
  const preface = log && [resumed ? notes.cutShort : notes.lost, log, notes.end].join("\n\n");
  return [...(preface ? [text(preface)] : []), ...(request ?? [text(notes.goOn)])];
}

export function logOf(entries: Entry[]): string {
  // A later entry with the same id replaces the earlier one, in its place.
  const latest = new Map(entries.map((entry, index) => ["id" in entry ? entry.type + entry.id : index, entry]));
  return [...latest.values()].flatMap(describe).join("\n\n");
}

function recap(entries: Entry[]): string {
  const log = logOf(entries);
  return log.length > longestRecap ? `…${log.slice(-longestRecap).toWellFormed()}` : log;
}

function describe(entry: Entry): string | [] {
  switch (entry.type) {
    case "input":
      return `User: ${entry.parts.map((part) => (part.type === "text" ? part.text : "[an image]")).join("\n")}`;
    case "text":
      return `You: ${entry.text}`;
    case "tool": {
      const status = entry.status === "running" ? notes.unfinished : entry.status;
      return `Your call of ${entry.name} (${status}): ${entry.subject}\n${entry.output ?? ""}`.trim();
    }
    case "ask":
      return `You asked for approval (${entry.answer ?? notes.unanswered}): ${entry.command}`;
    case "question":
      return `You asked: ${entry.text}\nAnswer: ${entry.answer ?? "none"}`;
    case "session":
    case "done":
      return [];
  }
}

function text(words: string): InputPart {
  return { type: "text", text: words };
}
