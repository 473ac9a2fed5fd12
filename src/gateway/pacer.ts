import type { Rate } from "../model/index.ts";

/** From most to least pressing: an approval or final answer, a card's first sign of life, routine progress. */
export const urgencies = ["final", "opening", "progress"] as const;
export type Urgency = (typeof urgencies)[number];

interface Waiter {
  rates: Rate[];
  urgency(): Urgency;
  go(counted: Counted): void;
}

/** A call that has its place in the rate limits, and the two ways in which it ends. */
export interface Counted {
  answered(): void;
  /** It was never made. */
  withdrawn(): void;
}

interface Bucket {
  /** The latest time at which each call in the window can have reached the platform, oldest first. */
  calls: number[];
  windowMs: number;
  pausedUntil: number;
  /** Cards opened in this window, each of which will need one call for its final state. Older ones seldom end together. */
  held: Set<{ at: number }>;
}

/** In a window this short, going first in the queue is enough and no room need be held back. */
const shortWindowMs = 5000;
/** Calls bunch up on the way, so each counts from its answer; one that has none by now is taken to have arrived. */
const longestWayMs = 2000;

/** Shares the platforms' rate limits between all messages. */
export class Pacer {
  private readonly buckets = new Map<string, Bucket>();
  private waiters: Waiter[] = [];
  private timer?: NodeJS.Timeout;
  private sweptAt = Date.now();

  /** With `pacing` off, only a platform's own "slow down" holds calls back. */
  constructor(private readonly pacing: boolean) {}

  /** Resolves when a call may be made. `urgency` is asked again each time the queue is looked at. */
  turn(rates: Rate[], urgency: () => Urgency): Promise<Counted> {
    return new Promise((go) => {
      this.waiters.push({ rates, urgency, go });
      this.admit();
    });
  }

  /** Whether one more card can be opened and still be sure of its final edit. */
  canHold(rates: Rate[]): boolean {
    const now = Date.now();
    return rates.every(
      (rate) => rate.windowMs <= shortWindowMs || this.spare(rate, now) > this.bucket(rate).calls.length,
    );
  }

  /** Keeps room for one call until the returned function is called. */
  hold(rates: Rate[]): () => void {
    const hold = { at: Date.now() };
    const buckets = this.pacing ? rates.map((rate) => this.bucket(rate)) : [];
    for (const { held } of buckets) held.add(hold);
    return () => {
      for (const { held } of buckets) held.delete(hold);
      this.admit();
    };
  }

  pause(rate: Rate, ms: number): void {
    const bucket = this.bucket(rate);
    bucket.pausedUntil = Math.max(bucket.pausedUntil, Date.now() + ms);
  }

  /** Lets through whoever has room, the most pressing first. Call it when a waiter has become more pressing. */
  admit(): void {
    clearTimeout(this.timer);
    const now = Date.now();
    let next = Infinity;
    const queue = this.waiters.map((waiter) => ({ waiter, urgency: waiter.urgency() }));
    queue.sort((a, b) => urgencies.indexOf(a.urgency) - urgencies.indexOf(b.urgency));

    this.waiters = [];
    for (const { waiter, urgency } of queue) {
      const at = Math.max(now, ...waiter.rates.map((rate) => this.roomAt(rate, urgency, now)));
      if (at > now) {
        next = Math.min(next, at);
        this.waiters.push(waiter);
      } else {
        waiter.go(this.count(waiter.rates, now));
      }
    }
    if (next < Infinity) this.timer = setTimeout(() => this.admit(), next - now).unref();
    this.sweep(now);
  }

  /** Counts a call, whether or not there was room for it. */
  count(rates: Rate[], now = Date.now()): Counted {
    const latest = now + longestWayMs;
    const buckets = this.pacing ? rates.map((rate) => this.bucket(rate)) : [];
    for (const { calls } of buckets) calls.push(latest);
    const end = (made: boolean) => {
      const answered = Date.now();
      if (answered >= latest || buckets.length === 0) return;
      for (const { calls } of buckets) {
        calls.splice(calls.lastIndexOf(latest), 1);
        if (made) calls.splice(calls.findLastIndex((at) => at <= answered) + 1, 0, answered);
      }
      this.admit();
    };
    return { answered: () => end(true), withdrawn: () => end(false) };
  }

  /** Whether more calls are counted than a limit allows, as when two nodes have taken the same room. */
  isOverdrawn(rates: Rate[]): boolean {
    const now = Date.now();
    return rates.some((rate) => (this.bucket(rate).calls.at(-rate.limit - 1) ?? 0) > now - rate.windowMs);
  }

  private roomAt(rate: Rate, urgency: Urgency, now: number): number {
    const { calls, pausedUntil } = this.bucket(rate);
    const { limit, windowMs } = rate;
    const spare = this.spare(rate, now);
    const sparing = urgency !== "final" && windowMs > shortWindowMs;
    const allowed = sparing ? Math.max(1, spare) : limit;
    const [oldest = now, newest = now] = [calls[0], calls.at(-1)];
    if (calls.length >= allowed) return Math.max(pausedUntil, (calls.at(-allowed) ?? now) + windowMs);
    if (!sparing || urgency === "opening" || calls.length < allowed / 3) return pausedUntil;

    // Spread what is left over the rest of the window, so that progress slows down and never stalls.
    const gap = (oldest + windowMs - newest) / (allowed - calls.length + 1);
    return Math.max(pausedUntil, newest + gap);
  }

  /** How many calls in a window may go to anything but final states. It first forgets what has left the window. */
  private spare(rate: Rate, now: number): number {
    const { calls, held } = this.bucket(rate);
    const since = now - rate.windowMs;
    while ((calls[0] ?? now) <= since) calls.shift();
    for (const hold of held) {
      if (hold.at > since) break;
      held.delete(hold);
    }
    return Math.floor(rate.limit * 0.9) - held.size;
  }

  private bucket({ bucket: name, windowMs }: Rate): Bucket {
    const bucket = this.buckets.get(name) ?? { calls: [], windowMs, pausedUntil: 0, held: new Set() };
    this.buckets.set(name, bucket);
    return bucket;
  }

  /** There are buckets for single chats and messages, so the idle ones must go. */
  private sweep(now: number): void {
    if (now - this.sweptAt < 60_000) return;
    this.sweptAt = now;
    for (const [name, { calls, windowMs, pausedUntil, held }] of this.buckets) {
      if (held.size === 0 && Math.max(pausedUntil, (calls.at(-1) ?? 0) + windowMs) < now) this.buckets.delete(name);
    }
  }
}
