import { z } from "zod";
import { ranks } from "../../model/role.ts";
import { locales } from "../../wording/translated.ts";

// The console imports these types, so this file imports nothing of the server.

export const byName = z.object({ name: z.string() });

/** `platform:id`, as people paste it. */
export function ref(platforms: string[], example: string) {
  const form = new RegExp(`^(${platforms.join("|")}):\\s*@?([\\w.-]{1,100})$`, "i");
  return z
    .string()
    .trim()
    .normalize("NFKC")
    .regex(form, `Write it as platform:id, such as ${example}`)
    .overwrite((typed) => typed.replace(form, (_, platform: string, id: string) => `${platform.toLowerCase()}:${id}`));
}

export const section = z.record(z.string(), z.unknown()).describe("The keys that config.yaml takes for it.");

const finding = z.object({
  level: z.enum(["good", "warning", "fault"]),
  message: z.string(),
  fix: z.string().optional(),
});
export const checked = z.object({ findings: z.array(finding) });
export type Finding = z.output<typeof finding>;

export const backend = z.object({
  name: z.string(),
  type: z.string(),
  model: z.string().nullable(),
  where: z.string().nullable().describe("Its program, or the host of its own server."),
  default: z.boolean(),
  readOnly: z.boolean().describe("config.yaml or the environment sets it."),
});
export type Backend = z.output<typeof backend>;

export const platformName = z.enum(["slack", "feishu", "gitlab"]);
export const platform = z.object({
  platform: platformName,
  configured: z.boolean(),
  readOnly: z.boolean().describe("config.yaml sets it."),
  connected: z.boolean(),
  error: z.string().nullable(),
  callsThisMonth: z.number(),
});
export type Platform = z.output<typeof platform>;

export const progress = z.object({
  backends: z.array(z.string()),
  projects: z.array(z.string()),
  platforms: z.array(z.string()),
  unclaimed: z.boolean().describe("Nobody in chat is an admin yet."),
});
export type SetupProgress = z.output<typeof progress>;

const budget = z.object({ value: z.number().nullable(), readOnly: z.boolean() });
export const budgets = z.object({ projectDailyUsd: budget, userDailyUsd: budget });
export type Budgets = z.output<typeof budgets>;

export const options = z.object({ backend: z.string(), locale: z.enum(locales), "review.auto": z.boolean() }).partial();

export const details = options.extend({
  backends: z.array(z.string()).describe("Those that it could use."),
  chats: z.array(z.object({ chat: z.string(), readOnly: z.boolean() })),
  ownBudgets: z.object({ projectDailyUsd: z.number().nullable(), userDailyUsd: z.number().nullable() }),
});
export type ProjectSettings = z.output<typeof details>;

export const member = z.object({
  name: z.string(),
  accounts: z.array(z.string()),
  role: z.enum([...ranks, "removed"]),
  readOnly: z.boolean().describe("An admin, or someone whose role config.yaml sets."),
});
export type Member = z.output<typeof member>;

export const record = z.object({
  number: z.number(),
  at: z.iso.datetime(),
  project: z.string().nullable(),
  who: z.string().nullable(),
  account: z.string().nullable(),
  action: z.string(),
  outcome: z.string(),
  detail: z.string(),
  runId: z.string().nullable(),
});
export type AuditLine = z.output<typeof record>;
