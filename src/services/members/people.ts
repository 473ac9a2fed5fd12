import { idFrom, type Person, splitRef } from "../../model/index.ts";
import { type Reader, tables } from "../../store/index.ts";
import type { Core } from "../core.ts";
import { ClaimCodes } from "./claim-codes.ts";

/** Who the password signs in as while there is no other admin. */
export const operator = "web:operator";

/** People, their identities on each platform, and which of them are admins. */
export class People {
  private readonly claimCodes: ClaimCodes;

  constructor(private readonly core: Core) {
    this.claimCodes = new ClaimCodes(core);
  }

  /** The person behind a platform's user id, made on first sight. */
  async known(ref: string, name?: string): Promise<Person> {
    const { store } = this.core;
    const stored = await this.find(ref);
    if (stored && (!name || name === stored.name)) return stored;

    return store.write(async (tx) => {
      const current = await this.find(ref, tx);
      const person = { id: idFrom(ref), admin: false, ...current, name: name ?? current?.name ?? splitRef(ref).id };
      await tx.put(tables.people, person);
      if (!current) tx.insert(tables.identities, { ref, personId: person.id });
      return person;
    });
  }

  async find(ref: string, from: Reader = this.core.store): Promise<Person | undefined> {
    const identity = await from.find(tables.identities, { ref });
    return identity && from.get(tables.people, { id: identity.personId });
  }

  get(id: string): Promise<Person> {
    return this.core.store.get(tables.people, { id });
  }

  async refsOf(person: Person): Promise<string[]> {
    return (await this.core.store.all(tables.identities, { personId: person.id })).map((identity) => identity.ref);
  }

  /** Their user name on GitLab. */
  async hostName(person: Person): Promise<string | undefined> {
    return (await this.refsOf(person)).map(splitRef).find(({ platform }) => platform === "gitlab")?.id;
  }

  /** Who someone is now. A chat account's first person is left behind when the account is linked. */
  async currentId(id: string): Promise<string> {
    const { store } = this.core;
    if (await store.find(tables.identities, { personId: id })) return id;
    return (await store.all(tables.identities, {})).find(({ ref }) => idFrom(ref) === id)?.personId ?? id;
  }

  async isAdmin(person: Person): Promise<boolean> {
    return (
      person.admin ||
      (await this.refsOf(person)).some((ref) => ref === operator || this.core.settings.admins.includes(ref))
    );
  }

  async admins(): Promise<Person[]> {
    const configured = await Promise.all(this.core.settings.admins.map((ref) => this.known(ref)));
    const claimed = await this.core.store.all(tables.people, { admin: true });
    return [...configured, ...(await Promise.all(claimed.map(async ({ id }) => this.get(await this.currentId(id)))))];
  }

  /** While there is no admin, a code that makes one. Any but the one that a start prints ends all before it. */
  offerClaim({ atStart = false } = {}): Promise<string | undefined> {
    return this.claimCodes.offer({ anew: !atStart });
  }

  claim(person: Person, typed: string): Promise<void> {
    return this.claimCodes.redeem(person, typed);
  }
}
