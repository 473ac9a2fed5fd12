import { hash, randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { sameSecret } from "../../model/secrets.ts";
import { tables } from "../../store/index.ts";
import type { Core } from "../core.ts";

const stretch = promisify<string, string, number, Buffer>(scrypt);
const only = { id: "admin" };

/** The password that signs in as the first admin: `server.password`, or else one that the first start makes. */
export class Password {
  constructor(private readonly core: Core) {}

  /** Makes one if there is none. Returns the file that holds it, until the operator deletes that. */
  async ensure(): Promise<string | undefined> {
    const { settings, store, cluster } = this.core;
    if (settings.server.password) return undefined;
    const file = join(settings.dataDir, "initial-password");
    await cluster.exclusively("password", async () => {
      await cluster.catchUp();
      if (await store.find(tables.passwords, only)) return;
      const password = randomBytes(18).toString("base64url");
      const salt = randomBytes(16).toString("hex");
      // The file first: a hash whose password nobody can read would lock the operator out.
      await writeFile(file, `${password}\n`, { mode: 0o600, flush: true });
      const row = { ...only, salt, hash: (await stretch(password, salt, 32)).toString("hex") };
      await store.write((tx) => tx.put(tables.passwords, row));
    });
    return existsSync(file) ? file : undefined;
  }

  async matches(typed: string): Promise<boolean> {
    const { password } = this.core.settings.server;
    if (password) return sameSecret(typed, password);
    const stored = await this.core.store.find(tables.passwords, only);
    return !!stored && timingSafeEqual(await stretch(typed.trim(), stored.salt, 32), Buffer.from(stored.hash, "hex"));
  }

  /** Changes with the password. The token is not stored, so a stamp gives no way to guess at the password. */
  async stamp(token: string): Promise<string> {
    const { settings, store } = this.core;
    return hash("sha256", token + (settings.server.password ?? (await store.find(tables.passwords, only))?.hash));
  }
}
