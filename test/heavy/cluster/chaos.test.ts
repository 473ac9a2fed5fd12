import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFailed, test } from "vitest";
import { Conversation, until } from "../../../src/testing/index.ts";
import { signIn } from "../../support/api.ts";
import { isReady, threeNodes } from "../../support/cluster.ts";
import { isMerge } from "../../support/merge.ts";
import { simulateChat } from "../../support/team.ts";
import { faults } from "./faults.ts";
import { answersTo, isFinal, Load, paid, script } from "./load.ts";

// For a long run: DECKHAND_CHAOS_SEED=7 DECKHAND_CHAOS_STEPS=60 DECKHAND_ALL_TESTS=1 npx vitest run cluster/chaos
const seed = Number(process.env.DECKHAND_CHAOS_SEED ?? 1);
const steps = Number(process.env.DECKHAND_CHAOS_STEPS ?? 6);
const timeout = 120_000 + steps * 30_000;

const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { seed, numRuns, unbiased: true });
const kinds = Object.keys(faults);
/** Every kind of fault comes once before any comes again. */
const series = sample(fc.shuffledSubarray(kinds, { minLength: kinds.length }), steps)
  .flat()
  .slice(0, steps);
const picks = sample(fc.noBias(fc.nat()), 9973);
const schedules = Array.from({ length: Math.min(steps * 2, 200) }, (_, n) => `time-${n}`);

/** What becomes of a card that was already on its way out of a node when that froze. */
const withdrawn = "The answer ends above.";
const mrCard = /^!\d+ /;

const startsOn = (node) =>
  (node.output.match(/^\{.*"A turn started"\}$/gm) ?? []).map((line) => ({ ...JSON.parse(line), node }));

/** The runs that have started nowhere since they did on this node, and whose cards are not final. */
function leftWith(node, nodes, messages) {
  const starts = nodes.flatMap(startsOn).toSorted((a, b) => a.time.localeCompare(b.time));
  const ended = messages
    .filter(isFinal)
    .map(({ text }) => text)
    .join();
  const lastNodes = new Map(starts.map((start) => [start.run, start.node]));
  return [...lastNodes.keys()].filter((run) => lastNodes.get(run) === node && !ended.includes(run));
}

test(`three nodes answer, run and merge each thing once, whatever fails (seed ${seed})`, { timeout }, async () => {
  const feishu = await simulateChat("feishu");
  const rooms = [];
  const team = await threeNodes({
    config({ chat, channel, lead, dev }) {
      for (const on of [chat, feishu]) rooms.push({ room: Conversation.group(on), user: on.addUser("Pat") });
      const chats = [channel, ...rooms.map(({ room }) => room)].map(({ ref }) => ref);
      const members = { [lead.ref]: "maintainer", [dev.ref]: "developer" };
      return {
        server: { port: 0, password: "three-nodes-password" },
        feishu: feishu.config,
        review: { auto: false },
        projects: [{ name: "shop", repo: "acme/shop", chats, members }],
        automations: schedules.map((name) => ({ name, prompt: `report ${name}` })),
      };
    },
  });
  const { nodes, postgres, chat, gitlab, model } = team;
  model.script = script;
  const happened = [];
  onTestFailed(() => {
    const trouble = nodes.map(({ output }) => output.replace(/^.*A turn (started|ended).*\n/gm, ""));
    console.error([happened.join("\n"), ...trouble].join("\n\n"));
  });
  const load = new Load(team, rooms, picks);
  const api = await signIn(nodes[0]);
  await load.schedule(api, schedules);

  async function strike() {
    let [beforeLast, last] = [[], []];
    for (const [step, kind] of series.entries()) {
      // A turn that is running at three crashes is given up, so none is made to meet a third.
      await paid(beforeLast);
      const pick = picks.at(-1 - step);
      const node = nodes[pick % nodes.length];
      const printed = node.program.stderr.length;
      await until(() => node.program.stderr.includes("A turn started", printed), "a turn on the node", 60_000);
      await sleep((pick >> 4) % 700);

      happened.push(`${new Date().toISOString()} ${kind} (node ${nodes.indexOf(node)})`);
      const { owed } = load;
      const left = () => leftWith(node, nodes, [...chat.messages, ...feishu.messages]);
      const takenOver = async () => {
        await expect.poll(left, { timeout: 30_000, interval: 250 }).toEqual([]);
        await paid(owed);
      };
      await faults[kind]({ node, postgres, pick: pick >> 8, takenOver });
      [beforeLast, last] = [last, load.owed];
    }
  }
  await Promise.all([load.talk(), load.merge(), strike()].map((part) => part.finally(() => (load.over = true))));

  await until(() => load.times.at(-1).at < Date.now(), "the last schedule's time", timeout);
  await Promise.all([paid(load.owed), ...load.asked.map(({ post }) => post.acked)]);
  const unmerged = () => load.merges.map(({ card }) => card.text).filter((text) => !text.includes("It was merged"));
  await expect.poll(unmerged, { timeout: 60_000 }).toEqual([]);
  for (const node of nodes) await until(() => isReady(node));
  expect(load.readBack()).toBeGreaterThan(0);
  await paid(load.owed);
  const runs = await Promise.all(schedules.map((name) => api.get(`/api/runs?name=${name}`)));
  // Once they have all stopped, nothing more can come.
  expect(await Promise.all(nodes.map((node) => node.kill("SIGTERM")))).toEqual([0, 0, 0]);

  const notOnce = load.owed.filter((debt) => answersTo(debt).map(isFinal).join() !== "true");
  expect(notOnce.map(({ answer }) => answer)).toEqual([]);
  for (const { room } of rooms) {
    const wanted = load.asked.filter((it) => it.room === room).map(({ answer }) => answer);
    const lines = room.messages.map(({ text }) => text.split("\n")[0]);
    expect(lines.filter((line) => line !== withdrawn && !mrCard.test(line)).toSorted()).toEqual(wanted.toSorted());
    expect(lines.filter((line) => mrCard.test(line))).toHaveLength(load.merges.length);
  }
  expect(runs.map(({ body }) => body.items.map(({ status }) => status))).toEqual(schedules.map(() => ["completed"]));
  const mergeCalls = gitlab.http.requests.filter(isMerge).map(({ url }) => Number(url.pathname.split("/").at(-2)));
  expect(mergeCalls.toSorted((a, b) => a - b)).toEqual(load.merges.map(({ mr }) => mr.iid));
  expect(new Set(load.merges.map(({ mr }) => mr.state))).toEqual(new Set(["merged"]));
  expect(nodes.map(({ output }) => output).join("")).not.toContain("Unhandled rejection");
});
