import { randomBytes, scrypt } from "node:crypto";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { Problem } from "../model/problem.ts";
import type { Settings } from "../model/settings.ts";
import { seal, unseal, writeKey } from "./sealing.ts";
import type { Store } from "./store.ts";
import { sharedKeys } from "./tables/index.ts";

const stretch = promisify<string, string, number, Buffer>(scrypt);

/** A file in the data folder that must be the same on every node. */
export interface KeyFile {
  path: string;
  /** Whether the file as it is, or a new one if there is none, suits what the database holds. */
  fits(): Promise<boolean>;
}

interface Shared {
  salt: string;
  /** Under a password that every node has, and a dump does not hold. */
  sealed: string;
  /** Tells whether a file is this key, once the password has changed. */
  fingerprint: string;
}

/** What keys are sealed under: the database's password or, where it has none, the first secret in config.yaml. */
export async function commonPassword({ database, server, slack, feishu, gitlab }: Settings): Promise<string> {
  const { default: pg } = await import("pg");
  const { password } = new pg.Client(database.url);
  return password || (server.password ?? slack?.botToken ?? feishu?.appSecret ?? gitlab?.token ?? "");
}

/** Makes this node's key the cluster's, or the cluster's this node's. Throws if it can do neither. */
export function shareKey(store: Store, password: string, { path, fits }: KeyFile): Promise<void> {
  const name = basename(path);
  const read = () => readFileSync(path, "utf8").trim();

  return store.cluster.exclusively(`key ${name}`, async () => {
    const row = await store.find(sharedKeys, { name });
    const own = existsSync(path) ? read() : undefined;

    if (row) {
      const { salt, sealed, fingerprint } = JSON.parse(row.sealed) as Shared;
      const key = unseal(await stretch(password, salt, 32), name, sealed);
      if (key !== undefined) {
        if (key === own) return;
        if (own !== undefined) renameSync(path, join(dirname(path), `replaced-${Date.now()}-${name}`));
        return writeKey(path, key);
      }
      if (own === undefined || (await fingerprintOf(own, salt)) !== fingerprint)
        throw new Problem((t) => t.keys.otherPassword(path));
    } else if (!(await fits())) throw new Problem((t) => t.keys.notShared(path));
    else if (own === undefined) writeKey(path);

    const salt = randomBytes(16).toString("hex");
    const [under, fingerprint] = await Promise.all([stretch(password, salt, 32), fingerprintOf(read(), salt)]);
    const shared: Shared = { salt, sealed: seal(under, name, read()), fingerprint };
    await store.write((tx) => tx.put(sharedKeys, { name, sealed: JSON.stringify(shared) }));
  });
}

async function fingerprintOf(key: string, salt: string): Promise<string> {
  return (await stretch(key, `fingerprint ${salt}`, 32)).toString("hex");
}
