import { hash, randomBytes } from "node:crypto";
import { fold, newId, type Person, Problem } from "../../model/index.ts";
import { MoreThan, type Store, tables, type Tx } from "../../store/index.ts";

const codeMinutes = 10;
const mostBrowsers = 10;

const digest = (secret: string) => hash("sha256", secret);

/** As people type it: in any case and width, in groups, and with the letters that look like digits. */
const codeDigest = (typed: string) => digest(fold(typed).replace(/\W/g, "").replaceAll("o", "0").replace(/[il]/g, "1"));

/** Which browser belongs to whom. */
export class Pairings {
  constructor(private readonly store: Store) {}

  /** A new code takes the place of the person's last one. */
  async offer({ id: personId }: Person): Promise<{ code: string; expiresAt: number; minutes: number }> {
    if ((await this.of(personId)).length >= mostBrowsers)
      throw new Problem((t) => t.browser.tooMany(mostBrowsers), "PARAM_INVALID");
    const code = newId()
      .toUpperCase()
      .replace(/.{4}(?!$)/g, "$&-");
    const expiresAt = Date.now() + codeMinutes * 60_000;
    await this.store.write((tx) => tx.put(tables.browserCodes, { personId, hash: codeDigest(code), expiresAt }));
    return { code, expiresAt, minutes: codeMinutes };
  }

  /** Trades a code, once, for a browser's token. */
  redeem(code: string, name: string): Promise<{ browser: tables.BrowserRow; token: string } | undefined> {
    const token = `dhb_${randomBytes(32).toString("base64url")}`;
    return this.store.write(async (tx) => {
      const offered = await tx.find(tables.browserCodes, { hash: codeDigest(code), expiresAt: MoreThan(Date.now()) });
      if (!offered || !(await tx.remove(tables.browserCodes, { hash: offered.hash }))) return undefined;
      const browser = {
        id: newId(),
        personId: offered.personId,
        name,
        hash: digest(token),
        sites: [],
        pairedAt: Date.now(),
      };
      tx.insert(tables.browsers, browser);
      return { browser, token };
    });
  }

  withToken(token: string): Promise<tables.BrowserRow | undefined> {
    return this.store.find(tables.browsers, { hash: digest(token) });
  }

  /** The newest first. */
  of(personId: string): Promise<tables.BrowserRow[]> {
    return this.store.all(tables.browsers, { personId }, { order: { pairedAt: "DESC" } });
  }

  /** Notes the machine that it is connecting to. Resolves to false if it has just been unpaired. */
  async arrive(id: string): Promise<boolean> {
    const { shared, self } = this.store.cluster;
    return (
      !shared || (await this.store.write((tx) => tx.update(tables.browsers, { id }, { machine: self.machine }))) > 0
    );
  }

  async remove(tx: Tx, personId: string, id: string): Promise<void> {
    if (!(await tx.remove(tables.browsers, { id, personId })))
      throw new Problem((t) => t.browser.unknown(id), "NOT_FOUND");
  }
}
