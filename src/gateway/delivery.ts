import {
  backOffMs,
  dayMs,
  DeliveryError,
  type DeliverySettings,
  type Log,
  messageOf,
  type Secrets,
  type View,
} from "../model/index.ts";
import { loadFile, type OutboxRow, type Store, tables, type Where } from "../store/index.ts";
import type { Wording } from "../wording/index.ts";
import type { Courier } from "./courier.ts";
import { Draft } from "./draft.ts";
import type { Urgency } from "./pacer.ts";
import { Pages, type Wanted } from "./pages.ts";

export interface DeliveryContext {
  store: Store;
  log: Log;
  secrets: Secrets;
  settings: DeliverySettings;
  t: Wording;
  stopped: AbortSignal;
}

/** A message is tried for a day, across restarts. */
export const giveUpAfterMs = dayMs;
/** An answer of more characters than this also comes as a file. */
const fileFrom = 20_000;
/** How long a new card waits for its first text, which would otherwise have to queue behind "Working…". */
const openingWaitMs = 200;

/** Keeps one message on its way to the latest wanted state, in rounds, with one call in flight at a time. */
export class Delivery implements Wanted {
  /** Resolves to whether the final state got through. */
  readonly done: Promise<boolean>;
  /** It has shown all there is to show, and waits for more. */
  resting = false;

  private readonly shown: Pages;
  private draft: Draft;
  private readonly filesSent: Set<string>;
  /** Whether there is something new since the round began, and whether it may wait for the next interval. */
  private news: "none" | "routine" | "pressing" = "pressing";
  private readonly createdAt = Date.now();
  private pressingRound = true;
  private rounds = 0;
  private failures = 0;
  private releaseRoom?: () => void;
  private wake = () => {};

  constructor(
    private readonly context: DeliveryContext,
    private readonly courier: Courier,
    row: OutboxRow,
    inDoubt: boolean,
    private readonly onDone: () => void,
  ) {
    this.shown = new Pages(courier, row, inDoubt, () => void this.save({ id: row.id }, {}));
    this.filesSent = new Set(row.filesSent);
    this.draft = this.adopt(row);
    this.done = this.run();
  }

  get row(): OutboxRow {
    return this.draft.row;
  }

  post(row: OutboxRow): void {
    this.draft = this.adopt(row);
    this.announce("pressing");
  }

  stream(view: () => View, atOnce: boolean): void {
    if (!this.draft.row.progress || this.draft.frozen || !this.courier.adapter.streams) return;
    this.draft.stream(view);
    if (atOnce || this.news === "none") this.announce(atOnce ? "pressing" : "routine");
  }

  pages(): unknown[] {
    return this.draft.pages(this.shown.sent.length);
  }

  async ripe(): Promise<void> {
    const { draft } = this;
    if (!draft.row.progress || this.shown.sent.length > 0) return;
    // In short naps, which stretch while the process is too busy to have read the model's reply.
    for (let waited = Math.max(0, Date.now() - this.createdAt); waited < openingWaitMs; waited += 20)
      await this.nap(20, () => this.news === "pressing");
    // The send carries all the news so far.
    this.pressingRound ||= this.news === "pressing";
    if (draft === this.draft) this.news = "none";
    this.draft.refresh();
  }

  readonly urgency = (): Urgency => {
    if (!this.draft.row.progress) return "final";
    return this.pressingRound || this.news === "pressing" ? "opening" : "progress";
  };

  private adopt(row: OutboxRow): Draft {
    if (!row.progress) {
      this.releaseRoom?.();
      this.releaseRoom = undefined;
    }
    return new Draft(row, this.courier.adapter, this.context);
  }

  /** A card is opened only with room for its final edit. Without that, the answer comes sooner as one new message. */
  private showsProgress({ address }: OutboxRow): boolean {
    const { adapter, pacer } = this.courier;
    if (this.releaseRoom) return true;
    const rates = adapter.rates("edit", address);
    if (this.shown.sent.length === 0) {
      if (!adapter.streams) return false;
      if (!pacer.canHold(rates)) {
        this.news = "routine";
        return false;
      }
    }
    this.releaseRoom = this.courier.hold(rates);
    return true;
  }

  private announce(news: "routine" | "pressing"): void {
    this.news = news;
    this.resting = false;
    this.wake();
    if (news === "pressing") this.courier.pacer.admit();
  }

