const line = (cells) => `| ${cells.join(" | ")} |`;

export function header({ name, title, roundTripMs, bots }) {
  const columns = ["figure", ...bots, "target", "holds"];
  const latency = roundTripMs ? `, with a ${roundTripMs} ms round trip` : "";
  return [`## ${title}${latency} (\`${name}\`)`, "", line(columns), line(columns.map(() => "---"))].join("\n");
}

export function rows(suite, scenario, results) {
  const lines = Object.entries(scenario.figures).map(([key, { label, unit, target }]) => {
    const cells = suite.bots.map((bot) => (results[bot] ? format(results[bot][key], unit) : "failed"));
    const goal = target?.({ ...suite, floor: results[suite.floor]?.[key], chatSdk: results["chat-sdk"]?.[key], unit });
    return line([label, ...cells, goal?.text ?? "", verdict(goal, results.deckhand?.[key])]);
  });
  return lines.join("\n");
}

function verdict(goal, value) {
  if (!goal) return "";
  if (!goal.holds || value === undefined) return "not judged";
  return goal.holds(value) ? "yes" : "**no**";
}

/** What never happened took `Infinity`. */
export function format(value, unit) {
  if (value === Infinity) return "never";
  const number = value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 2 : value < 100 ? 1 : 0 });
  return unit ? `${number} ${unit}` : number;
}
