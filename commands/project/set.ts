import { z } from "zod";
import { defineCommand, oneOf, splitWords } from "../../src/dispatcher/index.ts";
import { fold, type MergePolicy, notice, Problem, type ProjectOptions, type Rank } from "../../src/model/index.ts";
import { locales } from "../../src/wording/index.ts";

const onOrOff = { takes: "on, off", value: z.string().transform(fold).pipe(z.stringbool()) };

const dollars = {
  role: "admin",
  takes: "USD",
  value: z
    .string()
    .transform(fold)
    .pipe(z.string().regex(/^\$?\d*\.?\d+$/))
    .transform((typed) => Number(typed.replace("$", ""))),
} as const;

const person = z
  .string()
  .regex(/^(slack|feishu|gitlab):@?[\w.-]+$/i)
  .transform((ref) => ref.replace(/^(\w+):@?/, (_, platform: string) => `${fold(platform)}:`));

type Settable<Values> = { [Key in keyof Values]-?: { role: Rank; takes: string; value: z.ZodType<Values[Key]> } };

const options = {
  backend: { role: "maintainer", takes: "NAME", value: z.string() },
  locale: { role: "maintainer", takes: locales.join(", "), value: oneOf(locales) },
  "review.auto": { role: "maintainer", ...onOrOff },
  "budgets.projectDailyUsd": dollars,
  "budgets.userDailyUsd": dollars,
  setup: { role: "admin", takes: "COMMAND", value: z.string() },
} satisfies Settable<Omit<ProjectOptions, "merge" | "pluginsOff">>;

const policy = {
  "merge.approvals": {
    role: "admin",
    takes: "1–20",
    value: z.string().transform(fold).transform(Number).pipe(z.int().min(1).max(20)),
  },
  "merge.selfApproval": { role: "admin", ...onOrOff },
  "merge.approvers": {
    role: "admin",
    takes: "@mentions, slack:U02, gitlab:alice, anyone",
    value: z
      .string()
      .transform((typed) => (fold(typed) === "anyone" ? [] : (typed.normalize("NFKC").match(/[^\s,、]+/g) ?? [typed])))
      .pipe(z.array(person)),
  },
  "merge.allowFailedPipeline": { role: "admin", ...onOrOff },
  "merge.squash": { role: "admin", ...onOrOff },
  "merge.deleteSourceBranch": { role: "admin", ...onOrOff },
} satisfies Settable<{ [Key in keyof MergePolicy as `merge.${Key}`]: MergePolicy[Key] }>;

const settable = { ...options, ...policy };

export const set = defineCommand({
  name: "project set",
  role: "maintainer",
  needs: "project",
  summary: (t) => t.project.summary.set,
  args: { key: oneOf(Object.keys(settable) as (keyof typeof settable)[]), value: z.string() },
  flags: { branch: z.string().trim().min(1).max(200).optional().describe("GLOB") },
  roleFor: ({ args }) => settable[args.key].role,
  async run({ args: { key, value: words, branch }, line, project, services: { projects, threads, merges }, t }) {
    const { takes, value: schema } = settable[key];
    // A shell command keeps its quotes, unless they are around all of it.
    const written = line.replace(/^\S+\s+\S+\s+/, "");
    const typed = key === "setup" && splitWords(written).length > 1 ? written : words;
    const { data } = schema.safeParse(typed);
    const reset = key in policy && fold(typed) === "default";
    if (data === undefined && !reset) throw new Problem(() => t.project.badValue(key, typed, takes));

    if (key in policy) {
      await merges.policies.set(project, key.slice("merge.".length) as keyof MergePolicy, data, branch);
      return notice(t.project.changed(key, String(data ?? "") || fold(typed), branch), "success");
    }
    if (branch) throw new Problem(() => t.project.notByBranch(key));
    const value = key === "backend" ? threads.backendFor(project, typed) : data;
    const changed = await projects.configure(project, { [key]: value });
    return notice(projects.wording(changed).project.changed(key, String(value)), "success");
  },
});
