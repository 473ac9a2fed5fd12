import { expect, test } from "vitest";
import { until } from "../../../src/testing/index.ts";
import { Api, listen, partsOf, readParts, signIn } from "../../support/api.ts";
import { cluster } from "../../support/cluster.ts";
import { heldAnswer } from "../../support/team.ts";

const textOf = (parts) => parts.flatMap((part) => (part.type === "text" ? part.delta : [])).join("");

test("the API on any node shows a turn live, refuses a second message, and cancels it", async () => {
  const { bot, addNode, model } = await cluster("slack");
  const here = await signIn(bot);
  const there = new Api(await addNode(), here.token);
  const events = await listen(there);
  const path = `/api/session/${(await there.post("/api/sessions", { project: "shop" })).body.id}`;

  // More than one notification holds, in characters of several bytes.
  const long = "长".repeat(20_000);
  const held = heldAnswer("It is ", long);
  model.reply(held.reply, heldAnswer("Thinking").reply);
  await readParts(here.fetch("POST", `${path}/message`, { text: "What?" }), ({ type }) => type === "text");
  expect((await there.post(`${path}/message`, { text: "And?" })).body.error.code).toBe("BUSY");

  const parts = [];
  for await (const part of partsOf(await there.fetch("GET", `${path}/stream`))) {
    if (parts.push(part) && part.type === "text") held.release();
  }
  expect([textOf(parts), parts.at(-1).status]).toEqual([`It is ${long}`, "completed"]);
  await until(() => events.of("turn").some(({ data }) => data.status === "completed"));

  await readParts(here.fetch("POST", `${path}/message`, { text: "Slowly" }), ({ type }) => type === "text");
  expect((await there.post(`${path}/cancel`)).body).toEqual({ cancelled: true });
  expect((await there.get(`${path}/snapshot`)).body.state).toBe("idle");
});
