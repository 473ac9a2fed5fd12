import { expect, test } from "vitest";
import { Drivers } from "../../src/store/drivers.ts";
import { Store } from "../../src/store/index.ts";
import { temporaryFolder } from "../git/project.ts";
import { jobsBehaviour } from "../store/jobs-behaviour.ts";
import { storeBehaviour } from "../store/store-behaviour.ts";
import { postgresDatabase } from "../support/database.ts";

storeBehaviour(postgresDatabase);
jobsBehaviour(postgresDatabase);

test("a database that a restore, or a release with no cluster, has to itself is refused", async () => {
  const [folder, { url }] = await Promise.all([temporaryFolder(), postgresDatabase()]);
  await Drivers.during(async (drivers) => {
    await drivers.postgresAlone(url);
    await expect(Store.open(folder, url)).rejects.toThrow("Another Deckhand is using this PostgreSQL");
  });
});

test("a database that cannot be opened gets the cause and the setting to check, and frees the folder", async () => {
  const [folder, { url }] = await Promise.all([temporaryFolder(), postgresDatabase()]);
  await expect(Store.open(folder, `${url}_typo`)).rejects.toThrow(/does not exist.*database\.url/);
  await (await Store.open(folder, url)).close();
});
