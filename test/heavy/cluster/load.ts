import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { until } from "../../../src/testing/index.ts";
import { write } from "../../support/merge.ts";

const acts = ["ask", "ask", "ask", "followUp", "followUp", "duplicate"];
/** People hold back once this many of their latest messages wait, so a slow machine gets no endless backlog. */
const patience = { waiting: 6, latest: 12 };

export const isFinal = ({ text }) => /tokens in|^completed/m.test(text);
export const answersTo = ({ thread, answer }) => thread.messages.filter(({ text }) => text.includes(answer));
const isUnpaid = (debt) => !answersTo(debt).some(isFinal);
const shown = ({ thread, answer }) => `"${answer}" in ${JSON.stringify(thread.messages.map(({ text }) => text))}`;

/** Waits until each `answer` is final in its `thread`. */
export function paid(debts) {
  return until(
    () => (debts = debts.filter(isUnpaid)).length === 0,
    () => debts.map(shown).join("\n"),
    60_000,
  );
}

/** The model's part. It writes again when it is told that a write was interrupted. */
export function script({ lastUserText, lastResult, messages }) {
  const [, verb, subject] = /(ask|write|read|report) (\S+)$/.exec(lastUserText);
  if (verb === "write" && !lastResult?.startsWith("Wrote")) return write(`${subject}.txt`, `content-${subject}`);
  if (verb !== "read") return { text: `Answer to ${verb} ${subject}.\n\nThat is all there is to say.`, overMs: 800 };
  if (lastResult === undefined)
    return { calls: subject.split(",").map((name) => ({ name: "read", input: { path: `${name}.txt` } })) };
  return `Found ${messages.at(-1).results.map(({ text }) => /content-(\d+)/.exec(text)?.[1])}.`;
}

/** What a team asks of its cluster until it is `over`, and the record of that. `picks` are its random numbers. */
export class Load {
  over = false;
  asked = [];
  times = [];
  merges = [];

  /** `rooms` are chats, each with the person who talks there. Schedules and merges go to the team's `channel`. */
  constructor(team, rooms, picks) {
    Object.assign(this, { team, rooms, picks });
  }

  /** Each final answer that is due by now. */
  get owed() {
    return [...this.asked, ...this.times.filter(({ at }) => at < Date.now())];
  }

  /** Gives each of these automations one time, three seconds after the last. */
  async schedule(api, names) {
    const thread = this.team.channel;
    this.times = names.map((name, n) => ({
      name,
      thread,
      answer: `Answer to report ${name}.`,
      at: new Date(Date.now() + 10_000 + n * 3000),
    }));
    const items = this.times.map(({ name, at }) => ({
      name,
      when: `${at.getUTCSeconds()} ${at.getUTCMinutes()} ${at.getUTCHours()} * * *`,
    }));
    const { body } = await api.post("/api/batch", { action: "schedule", timezone: "UTC", items });
    expect(body.items.filter(({ ok }) => !ok)).toEqual([]);
  }

  async talk() {
    for (let number = 0; !this.over; await sleep(400)) {
      if (this.asked.slice(-patience.latest).filter(isUnpaid).length >= patience.waiting) continue;
      const pick = this.picks[number++ % this.picks.length];
      const earlier = this.asked.at(-1 - ((pick >> 8) % 6));
      const act = earlier ? acts[pick % acts.length] : "ask";
      const question = `${(pick >> 16) % 6 ? "ask" : "write"} ${number}`;
      if (act === "duplicate") earlier.post.redeliver().catch(() => {});
      else this.#say(act === "ask" ? this.rooms[(pick >> 12) % 2] : earlier, question, `Answer to ${question}.`);
    }
  }

  /** Asks each thread for all the files that its turns wrote, and says how many threads that was. */
  readBack() {
    const written = this.asked.filter(({ question }) => question.startsWith("write"));
    const threads = new Map(written.map((it) => [it.thread, it]));
    for (const [thread, last] of threads) {
      const names = written.filter((it) => it.thread === thread).map(({ question }) => question.split(" ")[1]);
      this.#say(last, `read ${names}`, `Found ${names}.`);
    }
    return threads.size;
  }

  async merge() {
    const { shop, channel, alice, dev, lead } = this.team;
    while (!this.over) {
      const mr = await shop.openMr({ author: alice, files: { [`mr-${this.merges.length}.txt`]: "one\n" } });
      const thread = channel.threadOf(channel.write(dev, `@bot /merge !${mr.iid}`));
      const card = await until(() => thread.messages[0], `a card for !${mr.iid}`, 60_000);
      this.merges.push({ mr, card });
      // No platform retries a click, so the person does.
      const click = () => channel.platform.click(card, lead, "Approve").catch(() => {});
      for (let tries = 0; tries < 15 && card.buttons.includes("Approve"); tries++, await sleep(4000)) void click();
    }
  }

  #say({ room, user, thread }, question, answer) {
    const post = (thread ?? room).write(user, `@bot ${question}`);
    this.asked.push({ room, user, thread: thread ?? room.threadOf(post), post, question, answer });
  }
}
