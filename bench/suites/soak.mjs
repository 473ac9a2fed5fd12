import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { until } from "../../dist/testing.js";
import { atMost, exactly } from "../harness/figures.mjs";
import { format } from "../harness/table.mjs";
import { Traffic, turnsPerWave } from "../soak/traffic.mjs";
import { onDatabase } from "../wide/database.mjs";
import { Office } from "../wide/office.mjs";

const turns = 10_000;
const readings = 4;
/** Past every default of `retention` but that of conversations. */
const laterMs = 91 * 86_400_000;

/** What the database's rows take, without its free pages, and what the data folder's other files take. */
async function diskOf({ database }) {
  const used = "SELECT (page_count - freelist_count) * page_size AS bytes";
  const pragmas = "pragma_page_count, pragma_freelist_count, pragma_page_size";
  const [{ bytes }] = await onDatabase(database, "all", `${used} FROM ${pragmas}`);
  const folder = dirname(database);
  const others = readdirSync(folder, { recursive: true }).filter((path) => !path.startsWith(basename(database)));
  const sizes = others.map((path) => statSync(join(folder, path), { throwIfNoEntry: false })?.size ?? 0);
  return { databaseKb: bytes / 1024, filesKb: sizes.reduce((sum, size) => sum + size, 0) / 1024 };
}

async function read(office) {
  const usage = await office.stage.bot.usage();
  const parents = execFileSync("ps", ["-A", "-o", "ppid="], { encoding: "utf8" }).split("\n");
  return { ...usage, ...(await diskOf(office)), children: parents.filter((id) => Number(id) === usage.pid).length };
}

/** Starts the bot again with its clock moved on, and waits for it to remove what is then old. */
async function age(office) {
  const { bot } = office.stage;
  await bot.stop();
  const clock = `const { now } = Date; Date.now = () => now() + ${laterMs};`;
  bot.execArgv.push("--import", `data:text/javascript,${encodeURIComponent(clock)}`);
  await office.start();
  await until(() => bot.output.includes('"key":"messageDays"'), "old messages to be removed", 120_000);
}

const soak = {
  name: "turns",
  figures: {
    memoryMb: { label: "resident memory after 10,000 turns", unit: "MB" },
    resident: { label: "its highest reading in the last 5,000, against the first", unit: "x", target: atMost(1.1) },
    heap: { label: "growth of live objects and buffers over the last 5,000", unit: "MB", target: atMost(2) },
    // Connections that are kept alive come and go by some dozens.
    handles: { label: "growth of open files, sockets and timers over the last 5,000", target: atMost(50) },
    children: { label: "child processes left", target: exactly(0) },
    cpu: { label: "CPU of the last 2,500 turns against the second 2,500", unit: "x", target: atMost(1.2) },
    files: { label: "growth of files beside the database, a turn", unit: "KB" },
    database: { label: "growth of the database, a turn", unit: "KB" },
    kept: { label: "what is left of that after 91 days", unit: "KB" },
  },
  async run(stage) {
    stage.bot.execArgv.push("--expose-gc", "--import", new URL("../soak/probe.mjs", import.meta.url).href);
    const office = await Office.open(stage);
    await office.start();
    const traffic = new Traffic(office);
    const series = [];
    for (let done = turnsPerWave; done <= turns; done += turnsPerWave) {
      await traffic.wave();
      if (done % (turns / readings) === 0) series.push(await read(office));
    }
    await age(office);

    const [first, half, third, last] = series;
    const growth = (key) => last[key] - half[key];
    const course = (key) => series.map((reading) => format(reading[key])).join(", ");
    return {
      memoryMb: last.memoryMb,
      resident: Math.max(third.memoryMb, last.memoryMb) / Math.max(first.memoryMb, half.memoryMb),
      heap: growth("heapMb"),
      handles: growth("handles"),
      children: last.children,
      cpu: (last.cpuMs - third.cpuMs) / (half.cpuMs - first.cpuMs),
      files: growth("filesKb") / (turns / 2),
      database: growth("databaseKb") / (turns / 2),
      kept: (await diskOf(office)).databaseKb / turns,
      notes: [
        `Every 2,500 turns: resident ${course("memoryMb")} MB; live ${course("heapMb")} MB; handles ${course("handles")}.`,
      ],
    };
  },
};

export default { title: "Ten thousand turns", platform: "slack", bots: ["deckhand"], scenarios: [soak] };
