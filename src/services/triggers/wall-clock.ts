import { LRUCache } from "lru-cache";
import { dayMs, Problem } from "../../model/index.ts";

/** What a zone's clocks show, as the instant at which clocks in UTC show the same. Every day of it has 24 hours. */
export type Wall = number;

const formats = new LRUCache<string, Intl.DateTimeFormat>({
  max: 1000,
  memoMethod: (timeZone) => new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" }),
});

/** The zone in its usual spelling. */
export function checkZone(typed: string): string {
  try {
    const { timeZone } = formats.memo(typed).resolvedOptions();
    // Intl also reads abbreviations, and takes CST for Chicago.
    if (typed.includes("/") || timeZone === "UTC") return timeZone;
  } catch {}
  throw new Problem((t) => t.schedule.refused.zone(typed), "PARAM_INVALID");
}

function offsetAt(instant: number, zone: string): number {
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(formats.memo(zone).format(instant)) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

export function wallAt(instant: number, zone: string): Wall {
  return instant + offsetAt(instant, zone);
}

/** When the clocks first reach a time: its first occurrence if they repeat it, and the jump if they skip it. */
export function instantAt(wall: Wall, zone: string): number {
  const [byOld, byNew] = [wall - offsetAt(wall - dayMs, zone), wall - offsetAt(wall + dayMs, zone)];
  if (byOld === byNew || wallAt(byOld, zone) === wall) return byOld;
  if (wallAt(byNew, zone) === wall) return byNew;
  return firstWhere(byNew, byOld, (instant) => wallAt(instant, zone) >= wall);
}

/** The start of a day, if the calendar has it. */
export function dayOf(year: number, month: number, day: number): Wall | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : undefined;
}

/** Such as `2027-03-14 09:00`, with the seconds if there are any. */
export function stamp(instant: number, zone: string): string {
  return new Date(wallAt(instant, zone)).toISOString().slice(0, 19).replace("T", " ").replace(/:00$/, "");
}

/** The first instant after `low` at which something holds that stays true until `high`. */
export function firstWhere(low: number, high: number, holds: (instant: number) => boolean): number {
  if (high - low <= 1) return high;
  const middle = Math.floor((low + high) / 2);
  return holds(middle) ? firstWhere(low, middle, holds) : firstWhere(middle, high, holds);
}
