import { dayMs } from "../../model/time.ts";
import { digit, type Phrase, refuse } from "./phrase.ts";
import { dayOf, type Wall } from "./wall-clock.ts";

const weekdays = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const months = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

const englishDay = String.raw`(sun|mon|tue|wed|thu|fri|sat)(?:days?|sdays?|nesdays?|rsdays?|urdays?|s|rs?)?`;
const englishDays = new RegExp(String.raw`\b${englishDay}(?:\s*(?:[-–~]|to|through|thru)\s*${englishDay})?\b`);
const week = "(?:周|星期|礼拜)";
// In 周一三点 the 三 is the hour.
const chineseDay = String.raw`(?:[一二三四五六日天](?!点)|[1-7](?![\d:点时]))`;
const chineseRange = new RegExp(String.raw`${week}(${chineseDay})\s*[到至~-]\s*${week}?(${chineseDay})`);
const chineseList = new RegExp(`${week}(${chineseDay}(?:[、,和]?${chineseDay})*)`);

const numberOf = (day: string) => ("日天".includes(day) ? 0 : (Number(day) || digit(day)) % 7);
const span = (from: number, to: number) =>
  Array.from({ length: ((to - from + 7) % 7) + 1 }, (_, index) => (from + index) % 7);

/** Days of the week, with Sunday as 0. */
export function takeWeekdays(phrase: Phrase): number[] {
  const days = [
    phrase.takeAll(/\b(?:week|work|working|business) ?days?\b|工作日/, () => span(1, 5)),
    phrase.takeAll(/\bweekends?\b|周末/, () => span(6, 0)),
    phrase.takeAll(englishDays, ([, from = "", to = from]) => span(weekdays.indexOf(from), weekdays.indexOf(to))),
    phrase.takeAll(chineseRange, ([, from = "", to = ""]) => span(numberOf(from), numberOf(to))),
    phrase.takeAll(chineseList, ([, list = ""]) => Array.from(list.replace(/[、,和]/g, ""), numberOf)),
  ];
  return [...new Set(days.flat(2))].toSorted();
}

/** Cron's day-of-month field, if the phrase is monthly. Times must have been taken. */
export function takeMonthDays(phrase: Phrase): string | undefined {
  if (!phrase.take(/\bmonth(?:ly)?\b|每个?月/)) return undefined;
  const last = phrase.take(/\b(?:last|end)\b|最后1天|月?[底末]/) ? ["L"] : [];
  const days = [
    ...phrase.takeAll(/\b(\d{1,2})(?:st|nd|rd|th|号|日|\b)/, ([, day]) => Number(day)),
    ...phrase.takeAll(/\bfirst\b/, () => 1),
  ];
  if (days.some((day) => day < 1 || day > 28)) refuse((why) => why.shortMonths);
  return [...days, ...last].join() || refuse((why) => why.whichDay);
}

const month = `(${months.join("|")})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?`;
const ordinal = String.raw`(\d{1,2})(?:st|nd|rd|th)?`;
const inYear = String.raw`(?:,? (\d{4}))?(?![\w:])`;
const monthThenDay = new RegExp(String.raw`\b${month} ${ordinal}${inYear}`);
const dayThenMonth = new RegExp(String.raw`(?<![\w:])${ordinal} (?:of )?${month}${inYear}`);