  private async run(): Promise<boolean> {
    while (!this.context.stopped.aborted) {
      const { draft } = this;
      const began = Date.now();
      const outcome = await this.round(draft);
      if (outcome === "again" || draft !== this.draft) continue;

      if (draft.row.progress) {
        draft.frozen = outcome === "failed";
        await this.rest(began + this.interval());
        continue;
      }
      await this.save({ id: draft.row.id, stamp: draft.row.stamp }, { state: outcome });
      if (draft !== this.draft) continue;
      this.onDone();
      return outcome === "delivered";
    }
    return false;
  }

  private async round(draft: Draft): Promise<"delivered" | "again" | "failed"> {
    const { progress } = draft.row;
    this.pressingRound = this.news === "pressing";
    this.news = "none";
    if (progress && !this.showsProgress(draft.row)) return "delivered";
    try {
      draft.refresh();
      await this.shown.show(this, progress ? undefined : () => draft.aside(this.context.t.delivery.continuedBelow));
      if (!progress) await this.sendFiles(draft);
      this.rounds++;
      this.failures = 0;
      return "delivered";
    } catch (error) {
      if (this.context.stopped.aborted) return "again";
      return this.recover(
        draft,
        error instanceof DeliveryError ? error : new DeliveryError("unsure", messageOf(error)),
      );
    }
  }

  private async recover(draft: Draft, error: DeliveryError): Promise<"again" | "failed"> {
    const { address, id, updatedAt } = draft.row;
    const details = { platform: address.platform, chat: address.chat, message: id, cause: error.message };
    const passing = error.remedy === "retry" || error.remedy === "unsure";

    if (passing && Date.now() - updatedAt < giveUpAfterMs) {
      this.context.log.warn(details, "A message will be tried again");
      // The pacer holds back every call that a Retry-After covers.
      if (!error.retryAfterMs) await this.nap(backOffMs(++this.failures), () => draft !== this.draft);
      return "again";
    }
    if (error.remedy === "simplify" && draft.simplify(this.shown.at, error.message)) {
      this.context.log.warn(details, "A message was refused, and goes in a plainer form");
      return "again";
    }
    if (draft.row.progress) this.context.log.warn(details, "A message's progress cannot be shown");
    else this.context.log.error(details, "A message could not be delivered");
    return "failed";
  }

  /** An upload cannot be looked for, so one whose outcome is unknown is not sent twice. Its failure fails nothing. */
  private async sendFiles({ row, body }: Draft): Promise<void> {
    if (!this.courier.adapter.upload) return;
    const answer = { id: "answer", name: "answer.md" };
    for (const file of [...(body.length > fileFrom ? [answer] : []), ...(row.view.files ?? [])]) {
      if (this.filesSent.has(file.id)) continue;
      const content = file === answer ? Buffer.from(body) : await loadFile(this.context.store, file);
      this.filesSent.add(file.id);
      await this.save({ id: row.id }, {});
      try {
        await this.courier.upload(row.address, { name: file.name, content }, `${row.id}-${file.id}`);
      } catch (error) {
        if (error instanceof DeliveryError && error.remedy === "retry" && this.filesSent.delete(file.id)) throw error;
        this.context.log.error({ message: row.id, cause: messageOf(error) }, "A file could not be sent");
      }
    }
  }

  /** Every edit costs quota, so they thin out as an answer grows long or old. */
  private interval(): number {
    const thinning = 1 + Math.floor(Math.max(this.draft.body.length / 6000, this.rounds / 40));
    return this.context.settings.intervalMs * Math.min(10, thinning);
  }

  private async rest(until: number): Promise<void> {
    this.resting = this.news === "none";
    while (this.news === "none") await new Promise<void>((wake) => (this.wake = wake));
    await this.nap(until - Date.now(), () => this.news === "pressing");
  }

  private nap(ms: number, cutShort: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      if (ms <= 0 || cutShort()) return resolve();
      const timer = setTimeout(resolve, ms).unref();
      this.wake = () => {
        if (!cutShort()) return;
        clearTimeout(timer);
        resolve();
      };
    });
  }

  private async save(where: Where<OutboxRow>, changes: Partial<OutboxRow>): Promise<void> {
    try {
      await this.context.store.write((tx) =>
        tx.update(tables.outbox, where, { ...changes, pages: this.shown.sent, filesSent: [...this.filesSent] }),
      );
    } catch (error) {
      this.context.log.error({ message: where.id, cause: messageOf(error) }, "A delivery could not be recorded");
    }
  }
}
