import { hash } from "node:crypto";
import { newId, type Person, Problem } from "../../model/index.ts";
import { Raw, type Reader, tables } from "../../store/index.ts";
import { recordAudit } from "../audit/record.ts";
import type { Core } from "../core.ts";

const everyCode = { id: Raw((id) => `${id} LIKE 'claim %'`) };
const digest = (typed: string) => hash("sha256", typed.normalize("NFKC").toUpperCase());

/** By machine. A node that joins its cluster anew prints nothing, so what its process printed must still work. */
const shown = new Map<string, string>();

/** The codes that make the first admin, one for each machine. Only hashes are kept, so only an operator has one. */
export class ClaimCodes {
  constructor(private readonly core: Core) {}

  /** A code, while there is no admin. One that is made `anew` ends those of every node. */
  async offer({ anew }: { anew: boolean }): Promise<string | undefined> {
    const { store, cluster } = this.core;
    if (await this.hasAdmin(store)) return undefined;
    const { machine } = cluster.self;
    const code = (!anew && shown.get(machine)) || newId().toUpperCase();
    await store.write(async (tx) => {
      if (anew) await tx.remove(tables.passwords, everyCode);
      await tx.put(tables.passwords, { id: `claim ${machine}`, salt: "", hash: digest(code) });
    });
    shown.set(machine, code);
    return code;
  }

  async redeem(person: Person, typed: string): Promise<void> {
    const refusal = await this.core.store.write(async (tx) => {
      if (await this.hasAdmin(tx)) return new Problem((t) => t.member.alreadyClaimed);
      if (!(await tx.find(tables.passwords, { ...everyCode, hash: digest(typed) })))
        return new Problem((t) => t.member.wrongCode);
      await tx.remove(tables.passwords, everyCode);
      await tx.update(tables.people, { id: person.id }, { admin: true });
      const detail = `${person.name}: → admin`;
      recordAudit(tx, this.core.secrets, { personId: person.id, action: "role", detail, outcome: "done" });
      return undefined;
    });
    if (refusal) throw refusal;
  }

  private async hasAdmin(from: Reader): Promise<boolean> {
    return this.core.settings.admins.length > 0 || (await from.find(tables.people, { admin: true })) !== undefined;
  }
}
