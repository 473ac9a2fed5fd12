import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Settings } from "../model/index.ts";
import { Raw, type Store, tables } from "../store/index.ts";
import { writeKey } from "../store/sealing.ts";
import { commonPassword, shareKey } from "../store/shared-keys.ts";

/** What callbacks are signed with: `server.callbackSecret`, or else one made at the first start and kept in a file. */
export async function callbackSecret(settings: Settings, store: Store): Promise<string> {
  const { server, dataDir, database } = settings;
  if (server.callbackSecret) return server.callbackSecret;
  const path = join(dataDir, "callback-secret");
  // Whoever has had a callback would refuse one that is signed with a new secret.
  const address = Raw((column) => `${column} LIKE '%"platform":"callback"%'`);
  const fits = async () => existsSync(path) || !(await store.find(tables.outbox, { address }));
  if (database.url) await shareKey(store, await commonPassword(settings), { path, fits });
  else if (!existsSync(path)) writeKey(path);
  return readFileSync(path, "utf8").trim();
}
