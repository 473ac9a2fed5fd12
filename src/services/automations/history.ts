import type { Person, Project, Run, Status } from "../../model/index.ts";
import { In, IsNull, LessThan, MoreThan, Raw, tables, type Where } from "../../store/index.ts";
import type { Core } from "../core.ts";

export type StoredRun = Run & { seq?: number };

export interface RunQuery {
  /** Runs in other people's direct chats are left out. */
  viewer: Person;
  /** Absent for every project, which is quicker than naming them all. */
  projects?: readonly Project[];
  id?: string;
  name?: string;
  status?: Status;
  unfinished?: boolean;
  kinds?: Run["kind"][];
  /** Text in its name, input, output or error. */
  search?: string;
  /** The `seq` of the last run of the page before. */
  before?: number;
  limit?: number;
}

const searched = ["name", "input", "output", "error"].map((column) => `LOWER(${column}) LIKE :pattern ESCAPE '!'`);
const visible = (chat: string) =>
  `NOT EXISTS (SELECT 1 FROM direct_chats d WHERE d.chat = ${chat} AND d.person_id <> :viewer)`;

/** Past and present runs, as one person may see them. */
export class History {
  constructor(private readonly core: Core) {}

  /** The newest first. */
  async list(query: RunQuery): Promise<StoredRun[]> {
    const { viewer, projects, id, name, status, unfinished, kinds, search, before, limit = 1 } = query;
    // The columns hold JSON, so the text is looked for as JSON spells it.
    const pattern = `%${JSON.stringify(search ?? "")
      .slice(1, -1)
      .toLowerCase()
      .replace(/[!%_]/g, "!$&")}%`;
    const where: Where<StoredRun> = {
      chat: Raw(visible, { viewer: viewer.id }),
      ...(projects && { projectId: In(projects.map((project) => project.id)) }),
      ...(id !== undefined && { id }),
      ...(name && { name }),
      ...(status && { status }),
      ...(unfinished && { finishedAt: IsNull() }),
      ...(before && { seq: LessThan(before) }),
      ...(search && { personId: Raw(() => `(${searched.join(" OR ")})`, { pattern }) }),
    };
    // Asked for several kinds at once, SQLite reads past every run of the others.
    const lists = (kinds?.map((kind) => ({ ...where, kind })) ?? [where]).map((each) =>
      this.core.store.all(tables.runs, each, { order: { seq: "DESC" }, take: limit }),
    );
    const found = (await Promise.all(lists)).flat();
    return found.toSorted((a, b) => Number(b.seq) - Number(a.seq)).slice(0, limit);
  }

  async find(query: Pick<RunQuery, "viewer" | "projects"> & { id: string }): Promise<StoredRun | undefined> {
    return (await this.list(query))[0];
  }

  /** What each of these runs has used so far. The cost is null where no model had a price. */
  async usageOf(runs: Run[]) {
    const totals = new Map(
      runs.map(({ id }) => [id, { inputTokens: 0, outputTokens: 0, costUsd: null as number | null }]),
    );
    for (const call of await this.core.store.all(tables.usage, { runId: In([...totals.keys()]) })) {
      const total = totals.get(call.runId);
      if (!total) continue;
      total.inputTokens += call.inputTokens;
      total.outputTokens += call.outputTokens;
      if (call.costUsd !== null) total.costUsd = (total.costUsd ?? 0) + call.costUsd;
    }
    return totals;
  }

  /** The thread of each run's latest turn, by the run's id. */
  async threadsOf(runs: Run[]) {
    const { store } = this.core;
    const turns = await store.all(tables.turns, { runId: In(runs.map(({ id }) => id)) }, { order: { seq: "ASC" } });
    const latest = new Map(turns.map(({ runId, threadId }) => [runId, threadId]));
    const threads = await store.all(tables.threads, { id: In([...latest.values()]) });
    return new Map([...latest].map(([runId, threadId]) => [runId, threads.find(({ id }) => id === threadId)]));
  }

  /** The configured backends, without asking any of them how it is. */
  get engines() {
    return [...this.core.backends.values()].map(({ name, label, slots = null }) => ({ name, label, slots }));
  }

  /** The last that these runs showed, the newest first. */
  latestEvents(runIds: string[], take: number) {
    return this.core.store.all(tables.events, { runId: In(runIds) }, { order: { seq: "DESC" }, take });
  }

  /** What a run showed, in order. */
  timeline({ id }: Run, after: number, limit: number) {
    return this.core.store.all(
      tables.events,
      { runId: id, seq: MoreThan(after) },
      { order: { seq: "ASC" }, take: limit },
    );
  }
}
