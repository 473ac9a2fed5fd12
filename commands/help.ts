import { z } from "zod";
import { defineCommand, summaryOf, usageOf } from "../src/dispatcher/index.ts";
import { bullets, code, fold, paragraphs, Problem } from "../src/model/index.ts";

export const help = defineCommand({
  name: "help",
  role: "anyone",
  summary: (t) => t.help.summary,
  args: { command: z.string().optional() },
  run({ args, commands, t }) {
    const wanted = args.command && fold(args.command).replace(/^\//, "");
    const shown = commands.filter(({ name, hidden }) => (wanted ? `${name} `.startsWith(`${wanted} `) : !hidden));
    if (shown.length === 0) throw new Problem(() => t.help.unknown(wanted ?? ""));

    const lines = shown.map((command) => t.help.line(code(usageOf(command)), summaryOf(command, t), command.role));
    return { title: t.help.title, body: paragraphs(!wanted && t.help.intro, bullets(lines)) };
  },
});
