import { z } from "zod";
import { defineCommand, paramsIn, splitWords } from "../src/dispatcher/index.ts";
import { bullets, clip, code, fold, literal, notice, paragraphs, Problem, type Project } from "../src/model/index.ts";
import type { Services } from "../src/services/index.ts";
import type { Wording } from "../src/wording/index.ts";

type Trigger = Awaited<ReturnType<Services["triggers"]["add"]>>;

const inProject = { role: "maintainer", needs: "project" } as const;
const mostListed = 50;

function lineOf(trigger: Trigger, { triggers }: Services, { schedule: words }: Wording): string {
  const { id, automation, kind, source, schedule, params, paused, ownerId } = trigger;
  const { sentence, nextLocal: [next] = [] } = schedule ? triggers.describe(schedule, 1) : {};
  return [
    `${code(id)} ${literal(automation)}`,
    sentence
      ? literal(sentence[words.locale])
      : code(kind === "webhook" ? `/webhooks/${source}/` : `gitlab: ${source}`),
    ...Object.entries(params).map(([name, value]) => code(clip(`${name}=${String(value)}`, 60))),
    paused ? words.state.paused : schedule && (next ? words.next(next) : words.state.ended),
    !ownerId && words.state.inFile,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** An automation's name will do for the id of its only trigger. */
async function idOf(typed: string, project: Project, { triggers }: Services): Promise<string> {
  const wanted = fold(typed);
  const all = await triggers.list({ projectIds: [project.id] });
  const ids = all.filter(({ id, automation }) => [id, automation.toLowerCase()].includes(wanted)).map(({ id }) => id);
  if (ids.length > 1) throw new Problem((t) => t.schedule.several(typed, ids.slice(0, mostListed)));
  return ids[0] ?? typed;
}

const add = defineCommand({
  ...inProject,
  name: "schedule add",
  summary: (t) => t.schedule.summary.add,
  args: { name: z.string(), when: z.string().describe("WHEN [key=value ...]") },
  flags: {
    timezone: z.string().optional().describe("ZONE"),
    until: z.string().optional().describe("DATE"),
    to: z.string().optional().describe("CHAT"),
  },
  async run({ args, line, actor, project, chat, direct, requestId, services, t }) {
    const { name, timezone, until, to } = args;
    const pairs = splitWords(line).filter(({ text }) => /^\p{L}[^=＝\s]*[=＝]/u.test(text));
    const when = pairs.reduce((rest, { text }) => rest.replace(text, ""), args.when) || " ";
    const chats = await services.bindings.chatsOf(project);
    const here =
      (direct || chats.includes(chat)) && !(await services.automations.get(project, name)).deliverTo ? chat : undefined;
    const definition = { when, timezone, until, params: paramsIn(pairs), deliverTo: to ?? here };
    const trigger = await services.triggers.add(project, name, definition, actor.person, requestId);
    const times = trigger.schedule ? services.triggers.describe(trigger.schedule).nextLocal : [];
    return {
      title: t.schedule.added(trigger.automation),
      tone: "success",
      body: paragraphs(lineOf(trigger, services, t), `**${t.schedule.nextTimes}**`, bullets(times)),
    };
  },
});

const list = defineCommand({
  ...inProject,
  name: "schedule list",
  summary: (t) => t.schedule.summary.list,
  async run({ project, services, t }) {
    const all = await services.triggers.list({ projectIds: [project.id] });
    if (all.length === 0) return t.schedule.none;
    const soonest = all.toSorted((a, b) => (a.nextAt ?? Number.MAX_VALUE) - (b.nextAt ?? Number.MAX_VALUE));
    const lines = soonest.slice(0, mostListed).map((trigger) => lineOf(trigger, services, t));
    const more = all.length > mostListed && t.common.andMore(all.length - mostListed);
    return { title: t.schedule.title, body: paragraphs(bullets(lines), more) };
  },
});

const changes = (["pause", "resume", "remove"] as const).map((verb) =>
  defineCommand({
    ...inProject,
    name: `schedule ${verb}`,
    summary: (t) => t.schedule.summary[verb],
    args: { id: z.string() },
    async run({ args, actor, project, services, t }) {
      const trigger = await services.triggers[verb](project, await idOf(args.id, project, services), actor.person);
      const what =
        verb === "remove" ? `${code(trigger.id)} ${literal(trigger.automation)}` : lineOf(trigger, services, t);
      return notice(paragraphs(t.schedule.done[verb], what), "success");
    },
  }),
);

export const schedule = [add, list, ...changes];
