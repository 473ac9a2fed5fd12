import { dayMs } from "../../model/time.ts";
import { checkCron } from "./cron.ts";
import { takeDate, takeMonthDays, takeTimes, takeWeekdays, type TimeOfDay } from "./phrase-parts.ts";
import { Phrase, refuse } from "./phrase.ts";
import type { Schedule } from "./schedule.ts";
import { checkZone, instantAt, wallAt } from "./wall-clock.ts";

export interface ScheduleWords {
  /** Cron, or words in English or Chinese. It may hold the zone and the end date too. */
  when: string;
  timezone?: string;
  until?: string;
}

const longest = 200;
const zoneName =
  /\(?\b(?:in )?((?:africa|america|antarctica|asia|atlantic|australia|europe|indian|pacific|etc|us)\/[\w/+-]+|utc(?![\w+-]))\)?|(北京时间)/i;
const exactInstant = /^\d{4}-\d\d-\d\dt[\d:.]+(z|[+-]\d\d:\d\d)$/;

const units = [
  { names: "seconds?|secs?|秒钟?", ms: 1000, inNext: 60, cron: (step: string) => `${step} * * * *` },
  { names: "minutes?|mins?|分钟?", ms: 60_000, inNext: 60, cron: (step: string) => `${step} * * *` },
  { names: "hours?|hrs?|个?小时", ms: 3_600_000, inNext: 24, cron: (step: string) => `0 ${step} * *` },
];

const synonyms: [RegExp, string][] = [
  [/half (an )?hour|半个?小时/, "30分钟"],
  [/\bhourly|every 60 ?min(ute)?s?|每隔?60 ?分钟/, "every hour"],
  [/\beveryday/, "every day"],
  [/\bnightly/, "every night"],
  [/\btonight/, "today night"],
];

/** Reads a schedule as people write one, or throws a Problem that says what is unclear. */
export function readSchedule(words: ScheduleWords, defaultZone: string, now: number): Schedule {
  if (words.when.length > longest) refuse((why) => why.tooLong(longest));
  const [, named, beijing] = zoneName.exec(words.when.normalize("NFKC")) ?? [];
  const zone = (beijing ? "Asia/Shanghai" : named) ?? words.timezone;
  const timezone = zone ? checkZone(zone) : defaultZone;
  const [when = "", ...ends] = plain(words.when.normalize("NFKC").replace(zoneName, " ")).split(
    /,? ?(?:\buntil\b|直到|截止到?|截至)/,
  );
  const end = ends.length > 0 ? ends.join(" ") : words.until;
  return {
    ...readWhen(when, timezone, now),
    timezone,
    ...(end !== undefined && { until: readEnd(end, timezone, now) }),
  };
}

/** A date with no time lasts to the end of that day. */
export function readEnd(typed: string, zone: string, now: number): number {
  const text = plain(typed);
  if (exactInstant.test(text)) return readInstant(text);
  const phrase = new Phrase(text);
  phrase.readNumerals();
  const day = takeDate(phrase, wallAt(now, zone)) ?? refuse((why) => why.date(typed));
  const [time] = takeTimes(phrase);
  phrase.end();
  return time ? instantAt(day + sinceMidnight(time), zone) : instantAt(day + dayMs, zone) - 1;
}

function readWhen(text: string, zone: string, now: number): { cron: string } | { at: number } {
  if (/^@|[*?]|^[\d,/-]+( [\d,/-]+){2} \S+ \S+$/.test(text) && !/[:\p{Script=Han}]/u.test(text))
    return { cron: checkCron(text) };
  if (exactInstant.test(text)) return { at: readInstant(text) };
  if (
    /\b(other|bi-?weekly|bi-?monthly|fortnight)|every \w+ (days|weeks|months)|隔[天日周月]|每隔?[\d二两三四五六七八九十]+个?[天周月]/.test(
      text,
    )
  )
    refuse((why) => why.uneven);

  const phrase = new Phrase(synonyms.reduce((said, [word, meaning]) => said.replace(word, meaning), text));
  const weekdays = takeWeekdays(phrase);
  phrase.readNumerals();
  const onDays = weekdays.join().replace("1,2,3,4,5", "1-5") || "*";

  for (const { names, ms, inNext, cron } of units) {
    const [, every, count = "1"] =
      phrase.take(new RegExp(String.raw`(\bevery|每隔?) ?(\d{1,4})? ?(?:${names})(?![a-z])`)) ?? [];
    if (every) {
      phrase.end();
      if (inNext % Number(count) !== 0) refuse((why) => why.uneven);
      return { cron: `${cron(count === "1" ? "*" : `*/${count}`)} ${onDays}` };
    }
    const delay =
      weekdays.length === 0 &&
      phrase.take(new RegExp(String.raw`\bin (\d{1,5}|an?) ?(?:${names})(?![a-z])|(\d{1,5}) ?(?:${names})[以之]?后`));
    if (delay) {
      phrase.end();
      return { at: Math.ceil(now / 1000) * 1000 + Number((delay[1] ?? delay[2])?.replace(/an?/, "1")) * ms };
    }
  }

  const date = takeDate(phrase, wallAt(now, zone));
  const times = takeTimes(phrase);
  const monthDays = takeMonthDays(phrase);
  phrase.end();
  const [time] = times;
  if (!time) refuse((why) => why.whichTime);
  const repeats = /\b(every|each|daily|nightly|weekly|monthly|\w+days|weekends)|每|天天|工作日/.test(text);

  if (date !== undefined) {
    if (repeats || monthDays || weekdays.length > 0 || times.length > 1) refuse((why) => why.onceOrRepeated);
    return { at: instantAt(date + sinceMidnight(time), zone) };
  }
  if (!repeats && !monthDays && weekdays.length < 2) refuse((why) => why.onceOrRepeated);
  if (monthDays && weekdays.length > 0) refuse((why) => why.bothDays);
  if (weekdays.length === 0 && /\bweek(ly)?\b|每个?周/.test(text)) refuse((why) => why.whichDay);
  if (times.some(({ minute, second }) => minute !== time.minute || second !== time.second))
    refuse((why) => why.sameMinute);
  const hours = times.map(({ hour }) => hour).toSorted((a, b) => a - b);
  return { cron: [time.second || [], time.minute, hours.join(), monthDays ?? "*", "*", onDays].flat().join(" ") };
}

function readInstant(text: string): number {
  return Date.parse(text.toUpperCase()) || refuse((why) => why.date(text));
}

function sinceMidnight({ hour, minute, second }: TimeOfDay): number {
  return ((hour * 60 + minute) * 60 + second) * 1000;
}

function plain(typed: string): string {
  return typed
    .normalize("NFKC")
    .toLowerCase()
    .replace(/["“”「」`\s]+/g, " ")
    .trim();
}
