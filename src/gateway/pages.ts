import { type Address, type Card, DeliveryError, idFrom } from "../model/index.ts";
import type { OutboxRow, SentPage } from "../store/index.ts";
import type { Courier } from "./courier.ts";
import type { Urgency } from "./pacer.ts";

/** The state that the pages should show. */
export interface Wanted {
  pages(): unknown[];
  /** Resolves when a new message is worth sending. It keeps its place in the conversation meanwhile. */
  ripe?(): Promise<void>;
  urgency: () => Urgency;
}

/** After this many edits in a row with no clear answer, a new message is tried as well. */
const doubtfulEditsAllowed = 5;

/** The messages on the platform that one outbox row has become, and the calls that bring each up to date. */
export class Pages {
  readonly sent: SentPage[];
  /** The page that was last worked on, and so the one that a refusal is about. */
  at = 0;
  private readonly to: Address;
  private doubtfulEdits = 0;

  /** `inDoubt`: a page may be on the platform that `sent` does not list, as after a crash. */
  constructor(
    private readonly courier: Courier,
    private readonly row: OutboxRow,
    private inDoubt: boolean,
    private readonly onSent: () => void,
  ) {
    this.to = row.address;
    this.sent = row.pages.map((page) => (inDoubt ? { ...page, digest: undefined } : page));
  }

  /** Sends the difference, page by page. A page that cannot be edited is replaced if there is a `signpost` to leave. */
  async show(wanted: Wanted, signpost?: () => Card): Promise<void> {
    for (let index = 0; index === 0 || index < wanted.pages().length; index++) {
      const current = this.sent[(this.at = index)];
      if (!current) await this.send(index, wanted);
      else if (this.to.only || current.digest === digestOf(wanted.pages()[index])) continue;
      else
        await this.edit(current, index, wanted).catch((error) => this.replace(error, current, index, wanted, signpost));
    }
  }

  private async send(index: number, wanted: Wanted, replaces?: SentPage): Promise<void> {
    const key = idFrom(this.row.id, index, replaces?.id ?? "");
    const repeated = this.inDoubt;
    let id = repeated ? await this.courier.find(this.to, key, this.row.createdAt) : undefined;
    // A platform that de-duplicates by key may hand back an earlier try, whose content is not known.
    const known = !repeated || (!id && this.courier.adapter.find !== undefined);
    let page: unknown;
    const make = async () => {
      page = wanted.pages()[index];
      return page === undefined ? undefined : this.watched(key, this.courier.adapter.send(this.to, page, key));
    };
    try {
      id ??= await this.courier.call("send", this.to, wanted.urgency, make, () => wanted.ripe?.());
    } catch (error) {
      this.inDoubt ||= isDoubtful(error);
      throw error;
    }
    if (!id) return;

    const sent = (this.sent[index] = { id, key, digest: known ? digestOf(page) : undefined });
    this.onSent();
    if (known) this.inDoubt = false;
    else if (!this.to.only) await this.edit(sent, index, wanted);
  }

  private edit(current: SentPage, index: number, wanted: Wanted): Promise<void> {
    return this.courier.call("edit", this.to, wanted.urgency, async () => {
      const page = wanted.pages()[index];
      if (page === undefined) return;
      current.digest = undefined;
      await this.watched(current.key, this.courier.adapter.edit(this.to, current.id, page, current.key));
      current.digest = digestOf(page);
      this.doubtfulEdits = 0;
    });
  }

  private watched<Sent extends string | void>(key: string, call: Promise<Sent>): Promise<Sent> {
    const check = (id: unknown) =>
      this.courier.ifReplaced(this.to, { id: this.row.id, page: typeof id === "string" ? { id, key } : undefined });
    call.then(check, check);
    return call;
  }

  private async replace(error: unknown, old: SentPage, index: number, wanted: Wanted, signpost?: () => Card) {
    const refused = error instanceof DeliveryError && (error.remedy === "resend" || error.remedy === "abandon");
    const hopeless = isDoubtful(error) && ++this.doubtfulEdits > doubtfulEditsAllowed;
    if (!signpost || !(refused || hopeless)) throw error;

    await this.send(index, wanted, old);
    // The old card may still say "working". Editing it has just failed, so this is tried once.
    const pages = this.courier.adapter.render(signpost());
    await this.edit(old, 0, { urgency: () => "final", pages: () => pages }).catch(() => {});
  }
}

function isDoubtful(error: unknown): boolean {
  return !(error instanceof DeliveryError) || error.remedy === "unsure";
}

/** Renderers give the same object for a page that has settled, so a long answer's early pages are hashed once. */
const digests = new WeakMap<object, string>();

function digestOf(page: unknown): string {
  const key: object = Object(page);
  const digest = digests.get(key) ?? idFrom(JSON.stringify(page));
  digests.set(key, digest);
  return digest;
}
