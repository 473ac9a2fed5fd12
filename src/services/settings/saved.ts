import { messageOf } from "../../model/index.ts";
import { type Tx, Vault, VaultLocked } from "../../store/index.ts";
import type { Core } from "../core.ts";
import type { Changeable } from "./parts.ts";

type Keeping = Pick<Core, "store" | "settings" | "log">;

const name = "settings";

/** What was set in the console. If the key to it is lost, Deckhand starts without, so that it can be set again. */
export async function loadSaved({ store, settings, log }: Keeping): Promise<Changeable> {
  const nothing = { backends: {}, budgets: {} };
  try {
    return (await new Vault(store, settings.dataDir).get<Changeable>(name)) ?? nothing;
  } catch (error) {
    if (!(error instanceof VaultLocked)) throw error;
    log.error({ error: messageOf(error) }, "The settings that were made in the console are left out");
    return nothing;
  }
}

export function keepSaved({ store, settings }: Keeping, saved: Changeable, announce: (tx: Tx) => void): Promise<void> {
  return new Vault(store, settings.dataDir).put(name, saved, announce);
}
