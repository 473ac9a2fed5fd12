import { availableParallelism, cpus, loadavg } from "node:os";
import { measure } from "./harness/measure.mjs";
import { installPeers } from "./harness/peers.mjs";
import { readPlan } from "./harness/plan.mjs";
import { header, rows } from "./harness/table.mjs";

const plan = await readPlan().catch((error) => {
  console.error(error.message);
  process.exit(2);
});
installPeers(plan.flatMap((suite) => suite.bots));

const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, load ${loadavg()[0].toFixed(1)}`;
console.log(`Node ${process.version} on ${process.platform}, ${machine}.`);

for (const suite of plan) {
  if (suite.skipped) {
    console.log(`\nSkipped \`${suite.name}\`. ${suite.skipped}`);
    continue;
  }
  console.log(`\n${header(suite)}`);
  const notes = [];
  for (const scenario of suite.scenarios) {
    const results = await measure(suite, scenario);
    if (Object.keys(scenario.figures).length > 0) console.log(rows(suite, scenario, results));
    notes.push(...(results.deckhand?.notes ?? []));
  }
  if (notes.length > 0) console.log(`\n${notes.map((note) => `- ${note}`).join("\n")}`);
}
// A simulated model may still be streaming to a bot that has gone.
process.stdout.write("", () => process.exit());
