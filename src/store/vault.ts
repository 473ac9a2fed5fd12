import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { seal, unseal, writeKey } from "./sealing.ts";
import { shareKey } from "./shared-keys.ts";
import type { Store } from "./store.ts";
import { vault } from "./tables/index.ts";
import type { Tx } from "./tx.ts";

/** The value is there, but this key does not open it. */
export class VaultLocked extends Error {}

/** Values in the database, encrypted under a key that is kept outside it. */
export class Vault {
  private readonly keyFile: string;

  constructor(
    private readonly store: Store,
    dataDir: string,
  ) {
    this.keyFile = join(dataDir, "vault.key");
  }

  async get<Value>(name: string): Promise<Value | undefined> {
    const row = await this.store.find(vault, { name });
    if (!row) return undefined;
    const plain = this.open(row);
    if (plain) return JSON.parse(plain) as Value;
    throw new VaultLocked(`Cannot decrypt ${name}. Restore ${this.keyFile} from a backup, or set the value again.`);
  }

  /** `announce` runs in the same write, so that other nodes cannot miss the change. */
  async put(name: string, value: object, announce?: (tx: Tx) => void): Promise<void> {
    if (!existsSync(this.keyFile)) writeKey(this.keyFile);
    const sealed = seal(this.key(), name, JSON.stringify(value));
    await this.store.write(async (tx) => {
      await tx.put(vault, { name, sealed });
      announce?.(tx);
    });
  }

  async remove(name: string): Promise<void> {
    await this.store.write((tx) => tx.remove(vault, { name }));
  }

  /** Gives every node of the cluster at `url` one key: never a new one, if anything is sealed already. */
  share(password: string): Promise<void> {
    const fits = async () => {
      const rows = await this.store.all(vault, {});
      return rows.length === 0 || rows.some((row) => this.open(row));
    };
    return shareKey(this.store, password, { path: this.keyFile, fits });
  }

  private open({ name, sealed }: { name: string; sealed: string }): string | undefined {
    return existsSync(this.keyFile) ? unseal(this.key(), name, sealed) : undefined;
  }

  private key(): Buffer {
    return Buffer.from(readFileSync(this.keyFile, "utf8").trim(), "hex");
  }
}
