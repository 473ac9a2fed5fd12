import { dayMs, hourMs } from "../../model/time.ts";
import type { Period } from "../../store/timing-sums.ts";

export const keptMs = 8 * dayMs;

/** A window is drawn as `points` steps. A step is read in slices of at most an hour, so that no query is long. */
export const windows = {
  "1h": { points: 30, stepMs: 120_000 },
  "24h": { points: 24, stepMs: hourMs },
  "7d": { points: 28, stepMs: 6 * hourMs },
};

export type Window = keyof typeof windows;

/** The steps that cover a window, and the one that is under way. They lie on a fixed grid, so their sums can be kept. */
export function stepsOf(window: Window, now: number): Period[] {
  const { points, stepMs } = windows[window];
  const end = (Math.floor(now / stepMs) + 1) * stepMs;
  return divide({ from: end - (points + 1) * stepMs, to: end }, stepMs);
}

export function slicesOf(step: Period): Period[] {
  return divide(step, Math.min(hourMs, step.to - step.from));
}

function divide({ from, to }: Period, size: number): Period[] {
  return Array.from({ length: (to - from) / size }, (_, at) => ({
    from: from + at * size,
    to: from + (at + 1) * size,
  }));
}