/** The start of the one day that is named. A date with no year is the next such. */
export function takeDate(phrase: Phrase, now: Wall): Wall | undefined {
  const today = now - (now % dayMs);
  const near = [/\bday after tomorrow\b|后天/, /\btomorrow\b|明[天日]|明(?=[早晚])/, /\btoday\b|今[天日]|今(?=[早晚])/];
  const found = near.findIndex((pattern) => phrase.take(pattern));
  if (found >= 0) return today + (2 - found) * dayMs;

  const read = (typed = "", year: string | undefined, named = "", day = "") => {
    const thisYear = new Date(now).getUTCFullYear();
    const inThat = (which: number) => dayOf(which, Number(named) || months.indexOf(named) + 1, Number(day));
    const date = year ? inThat(Number(year)) : [thisYear, thisYear + 1].map(inThat).find((it) => it && it >= today);
    return date ?? refuse((why) => why.date(typed));
  };
  const numeric =
    phrase.take(/\b([2-9]\d{3})[-/.](\d{1,2})[-/.](\d{1,2})(?!\d)t?/) ??
    phrase.take(/(?:([2-9]\d{3}) ?年 ?)?(\d{1,2}) ?月 ?(\d{1,2}) ?[日号]/);
  if (numeric) return read(numeric[0], numeric[1], numeric[2], numeric[3]);
  const american = phrase.take(monthThenDay);
  if (american) return read(american[0], american[3], american[1], american[2]);
  const british = phrase.take(dayThenMonth);
  if (british) return read(british[0], british[3], british[2], british[1]);
  const [unclear] = phrase.take(/\b\d{1,2}\/\d{1,2}(?:\/\d+)?/) ?? [];
  return unclear ? refuse((why) => why.date(unclear)) : undefined;
}

export interface TimeOfDay {
  hour: number;
  minute: number;
  second: number;
}

const partOfDay = "凌晨|早上|早晨|上午|中午|下午|傍晚|晚上|早|晚|morning|afternoon|evening|night";
const time = new RegExp(
  String.raw`(?:(${partOfDay})s? ?(?:at )?)?(?<![\d:.])(\d{1,2})` +
    String.raw`(?:[:.](\d\d)(?::(\d\d))?(?!\d)| ?([点时]钟?|o['’]?clock) ?(半|[13]刻|\d{1,2}(?!\d))?分?整?|(?= ?[ap]\.?m\b))` +
    String.raw` ?(?:([ap])\.?m\b|(?:in the|at) (${partOfDay}))?`,
);
const fractions: Record<string, number> = { 半: 30, "1刻": 15, "3刻": 45 };

export function takeTimes(phrase: Phrase): TimeOfDay[] {
  let afternoon = false;
  const times = phrase.takeAll(
    time,
    ([typed = "", before, hours, minutes, seconds = 0, spoken, past = "0", ...after]) => {
      const part = after.find(Boolean) ?? before;
      const [minute, second] = [fractions[past] ?? Number(minutes ?? past), Number(seconds)];
      if (Number(hours) > 23 || minute > 59 || second > 59) refuse((why) => why.time(typed));
      // People say 3点 for the afternoon, and 晚上8点和9点 for two times in the evening.
      const unsure =
        !part && ((spoken && /^[1-6]$/.test(hours ?? "")) || (afternoon && /^([1-9]|1[01])$/.test(hours ?? "")));
      const hour = (unsure ? undefined : hourIn(part, Number(hours))) ?? refuse((why) => why.whichHalf(typed));
      afternoon ||= part !== undefined && hour >= 12;
      return { hour, minute, second };
    },
  );
  const named = phrase.takeAll(/\b(?:12 ?)?(noon|midday|midnight)\b|中午/, ([, word]) =>
    word === "midnight" ? 0 : 12,
  );
  const bare = phrase.takeAll(/\bat (\d{1,2})\b/, ([typed = "", hour]) =>
    Number(hour) > 12 && Number(hour) < 24 ? Number(hour) : refuse((why) => why.whichHalf(typed)),
  );
  return [...times, ...[...named, ...bare].map((hour) => ({ hour, minute: 0, second: 0 }))];
}

/** On the 24-hour clock, unless it is unclear, as 晚上12点 is about its day. */
function hourIn(part: string | undefined, hour: number): number | undefined {
  if (!part) return hour;
  if (/^(a|凌晨)$/.test(part)) return hour <= 12 ? hour % 12 : undefined;
  if (/早|上午|morning/.test(part)) return hour < 12 ? hour : undefined;
  if (hour > 12) return hour;
  if (part === "中午") return hour < 3 ? hour + 12 : hour;
  return /晚|evening|night/.test(part) && hour % 12 < 5 ? undefined : (hour % 12) + 12;
}
