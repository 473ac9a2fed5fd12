import type { Person, Project, Status, RunEvent } from "../../model/index.ts";
import { MoreThan, tables, type Tx } from "../../store/index.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";
import type { TurnScope } from "../turns/hooks.ts";
import type { Sessions } from "./sessions.ts";

export interface News {
  seq: number;
  type: "hand" | "workflow" | "task" | "approval" | "turn";
  data: object;
}

interface Watcher {
  person: Person;
  projects: Project[];
  seesResults(project: Project): Promise<boolean>;
}

/** A turn's start is stored this much later, so that the commit does not hold up its first model request. */
const announceAfterMs = 100;
const batch = 500;

/** What is going on across projects, in the order in which it was stored. */
export class Activity {
  constructor(
    private readonly core: Core,
    basics: Basics,
    private readonly sessions: Sessions,
  ) {
    const timers = new Map<string, NodeJS.Timeout>();
    const append = (tx: Tx, { turn }: TurnScope, status: Status) => {
      const { projectId, runId, threadId, id } = turn;
      basics.feed.append(tx, { projectId, runId }, [{ type: "turn", id, threadId, status }]);
    };
    // The write that ends the turn may have come first.
    const announce = (scope: TurnScope) =>
      core.store.write((tx) => timers.has(scope.turn.id) && append(tx, scope, "running"));

    basics.turns.hook({
      async starting(scope) {
        // If it cannot be stored, the turn's end still is.
        const later = () => void announce(scope).catch(() => {});
        if (scope.thread.chat) timers.set(scope.turn.id, setTimeout(later, announceAfterMs).unref());
      },
      ended(tx, scope, { outcome }) {
        clearTimeout(timers.get(scope.turn.id));
        timers.delete(scope.turn.id);
        if (scope.thread.chat) append(tx, scope, outcome.status);
      },
    });
  }

  async lastSeq(): Promise<number> {
    return (await this.core.store.find(tables.events, {}, { seq: "DESC" }))?.seq ?? 0;
  }

  /** Some of what came after `seq`, as far as this person may see it, and how far that reading got. */
  async after(seq: number, watcher: Watcher): Promise<{ news: News[]; seq: number }> {
    const rows = await this.core.store.all(
      tables.events,
      { seq: MoreThan(seq) },
      { order: { seq: "ASC" }, take: batch },
    );
    const news: News[] = [];
    for (const { seq: at = 0, projectId, runId, part } of rows) {
      const project = watcher.projects.find(({ id }) => id === projectId);
      const told = project && (await this.describe(part, runId, project, watcher));
      if (told) news.push({ seq: at, type: told.type, data: { project: project.name, ...told.data } });
    }
    return { news, seq: rows.at(-1)?.seq ?? seq };
  }

  private async describe(
    event: RunEvent,
    run_id: string,
    project: Project,
    { person, seesResults }: Watcher,
  ): Promise<Omit<News, "seq"> | undefined> {
    const { store } = this.core;
    const run =
      event.type === "run" || event.type === "stage" ? await store.find(tables.runs, { id: run_id }) : undefined;
    if (run?.chat && (await this.sessions.isPrivate(run.chat, person))) return undefined;
    switch (event.type) {
      case "approval":
        return { type: "approval", data: { approval_id: event.id, type: event.kind, status: event.status } };
      case "stage":
        return { type: "workflow", data: { run_id, workflow_id: event.name, step: event.stage, status: event.status } };
      case "turn": {
        const { id: turn_id, threadId: session_id, status } = event;
        const shown = await this.sessions.shows(await store.get(tables.threads, { id: session_id }), person);
        return shown ? { type: "turn", data: { run_id, session_id, turn_id, status } } : undefined;
      }
      case "run": {
        const { name, status } = event;
        if (event.workflow) return { type: "workflow", data: { run_id, workflow_id: name, step: null, status } };
        if (name === null) return { type: "task", data: { run_id, status } };
        const ended = status === "completed" || status === "failed";
        const hand_result = ended && (await seesResults(project)) ? (run?.error ?? run?.output ?? null) : null;
        return { type: "hand", data: { run_id, hand_name: name, hand_status: status, hand_result } };
      }
      default:
        return undefined;
    }
  }
}
