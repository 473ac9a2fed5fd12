import { Problem, type Project } from "../../model/index.ts";
import { Raw, tables } from "../../store/index.ts";
import type { Core } from "../core.ts";

// Neither grows with the history: the first reads the index runs_in_queue, and `|| ''` keeps the second on runs_by_status.
const ofAutomation = "SELECT seq FROM runs WHERE project_id = :project AND name = :name AND finished_at IS NULL";
const ofTasks = "SELECT seq FROM runs WHERE status = 'pending' AND kind = 'task' AND project_id || '' = :project";

/** Whether an automation's queue, or with no name the project's queue of tasks, holds `limits.queuedRuns`. */
export async function isQueueFull({ store, settings }: Core, project: Project, name?: string): Promise<boolean> {
  const last = `${name ? ofAutomation : ofTasks} LIMIT 1 OFFSET ${settings.limits.queuedRuns - 1}`;
  const seq = Raw((column) => `${column} = (${last})`, { project: project.id, name });
  return (await store.find(tables.runs, { seq })) !== undefined;
}

export function queueFull({ settings }: Core): Problem {
  return new Problem((t) => t.automation.queueFull(settings.limits.queuedRuns), "RATE_LIMITED");
}
