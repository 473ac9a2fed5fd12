import { LRUCache } from "lru-cache";
import { Problem, type Project } from "../../model/index.ts";
import { Raw, tables } from "../../store/index.ts";
import type { Core } from "../core.ts";

// Neither grows with the history: the first reads the index runs_in_queue, and `|| ''` keeps the second on runs_by_status.
const ofAutomation = "SELECT seq FROM runs WHERE project_id = :project AND name = :name AND finished_at IS NULL";
const ofTasks = "SELECT seq FROM runs WHERE status = 'pending' AND kind = 'task' AND project_id || '' = :project";

/** Holds each automation's queue, and each project's queue of tasks, to `limits.queuedRuns`. */
export class QueueLimit {
  /** How many more runs each queue was seen to have room for, so that few runs pay for a count. */
  private readonly room = new LRUCache<string, number>({ max: 10_000 });

  constructor(private readonly core: Core) {}

  /** With no name, it is the queue of tasks. */
  async isFull(project: Project, name?: string): Promise<boolean> {
    const most = this.core.settings.limits.queuedRuns;
    const [key, some] = [`${project.id} ${name}`, Math.floor(most / 50)];
    const room = this.room.get(key) || (some > 0 && !(await this.holds(most - some, project, name)) ? some : 0);
    if (room === 0) return this.holds(most, project, name);
    this.room.set(key, room - 1);
    return false;
  }

  refusal(): Problem {
    return new Problem((t) => t.automation.queueFull(this.core.settings.limits.queuedRuns), "RATE_LIMITED");
  }

  private async holds(count: number, project: Project, name?: string): Promise<boolean> {
    const last = `${name ? ofAutomation : ofTasks} LIMIT 1 OFFSET ${count - 1}`;
    const seq = Raw((column) => `${column} = (${last})`, { project: project.id, name });
    return (await this.core.store.find(tables.runs, { seq })) !== undefined;
  }
}
