import { chmodSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Loopback } from "../../src/testing/loopback.ts";
import { launch, scratchFolder } from "./launch.ts";

function start(config, env = {}) {
  const file = join(scratchFolder(), "bot.yaml");
  writeFileSync(file, JSON.stringify({ server: { port: 0 }, ...config }));
  return launch(["--config", file], { env });
}

const addressOf = async (program) => (await program.prints(/ready.*(http:\S+)\n/))[1];

async function refusingServer() {
  const server = new Loopback(() => ({ status: 401, body: { message: "401 Unauthorized" } }));
  await server.listen();
  onTestFinished(() => server.close());
  return server;
}

test.each(["SIGTERM", "SIGINT"])(
  "with nothing set up it serves, says what is missing, and exits 0 on %s",
  async (signal) => {
    const program = launch([]);
    expect((await fetch(await addressOf(program))).status).toBe(200);
    expect(program.stdout).toMatch(/No model.*No platform.*npm run demo.*npm run chat/s);

    program.child.kill(signal);
    expect(await program.exited).toBe(0);
    expect(program.stdout.match(/^.*ready/gim)).toHaveLength(1);
  },
);

test("a platform that refuses its token does not stop the start", async () => {
  const gitlab = { url: (await refusingServer()).url, token: "glpat-wrong-token" };
  const program = start({ gitlab, sandbox: "off" }, { ANTHROPIC_API_KEY: "unused" });
  const url = await addressOf(program);

  expect((await fetch(`${url}/readyz`)).status).toBe(503);
  expect(program.stdout).toMatch(/no sandbox.*webhookSecret.*Not connected to gitlab.*\/claim \w+/s);
  expect(program.stdout).not.toMatch(/No model|No platform/);
  expect(program.stdout + program.stderr).not.toContain(gitlab.token);
});

test("a mistake in the config stops the start", async () => {
  const program = start({ locle: "en" });
  expect(await program.exited).toBe(1);
  expect(program.stderr).toMatch(/^\S+bot\.yaml:1: locle: unknown key\. Did you mean "locale"\?\n$/);
});

test("a configured port that is busy stops the start", async () => {
  const program = start({ server: { port: new URL((await refusingServer()).url).port } });
  expect(await program.exited).toBe(1);
  expect(program.stderr).toContain("is in use");
});

test("a mistyped command gets the nearest one", async () => {
  const program = launch(["strat"]);
  expect(await program.exited).toBe(1);
  expect(program.stderr).toContain("Did you mean start?");
});

test("a data folder that was made by hand is closed to other users, and --config may come before a command", async () => {
  const dataDir = scratchFolder();
  chmodSync(dataDir, 0o755);
  await addressOf(start({ dataDir }));
  expect(statSync(dataDir).mode & 0o777).toBe(0o700);

  const doctor = launch(["--config", join(dataDir, "missing.yaml"), "doctor"]);
  await doctor.exited;
  expect(doctor.stdout + doctor.stderr).toContain("missing.yaml");
});
