import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { newId } from "../model/index.ts";

export const machineFile = "machine.key";

/** The id of a data folder. It is backed up with the keys, so a restored folder stands in for the one that it was. */
export function machineOf(dataDir: string): string {
  const file = join(dataDir, machineFile);
  if (!existsSync(file)) {
    writeFileSync(`${file}.new`, newId(), { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
  }
  return readFileSync(file, "utf8").trim();
}
