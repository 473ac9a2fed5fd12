import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Pacer } from "../../src/gateway/pacer.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const edits = { bucket: "edits", limit: 50, windowMs: 60_000 };

/** Asks for calls, and lists how long after the start each was let through. */
function caller(pacer) {
  const start = Date.now();
  return (urgency, count = 1, rate = edits) => {
    const times = [];
    for (let call = 0; call < count; call++) {
      pacer
        .turn([rate], () => urgency)
        .then(({ answered }) => {
          times.push(Date.now() - start);
          answered();
        });
    }
    return times;
  };
}

test("whatever is asked, no window holds more than the limit, and every call is made", async () => {
  const burst = fc.tuple(fc.constantFrom("final", "opening", "progress"), fc.nat(40), fc.nat(30_000));
  await fc.assert(
    fc.asyncProperty(fc.array(burst, { maxLength: 8 }), async (bursts) => {
      const ask = caller(new Pacer(true));
      const made = [];
      for (const [urgency, count, pauseMs] of bursts) {
        made.push(ask(urgency, count));
        await vi.advanceTimersByTimeAsync(pauseMs);
      }
      await vi.runAllTimersAsync();

      const times = made.flat().toSorted((a, b) => a - b);
      expect(made.map(({ length }) => length)).toEqual(bursts.map(([, count]) => count));
      expect(times.filter((at, index) => at - times[index - edits.limit] < edits.windowMs)).toEqual([]);
    }),
    { seed: 20270104, numRuns: 30 },
  );
});

test("a flood of progress leaves room for the final state of every open card", async () => {
  const pacer = new Pacer(true);
  const ask = caller(pacer);
  const releases = Array.from({ length: 30 }, () => pacer.hold([edits]));
  ask("progress", 500);
  await vi.advanceTimersByTimeAsync(50_000);

  const finals = ask("final", 30);
  for (const release of releases) release();
  await vi.advanceTimersByTimeAsync(0);
  expect(finals).toEqual(Array(30).fill(50_000));
});

test("no more cards open than can be finished, and long-running ones do not keep others out", async () => {
  const pacer = new Pacer(true);
  let open = 0;
  for (; pacer.canHold([edits]); open++) pacer.hold([edits]);
  expect(open).toBe(45);

  await vi.advanceTimersByTimeAsync(edits.windowMs);
  expect(pacer.canHold([edits])).toBe(true);
});

test("progress slows down and never stalls", async () => {
  const times = caller(new Pacer(true))("progress", 45);
  await vi.runAllTimersAsync();
  expect(Math.max(...times.slice(1).map((at, index) => at - times[index]))).toBeLessThan(3000);
});

test("Retry-After holds back its own bucket alone, even with pacing off", async () => {
  const pacer = new Pacer(false);
  const ask = caller(pacer);
  pacer.pause(edits, 7000);
  const [paused, other] = [ask("final", 100), ask("final", 1, { ...edits, bucket: "posts" })];
  await vi.runAllTimersAsync();
  expect([paused, other]).toEqual([Array(100).fill(7000), [0]]);
});
