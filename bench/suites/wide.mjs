import { atMost, median } from "../harness/figures.mjs";
import { format } from "../harness/table.mjs";
import { answersOf, lastWord } from "../wide/answers.mjs";
import { change, link, mergeRequest, plainCommands, stories } from "../wide/commands.mjs";
import { onDatabase } from "../wide/database.mjs";
import { Office } from "../wide/office.mjs";
import { chromiumPath, launchChromium, openConsole, tourConsole } from "../wide/pages.mjs";
import { Caller, documentedRoutes, routeStories, workspace } from "../wide/routes.mjs";
import { chatSeat, gitlabSeat, sessionSeat, terminalSeat } from "../wide/seats.mjs";
import { longSession, seed } from "../wide/seed.mjs";
import { Timings, untimedFigure, withUntimed } from "../wide/timings.mjs";
import { Visitor } from "../wide/visitor.mjs";

const lengths = { "1 KB": 1000, "100 KB": 100_000, "1 MB": 1_000_000 };
const instances = ["new", "large"];
const rounds = 2;
const seats = {
  Slack: (office) => chatSeat(office, "slack"),
  Feishu: (office) => chatSeat(office, "feishu"),
  "GitLab notes": gitlabSeat,
  "HTTP sessions": sessionSeat,
  terminal: terminalSeat,
};

/** Does the same on a new instance and on a large one, each just started. */
async function atBothSizes(stage, work) {
  const office = await Office.open(stage);
  await office.start();
  await work(office, "new");
  await office.grow();
  await work(office, "large");
  return office;
}

const commandTimes = new Timings(Object.keys(seats), instances, 50);
const commands = {
  name: "commands",
  figures: { ...commandTimes.figures, ...untimedFigure("commands and buttons") },
  async run(stage) {
    const visitors = {};
    let registry;
    const grown = await atBothSizes(stage, async (office, size) => {
      for (const [group, sit] of Object.entries(seats)) {
        const visitor = (visitors[group] = new Visitor(await sit(office), commandTimes.recorder(group, size)));
        for (let round = 0; round < rounds; round++) await plainCommands(visitor, office);
        for (const story of stories) await story(visitor, office);
        // It takes seconds, nearly all in git.
        if (size === "large" || group === "Slack") await mergeRequest(visitor, office);
      }
      await link(visitors.Slack, visitors["GitLab notes"], office);
      registry = /project bind,[^\n]*/.exec((await visitors.terminal.ask("/registry", /registry/)).text)[0].split(",");
      await visitors.terminal.seat.close();
      if (size === "new") await seed(visitors.terminal.seat.database(), ["terminal:local"]);
    });
    // The audit trail has every command that ran, typed or pressed.
    const ran = await onDatabase(grown.database, "all", "SELECT DISTINCT action FROM audit");
    const untimed = registry.filter((name) => name !== "registry" && !ran.some(({ action }) => action === name));
    const labels = (kind) => new Set(Object.values(visitors).flatMap((visitor) => [...visitor[kind]]));
    const unpressed = [...labels("offered")].filter((label) => !labels("pressed").has(label));
    return withUntimed(commandTimes.results(), "Commands and buttons", [...untimed, ...unpressed]);
  },
};

const routeTimes = new Timings(["routes"], instances, 50);
const routes = {
  name: "routes",
  figures: { ...routeTimes.figures, ...untimedFigure("routes") },
  async run(stage) {
    let caller;
    const grown = await atBothSizes(stage, async (office, size) => {
      caller = new Caller(office, routeTimes.recorder("routes", size));
      for (let round = 0; round < rounds; round++) {
        for (const story of routeStories) await story(caller, office);
        if (size === "large")
          await caller.time("GET /api/session/{id}/snapshot", [longSession], undefined, { note: "200 turns" });
      }
    });
    const untimed = (await documentedRoutes(grown)).filter((route) => !caller.called.has(route));
    return withUntimed(routeTimes.results(), "Routes", untimed);
  },
};

