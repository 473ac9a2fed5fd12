import { clip, type Project, type Tool, unlessStopped } from "../model/index.ts";
import type { ToolDefinition } from "./plugin.ts";

/** Services add these to some turns only, so they are not among the core's tools. Two stand for `mcp__*` and `browser_*`. */
export const serviceTools = [
  "todo",
  "delegate",
  "send_file",
  "skill",
  "submit_review",
  "submit_verdict",
  "mcp",
  "browser",
];

/** A plugin's tool, for one turn in one project. */
export function toolFor(definition: ToolDefinition<unknown>, project: Project): Tool {
  const { name, description, input: schema, readOnly, approval } = definition;
  return {
    name,
    description,
    input: schema,
    readOnly,
    subject: (input) => definition.subject?.(input) ?? clip(JSON.stringify(input), 200),
    async permission(input) {
      const asks = typeof approval === "function" ? approval(input) : approval;
      return asks ? { tool: name, command: `${name} ${JSON.stringify(input, null, 2)}`, reason: "plugin" } : undefined;
    },
    async run(input, context) {
      // One that ignores the signal must not hold a stopped turn open.
      const result = await unlessStopped(async () => definition.run(input, { ...context, project }), context.signal);
      return typeof result === "string" ? result : (JSON.stringify(result) ?? "");
    },
  };
}
