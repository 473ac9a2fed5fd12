import { z } from "zod";
import { defineCommand } from "../src/dispatcher/index.ts";
import { fold } from "../src/model/text.ts";

/** Such as `7`, `7d` or `7天`. */
export const daysArgument = z
  .string()
  .transform((typed) => Number(fold(typed).replace(/ ?(d|days?|天)$/, "")))
  .pipe(z.int().min(1).max(366));

export const usage = [
  defineCommand({
    name: "usage",
    role: "viewer",
    needs: "project",
    summary: (t) => t.usage.summary,
    args: { days: daysArgument.default(30).describe("DAYS (1–366)") },
    flags: { all: z.boolean().default(false) },
    roleFor: ({ args }) => (args.all ? "admin" : "viewer"),
    run: ({ args, actor, project, services }) => services.usage.report(project, actor.person, args),
  }),
];
