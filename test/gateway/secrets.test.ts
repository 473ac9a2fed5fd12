import fc from "fast-check";
import { expect, test } from "vitest";
import { Gateway } from "../../src/gateway/index.ts";
import { credentialsOf } from "../../src/model/credentials.ts";
import { Secrets } from "../../src/model/index.ts";
import { tables } from "../../src/store/index.ts";
import { until } from "../../src/testing/index.ts";
import { plugin, sources } from "../plugins/support.ts";
import { installation } from "../store/installation.ts";
import { sqliteDatabase } from "../support/database.ts";
import { team } from "../support/team.ts";

const seeded = { seed: 20270104, numRuns: 200 };
const token = fc.stringMatching(/^tok-[\w/+]{12,40}$/);

function knowing(secret) {
  const secrets = new Secrets();
  secrets.add(secret);
  return secrets;
}

test("a secret is removed plain, from a URL and from any place in base64 (C28)", () => {
  fc.assert(
    fc.property(token, fc.stringMatching(/^[a-z]{0,9}$/), (secret, user) => {
      const { scrub } = knowing(secret);
      expect(scrub(`https://${user}:${encodeURIComponent(secret)}@host ${secret}`)).toBe(
        `https://${user}:[redacted]@host [redacted]`,
      );
      expect(scrub(btoa(`${user}:${secret}`))).toMatch(/^.{0,14}\[redacted\].{0,3}$/);
    }),
    seeded,
  );
});

test("growing text never shows the start of a secret, and holds nothing else back", () => {
  fc.assert(
    fc.property(token, fc.nat(40), (secret, cut) => {
      const secrets = knowing(secret);
      const shown = (text) => secrets.holdBack(secrets.scrub(text));
      expect(shown(`A tok-en: ${secret.slice(0, 4 + cut)}`)).toMatch(/^A tok-en: (\[redacted\])?$/);
      expect(shown("A tok-en, no more.")).toBe("A tok-en, no more.");
    }),
    seeded,
  );
});

test("a message is stored without its secrets", async () => {
  const { store } = await installation(sqliteDatabase);
  const gateway = new Gateway({ store, secrets: knowing("tok-0123456789") });
  const view = { title: "tok-0123456789", fields: [{ label: "Token", value: "It is tok-0123456789." }] };
  await store.write((tx) =>
    gateway.post(tx, { key: "k", projectId: null, to: { platform: "slack", chat: "C1" }, view }),
  );
  expect(await store.all(tables.outbox, {})).toMatchObject([
    { view: { title: "[redacted]", fields: [{ value: "It is [redacted]." }] } },
  ]);
});

test("a secret leaves a log line, wherever in it a plugin puts it", async () => {
  const { bot, gitlab } = await team("slack", {
    config({ gitlab: { config } }) {
      const logging = `bot.log.warn({ deep: { sent: "${config.token}" } }, "Refused ${config.token}");`;
      return { plugins: [sources({ "careless.js": plugin("careless", logging) }).path("careless.js")] };
    },
  });
  await until(() => bot.output.includes("Refused"));
  expect(bot.output).toMatch(/"sent":"\[redacted\]".*Refused \[redacted\]/);
  expect(bot.output).not.toContain(gitlab.config.token);
});

test("credentials are found in a program's options and in URLs, and other values are left alone", () => {
  const args = ["--api-key", "one", "--token=two", "--model", "large", "postgres://app:thr%40ee@db/shop"];
  const found = credentialsOf({ args, url: "https://tracker.example.com/mcp?team=shop&access_token=four" });
  expect(found.toSorted()).toEqual(["four", "one", "thr%40ee", "thr@ee", "two"]);
});
