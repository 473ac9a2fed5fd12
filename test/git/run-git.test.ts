import { tmpdir } from "node:os";
import { expect, onTestFinished, test, vi } from "vitest";
import { runGit } from "../../src/git/run-git.ts";

test("a command that prints nothing ends without waiting for a timer", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());

  const output = runGit(tmpdir(), ["check-ref-format", "refs/heads/main"], { env: { PATH: process.env.PATH } });

  expect(await output).toBe("");
}, 10_000);
