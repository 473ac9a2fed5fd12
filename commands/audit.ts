import { z } from "zod";
import { type CommandContext, defineCommand, idArgument, oneOf } from "../src/dispatcher/index.ts";
import {
  bullets,
  type Button,
  clip,
  code,
  dayMs,
  fold,
  literal,
  notice,
  paragraphs,
  Problem,
} from "../src/model/index.ts";
import { daysArgument } from "./usage.ts";

const linesShown = 20;
const formatNames = { csv: "CSV", jsonl: "JSON Lines" };

const filters = {
  who: z.string().optional(),
  action: z
    .string()
    .transform(fold)
    .pipe(z.string().regex(/^[\p{L}\p{N} _-]+$/u))
    .optional(),
  run: idArgument.optional(),
  days: daysArgument.optional(),
  before: z.string().transform(fold).transform(Number).pipe(z.int32().positive()).optional().describe("NUMBER"),
  all: z.boolean().default(false),
};

type Filters = z.output<z.ZodObject<typeof filters>>;

const shared = {
  role: "maintainer",
  needs: "project",
  flags: filters,
  roleFor: ({ args }: { args: Filters }) => (args.all ? "admin" : "maintainer"),
} as const;

async function queryOf({ args, project, services }: CommandContext<Filters, "project">) {
  const { who, action, run, days, before, all } = args;
  const person = who === undefined ? undefined : await services.people.find(who.normalize("NFKC"));
  if (who !== undefined && !person) throw new Problem((t) => t.audit.unknownPerson(who));
  const since = days && Date.now() - days * dayMs;
  return { projectId: all ? undefined : project.id, personId: person?.id, runId: run, action, since, before };
}

/** A command with the same filters. */
function again(command: string, { all, who, action, run, days, before }: Filters): string {
  const given = Object.entries({ who, action, run, days, before }).filter(([, value]) => value !== undefined);
  const flags = given.map(([name, value]) => `--${name} ${`${value}`.includes(" ") ? `"${value}"` : value}`);
  return [command, ...flags, ...(all ? ["--all"] : [])].join(" ");
}

const show = defineCommand({
  ...shared,
  name: "audit",
  summary: (t) => t.audit.summary,
  async run(context) {
    const { args, project, replyTo, services, t } = context;
    const found = await services.audit.list(await queryOf(context), linesShown + 1);
    const lines = found.slice(0, linesShown);
    if (lines.length === 0) return t.audit.none;

    const items = lines.map((line) =>
      [
        services.audit.localTime(line),
        args.all && line.project && literal(line.project),
        literal(line.who ?? "Deckhand"),
        code(clip(`${line.action} ${line.detail}`, 120)),
        t.audit.outcomes[line.outcome],
        line.runId && t.turn.run(line.runId),
      ]
        .filter(Boolean)
        .join(" · "),
    );
    const buttons: Button[] = Object.entries(replyTo.mr === undefined ? formatNames : {}).map(([format, name]) => ({
      label: t.audit.exportAs(String(name)),
      command: again(`audit export ${format}`, { ...args, before: undefined }),
    }));
    if (found.length > linesShown)
      buttons.unshift({ label: t.audit.older, command: again("audit", { ...args, before: lines.at(-1)?.number }) });
    const title = t.audit.title(args.all ? undefined : project.name);
    return { title, body: bullets(items), footer: t.audit.footer(services.audit.timezone), buttons };
  },
});

const exportFile = defineCommand({
  ...shared,
  name: "audit export",
  summary: (t) => t.audit.exportSummary,
  args: { format: oneOf(["csv", "jsonl"]).default("csv") },
  async run(context) {
    const { args, project, replyTo, services, t } = context;
    if (replyTo.mr !== undefined) throw new Problem(() => t.audit.noFilesHere);
    const { file, count, cutAt } = await services.audit.export(project, await queryOf(context), args.format);
    if (count === 0) return t.audit.none;
    const rest = cutAt !== undefined && t.audit.cut(again(`audit export ${args.format}`, { ...args, before: cutAt }));
    return { ...notice(paragraphs(t.audit.exported(count), rest), rest ? "warning" : "success"), files: [file] };
  },
});

export const audit = [show, exportFile];
