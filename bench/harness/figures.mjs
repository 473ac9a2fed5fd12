import { format } from "./table.mjs";

/** By nearest rank, so the result is always one of the samples. */
export function percentile(samples, rank) {
  return samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * rank) / 100) - 1];
}

export const median = (samples) => percentile(samples, 50);

export const atMost =
  (limit) =>
  ({ unit }) => ({ text: `at most ${format(limit, unit)}`, holds: (value) => value <= limit });

export const exactly =
  (wanted) =>
  ({ unit }) => ({ text: format(wanted, unit), holds: (value) => value === wanted });

/** It is not judged in a run that leaves that bot out. */
const times =
  (name, figureOf) =>
  (factor) =>
  ({ unit, ...context }) => {
    const text = `at most ${factor} x ${name}`;
    const limit = factor * figureOf(context);
    if (Number.isNaN(limit)) return { text };
    return { text: `${text} (${format(limit, unit)})`, holds: (value) => Number.isFinite(value) && value <= limit };
  };

export const timesFloor = times("the floor", ({ floor }) => floor);

const timesChatSdk = times("Chat SDK", ({ chatSdk }) => chatSdk);

/** Chat SDK runs only on Slack. */
export const halfOfChatSdk = (context) => (context.platform === "slack" ? timesChatSdk(0.5)(context) : undefined);
