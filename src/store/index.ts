export { In, IsNull, LessThan, MoreThan, Not, Raw } from "typeorm";
export { largestFile, loadFile, saveFile } from "./files.ts";
export type { Reader, Where } from "./reader.ts";
export { isDuplicate, Store } from "./store.ts";
export type { AutomationRow, BundleRow, JobRow, OutboxRow, SentPage } from "./tables/index.ts";
export * as tables from "./tables/index.ts";
export type { Tx } from "./tx.ts";
export { walk } from "./walk.ts";
export { Vault, VaultLocked } from "./vault.ts";
