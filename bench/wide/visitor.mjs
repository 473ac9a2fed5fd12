import { until } from "../../dist/testing.js";

/** Types and presses at a seat, and times each step until the interface shows what it should. */
export class Visitor {
  /** The labels of the buttons that were shown, and of those that were pressed. */
  offered = new Set();
  pressed = new Set();

  constructor(seat, record) {
    Object.assign(this, { seat, record });
  }

  /** With `remote`, it waits for a git host or a model, and so has no target. */
  type(line, shows, { where, name = line, remote } = {}) {
    return this.#time(name, () => this.seat.say(line, where), shows, remote);
  }

  /** A message that only sets the scene. */
  async ask(text, shows, where) {
    await this.seat.refresh?.();
    const start = performance.now();
    await this.seat.say(text, where);
    return this.sees(shows, start, text);
  }

  /** Presses the newest button with this label. */
  async press(label, shows, { name = label, remote } = {}) {
    const offering = async () => {
      await this.seat.refresh?.();
      const cards = this.seat.shown().filter(({ buttons }) => label in buttons);
      return cards.toSorted((a, b) => a.at - b.at).at(-1);
    };
    const card = await until(offering, `a ${label} button`);
    this.pressed.add(label);
    return this.#time(`[${name}]`, card.buttons[label], shows, remote);
  }

  async #time(name, act, shows, remote) {
    await this.seat.refresh?.();
    const before = await this.seat.usage();
    const start = performance.now();
    await act();
    const card = await this.sees(shows, start, name);
    this.record(name, { ms: card.at - start, cpuMs: (await this.seat.usage()).cpuMs - before.cpuMs, remote });
    for (const { buttons } of this.seat.shown()) for (const label of Object.keys(buttons)) this.offered.add(label);
    return card.text;
  }

  sees(pattern, since, what) {
    const fresh = () => this.seat.shown().filter(({ at }) => at > since);
    const find = () =>
      fresh().find(({ text, buttons }) => [text, ...Object.keys(buttons)].some((it) => pattern.test(it)));
    const shown = () => fresh().map(({ text }) => text.slice(-600));
    return until(
      async () => find() ?? (await this.seat.refresh?.(), find()),
      () => `${pattern} after ${what} in a ${this.seat.kind}, which shows ${JSON.stringify(shown())}`,
      60_000,
    );
  }
}
