import { exactly, median } from "../harness/figures.mjs";
import { format } from "../harness/table.mjs";

const least = (values) => (values.length > 0 ? Math.min(...values) : undefined);
const ms = (value) => format(value, "ms");

/** The times of named steps, in groups, at a small size and at a large one. A step's time is the least of its samples. */
export class Timings {
  #samples = [];

  constructor(groups, sizes, targetMs) {
    Object.assign(this, { groups, sizes, targetMs });
  }

  get figures() {
    const rows = this.groups.flatMap((group) => [
      ...this.sizes.map((size) => [`${group} ${size}`, { label: `${group}, ${size}: median`, unit: "ms" }]),
      [group, { label: `${group}: over ${ms(this.targetMs)} with no network`, target: exactly(0) }],
    ]);
    return Object.fromEntries(rows);
  }

  recorder(group, size) {
    return (name, sample) => this.#samples.push({ group, size, name, ...sample });
  }

  /** A number for each figure, and `notes` that name the slowest steps and those over the target. */
  results() {
    const results = { notes: [] };
    for (const group of this.groups) {
      const steps = this.#steps(group);
      for (const [index, size] of this.sizes.entries())
        results[`${group} ${size}`] = median(steps.flatMap(({ times }) => times[index] ?? []));
      const over = steps.filter(({ remote, worst }) => !remote && worst > this.targetMs);
      results[group] = over.length;
      results.notes.push(
        `${group}, ${steps.length} steps (${this.sizes.join(" / ")}). Slowest: ${listed(steps.slice(0, 3))}.`,
      );
      if (over.length > 0) results.notes.push(`${group}, over the target: ${listed(over)}.`);
    }
    return results;
  }

  /** The slowest first. */
  #steps(group) {
    const samples = this.#samples.filter((sample) => sample.group === group);
    const steps = [...new Set(samples.map(({ name }) => name))].map((name) => {
      const own = samples.filter((sample) => sample.name === name);
      const at = (size) => own.filter((sample) => sample.size === size);
      const times = this.sizes.map((size) => least(at(size).map((sample) => sample.ms)));
      const cpuMs = least(at(own.at(-1).size).map((sample) => sample.cpuMs));
      return { name, times, cpuMs, remote: own[0].remote, worst: Math.max(...times.map((time) => time ?? 0)) };
    });
    return steps.toSorted((a, b) => b.worst - a.worst);
  }
}

const timesOf = (step) => step.times.map((time) => (time === undefined ? "-" : format(time))).join(" / ");

function listed(steps) {
  return steps.map((step) => `\`${step.name}\` ${timesOf(step)} ms (CPU ${ms(step.cpuMs)})`).join("; ");
}

/** Adds to a scenario's results what the program has and the scenario did not time. */
export function withUntimed(results, what, untimed) {
  const notes = untimed.length > 0 ? [`${what} left untimed: ${untimed.join(", ")}.`] : [];
  return { ...results, untimed: untimed.length, notes: [...results.notes, ...notes] };
}

export const untimedFigure = (what) => ({ untimed: { label: `${what} left untimed`, target: exactly(0) } });