async function showAnswers(tab, office) {
  for (const [length, characters] of Object.entries(lengths)) {
    const seat = sessionSeat(office);
    await seat.open();
    office.model.reply(answersOf(characters).mixed);
    await seat.say("Answer.");
    await tab.visit(`/sessions/ID, a ${length} answer`, `/sessions/${seat.id}`);
  }
}

const pageTimes = new Timings(["console pages"], instances, 500);
const pages = {
  name: "pages",
  figures: chromiumPath ? pageTimes.figures : {},
  async run(stage) {
    if (!chromiumPath) return { notes: ["The console's pages were skipped: they need `chromium` on PATH."] };
    const browser = await stage.use(launchChromium());
    await atBothSizes(stage, async (office, size) => {
      const session = await workspace(new Caller(office, () => {}), office);
      const tab = await openConsole(browser, office, pageTimes.recorder("console pages", size));
      await tourConsole(tab, office, session);
      if (size === "large") await tab.visit("/sessions/ID, 200 turns", `/sessions/${longSession}`);
      if (size === "new") await showAnswers(tab, office);
      await tab.page.close();
    });
    return pageTimes.results();
  },
};

const repositories = { "1 file": 0, "50,000 files": 50_000 };
const repositoryTimes = new Timings(["work on a repository"], Object.keys(repositories), 50);
const repository = {
  name: "repository",
  figures: repositoryTimes.figures,
  async run(stage) {
    const office = await Office.open(stage);
    await office.start();
    for (const [size, count] of Object.entries(repositories)) {
      const files = Array.from({ length: count }, (_, n) => [`src/${n % 500}/${n}.txt`, `${n}\n`]);
      if (count > 0) await office.shop.commit(Object.fromEntries(files));
      const record = repositoryTimes.recorder("work on a repository", size);
      const visitor = new Visitor(seats.Slack(office), record);
      await visitor.type("/project sync", /Synced/, { where: "channel", remote: true });
      await visitor.type("/project show", /Repository/, { where: "channel" });
      await change(visitor, office);
      await workspace(new Caller(office, record), office);
    }
    return repositoryTimes.results();
  },
};

const answers = {
  name: "answers",
  figures: Object.fromEntries(
    Object.keys(seats).flatMap((group) => [
      ...Object.keys(lengths).map((size) => [
        `${group} ${size}`,
        { label: `${group}, ${size} answer: median`, unit: "ms" },
      ]),
      [group, { label: `${group}: 1 MB against 100 KB, worst shape`, unit: "x", target: atMost(12) }],
    ]),
  ),
  async run(stage) {
    const office = await Office.open(stage);
    await office.start();
    const results = { notes: [] };
    for (const [group, sit] of Object.entries(seats)) {
      const times = {};
      const visitor = new Visitor(await sit(office), (shape, sample) => (times[shape] ??= []).push(sample));
      for (const [size, characters] of Object.entries(lengths)) {
        for (const [name, answer] of Object.entries(answersOf(characters))) {
          await visitor.seat.open();
          office.model.reply(answer);
          const start = performance.now();
          await visitor.type("Answer.", /tokens in/, { name });
          await visitor.sees(new RegExp(lastWord), start, "an answer");
        }
        results[`${group} ${size}`] = median(Object.values(times).map((samples) => samples.at(-1).ms));
      }
      results[group] = Math.max(...Object.values(times).map(([, middle, large]) => large.ms / middle.ms));
      const listed = Object.entries(times).map(
        ([shape, samples]) =>
          `${shape} ${samples.map(({ ms }) => format(ms)).join(" / ")} ms (CPU ${samples.map(({ cpuMs }) => format(cpuMs)).join(" / ")})`,
      );
      results.notes.push(`${group} answers: ${listed.join("; ")}.`);
    }
    return results;
  },
};

export default {
  title: "Every command, route and page",
  platform: "slack",
  bots: ["deckhand"],
  scenarios: [commands, routes, pages, repository, answers],
};
