import { hash, randomBytes } from "node:crypto";
import { newId, type Person, Problem, type Project, type Rank, type Role } from "../../model/index.ts";
import { LessThan, tables } from "../../store/index.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";
import { operator } from "../members/people.ts";
import { Password } from "./password.ts";
import { SignInFailures } from "./sign-in-failures.ts";

/** Whoever is calling the API, and the credential that says so. */
export interface Caller {
  person: Person;
  ref: string;
  credential: tables.Credential;
}

export interface Issued {
  token: string;
  credential: tables.Credential;
}

const lifeMs = { login: 720 * 60_000, link: 15 * 60_000 };

type Terms = Pick<tables.Credential, "kind" | "personId"> & Partial<tables.Credential>;

/** Logins, API tokens and one-time sign-in links. */
export class Credentials {
  readonly password: Password;
  readonly failures: SignInFailures;
  /** Where people reach this server, once it listens. */
  site = "";

  constructor(
    private readonly core: Core,
    private readonly basics: Basics,
    private readonly tunnel: { url?: string },
  ) {
    this.password = new Password(core);
    this.failures = new SignInFailures(core.cluster);
  }

  async firstAdmin(): Promise<Person> {
    const { people } = this.basics;
    return (await people.admins())[0] ?? people.known(operator, "Operator");
  }

  /** Resolves to nothing if the password is wrong. */
  async login(password: string): Promise<Issued | undefined> {
    if (!(await this.password.matches(password))) return undefined;
    const { id: personId } = await this.firstAdmin();
    return this.issue({ kind: "login", personId, expiresAt: Date.now() + lifeMs.login }, { byPassword: true });
  }

  /** A code that signs this person in once. `standing` is the role that their platform gives them. */
  async link({ id: personId }: Person, standing: Role = "viewer"): Promise<Issued & { url: string }> {
    const issued = await this.issue({ kind: "link", personId, standing, expiresAt: Date.now() + lifeMs.link });
    // A fragment reaches no proxy's log, and a chat's link preview cannot use it up.
    return { ...issued, url: `${this.tunnel.url ?? this.site}/#code=${issued.token}` };
  }

  /** Trades a link's code for a login. Resolves to nothing if it is unknown, used or expired. */
  async redeem(code: string): Promise<Issued | undefined> {
    const { store } = this.core;
    const link = await store.find(tables.credentials, { hash: hash("sha256", code), kind: "link" });
    if (!link || expired(link)) return undefined;
    if (!(await store.write((tx) => tx.remove(tables.credentials, { id: link.id })))) return undefined;
    const { personId, standing } = link;
    return this.issue({ kind: "login", personId, standing, expiresAt: Date.now() + lifeMs.login });
  }

  /** Asking again under the same id makes no second token, and cannot show the first. */
  async makeToken(
    caller: Caller,
    terms: { id: string; name: string; project?: Project; role: Rank; expiresAt?: number },
  ) {
    const { id, name, project, role, expiresAt = null } = terms;
    const { personId, standing } = caller.credential;
    if (await this.core.store.find(tables.credentials, { id }))
      throw new Problem((t) => t.api.replyNotKept, "PARAM_INVALID");
    return this.issue({ id, kind: "token", personId, standing, name, projectId: project?.id ?? null, role, expiresAt });
  }

  /** One person's API tokens, or everyone's. The newest come first. */
  tokens(of?: Person): Promise<tables.Credential[]> {
    const where = { kind: "token" as const, ...(of && { personId: of.id }) };
    return this.core.store.all(tables.credentials, where, { order: { createdAt: "DESC" } });
  }

  async revoke(id: string, of?: Person): Promise<void> {
    const where = { id, ...(of && { personId: of.id }) };
    if (!(await this.core.store.write((tx) => tx.remove(tables.credentials, where))))
      throw new Problem((t) => t.api.noToken(id), "NOT_FOUND");
  }

  async authenticate(token: string): Promise<Caller | undefined> {
    const credential = await this.core.store.find(tables.credentials, { hash: hash("sha256", token) });
    if (credential?.passwordStamp && credential.passwordStamp !== (await this.password.stamp(token))) return undefined;
    return this.holderOf(credential);
  }

  /** For a caller who has been authenticated: who they are now, unless the credential has ended since. */
  async holder(id: string): Promise<Caller | undefined> {
    return this.holderOf(await this.core.store.find(tables.credentials, { id }));
  }

  private async holderOf(credential?: tables.Credential): Promise<Caller | undefined> {
    if (!credential || credential.kind === "link" || expired(credential)) return undefined;
    const { people } = this.basics;
    const person = await people.get(await people.currentId(credential.personId));
    const [ref = ""] = await people.refsOf(person);
    return { person, ref, credential };
  }

  private async issue(terms: Terms, { byPassword = false } = {}): Promise<Issued> {
    const token = `dh_${randomBytes(32).toString("base64url")}`;
    const credential: tables.Credential = {
      id: newId(),
      hash: hash("sha256", token),
      name: "",
      projectId: null,
      role: "admin",
      standing: "viewer",
      passwordStamp: byPassword ? await this.password.stamp(token) : null,
      createdAt: Date.now(),
      expiresAt: null,
      ...terms,
    };
    await this.core.store.write(async (tx) => {
      await tx.remove(tables.credentials, { expiresAt: LessThan(Date.now()) });
      tx.insert(tables.credentials, credential);
    });
    return { token, credential };
  }
}

function expired({ expiresAt }: tables.Credential): boolean {
  return expiresAt !== null && expiresAt <= Date.now();
}
