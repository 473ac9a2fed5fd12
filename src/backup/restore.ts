import { createReadStream, existsSync, renameSync } from "node:fs";
import { chmod, mkdir, readdir, rename, rmdir } from "node:fs/promises";
import { join } from "node:path";
import type { DataSource, QueryRunner } from "typeorm";
import { erase } from "../git/bare-repository.ts";
import { unbundleProject } from "../git/bundle.ts";
import { Problem } from "../model/problem.ts";
import { type DataPlace, writeRows } from "../store/copy.ts";
import { Drivers, lockFileIn, sqliteFileIn } from "../store/drivers.ts";
import { appliedMigrations, createAt, layoutAt } from "../store/versions.ts";
import { isKey, type Manifest, unpack, withScratch } from "./archive.ts";

/** Fills an unused data folder and database from a backup. All is made aside, and put in place at the very end. */
export async function restore(place: DataPlace, file: string): Promise<Manifest> {
  if (!existsSync(file)) throw new Problem((t) => t.operate.noFile(file));
  const { dataDir, url } = place;
  const isNew = !existsSync(dataDir);
  return Drivers.during(async (drivers) => {
    await drivers.lockFolder(dataDir);
    try {
      const postgres = url ? await drivers.postgresAlone(url) : undefined;
      const held = (await readdir(dataDir)).find((name) => isKey(name) || /^(projects$|deckhand\.db)/.test(name));
      if (held) throw new Problem((t) => t.operate.folderHoldsData(dataDir, held));
      if (postgres && (await appliedMigrations(postgres)).length > 0)
        throw new Problem((t) => t.operate.databaseHoldsData);
      return await withScratch(join(dataDir, "restoring-"), (scratch) => build(file, scratch, dataDir, postgres));
    } catch (error) {
      if (isNew) {
        await drivers.close();
        await erase(lockFileIn(dataDir));
        await rmdir(dataDir).catch(() => {});
      }
      throw error;
    }
  });
}

async function build(file: string, scratch: string, dataDir: string, postgres?: DataSource): Promise<Manifest> {
  const [contents, made] = [join(scratch, "contents"), join(scratch, "made")];
  for (const folder of [contents, made]) await mkdir(folder);
  const manifest = await unpack(file, contents);
  const layout = await layoutAt(manifest.migrations);

  for (const name of (await readdir(join(contents, "keys"))).filter(isKey)) {
    await rename(join(contents, "keys", name), join(made, name));
    await chmod(join(made, name), 0o600);
  }
  for (const id of await readdir(join(contents, "projects")))
    await unbundleProject(join(contents, "projects", id), join(made, "projects", id));

  /** Leaves the transaction open. Closing the connection takes it back. */
  async function load(database: DataSource): Promise<QueryRunner> {
    const runner = database.createQueryRunner();
    await runner.query("BEGIN");
    // The next start migrates from there, as it would have where the backup was taken.
    await createAt(runner, manifest.migrations);
    for (const table of layout) {
      const rows = await writeRows(runner, table, linesOf(join(contents, "tables", `${table.name}.jsonl`)));
      if (rows !== manifest.rows[table.name]) throw new Problem((t) => t.operate.damaged(file, table.name));
    }
    // What `setup` made is ignored by git, and so is not in a backup.
    await runner.query("UPDATE workspaces SET set_up = false");
    // A cluster's other machines may be gone, so a project on a local path goes to the first node that has the folder.
    if (layout.some(({ name, columns }) => name === "projects" && columns.includes("machine")))
      await runner.query("UPDATE projects SET machine = NULL");
    return runner;
  }

  if (postgres) {
    const runner = await load(postgres);
    await moveIn(made, dataDir, () => runner.query("COMMIT"));
  } else {
    await Drivers.during(async (drivers) => (await load(await drivers.sqlite(sqliteFileIn(scratch)))).query("COMMIT"));
    await moveIn(made, dataDir, async () => renameSync(sqliteFileIn(scratch), sqliteFileIn(dataDir)));
  }
  return manifest;
}

/** The database comes last, and if it fails the files go again. */
async function moveIn(made: string, dataDir: string, commit: () => Promise<unknown>): Promise<void> {
  const names = await readdir(made);
  try {
    for (const name of names) renameSync(join(made, name), join(dataDir, name));
    await commit();
  } catch (error) {
    for (const name of names) await erase(join(dataDir, name));
    throw error;
  }
}

/** `readline` would read a thousand lines ahead, and a line may hold a whole attachment. */
async function* linesOf(file: string): AsyncGenerator<string> {
  let unended = "";
  for await (const chunk of createReadStream(file, "utf8")) {
    const lines = (chunk as string).split("\n");
    lines[0] = unended + lines[0];
    unended = lines.pop() ?? "";
    yield* lines;
  }
}
