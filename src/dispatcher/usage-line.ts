import { z } from "zod";
import type { Wording } from "../wording/index.ts";
import type { Command } from "./command.ts";

/** Such as `/thread new [NAME] [--backend B]`. */
export function usageOf({ name, args = {}, flags = {} }: Command): string {
  const positional = Object.entries(args).map(([key, schema]) =>
    isOptional(schema) ? `[${placeholder(key, schema)}]` : placeholder(key, schema),
  );
  const named = Object.entries(flags).map(
    ([key, schema]) => `[--${key}${isSwitch(schema) ? "" : ` ${placeholder(key, schema)}`}]`,
  );
  return [`/${name}`, ...positional, ...named].join(" ");
}

export function summaryOf({ summary }: Command, t: Wording): string {
  return typeof summary === "string" ? summary : summary(t);
}

export function placeholder(key: string, schema: z.ZodType): string {
  const described =
    schema.description ??
    (schema instanceof z.ZodOptional ? z.globalRegistry.get(schema.unwrap())?.description : undefined);
  return described ?? key.toUpperCase();
}

export function isSwitch(schema: z.ZodType): boolean {
  return schema.safeParse(true).success;
}

function isOptional(schema: z.ZodType): boolean {
  return schema.safeParse(undefined).success;
}
