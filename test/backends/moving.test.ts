import { expect, test } from "vitest";
import { stage } from "./stage.ts";
import acp from "./subjects/fake-acp.ts";
import codexExec from "./subjects/fake-codex-exec.ts";
import codex from "./subjects/fake-codex.ts";

test.each([acp, codex, codexExec])("$name knows every turn of a thread that moves away and back", async (subject) => {
  const { thread, requests, reply, on } = await stage(subject);
  const [a, b] = await Promise.all([on("a"), on("b")]);
  reply("Apple.", "Banana.", "Cherry.", "Date.");
  for (const backend of [a, b, a, a]) {
    thread.backend = backend;
    expect((await thread.say("Name a fruit.")).error).toBeUndefined();
  }

  expect(requests[1].text).toMatch(/earlier session is gone[^]*Apple/);
  expect(requests[2].text).toMatch(/earlier session is gone[^]*Apple[^]*Banana/);
  // Once it stays, its new session is enough.
  expect(requests[3].text.match(/Apple|Banana|Cherry/g)).toEqual(["Apple", "Banana", "Cherry"]);
});
