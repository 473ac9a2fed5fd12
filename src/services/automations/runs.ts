import {
  type Address,
  type Automation,
  checkParams,
  type Flow,
  idFrom,
  type Params,
  type Person,
  Problem,
  type Project,
  refOf,
  type Run,
  splitRef,
} from "../../model/index.ts";
import { IsNull, isDuplicate, tables, type Tx } from "../../store/index.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";
import type { Catalogue, Listed } from "./catalogue.ts";
import { currentTurnId, type FlowRun, hasFlow } from "./flow-run.ts";
import type { Flows } from "./flows.ts";
import { QueueLimit } from "./queue-limit.ts";

/** Asking again under the same id gives the run that is there. */
export interface RunRequest extends Partial<Pick<Flow, "origin" | "late" | "event" | "callback" | "wakes">> {
  id: string;
  project: Project;
  person?: Person;
  /** One of the project's chats. It wins over `askedAt`, as does the automation's own. */
  deliverTo?: string;
  askedAt?: Address;
}

const longestMessage = 200_000;

/** Starts, stops and replays runs. */
export class Runs {
  private readonly limit: QueueLimit;

  constructor(
    private readonly core: Core,
    private readonly basics: Basics,
    private readonly catalogue: Catalogue,
    private readonly flows: Flows,
  ) {
    this.limit = new QueueLimit(core);
  }

  async start(request: RunRequest, name: string, params: Record<string, unknown>): Promise<void> {
    await this.once(await this.prepare(request, await this.catalogue.get(request.project, name), params));
  }

  /**
   * Checks everything, and returns the write that starts the run, for a trigger to commit with its own record. A
   * trigger's run is recorded as skipped if its automation is paused, and a schedule's also if the last has not ended.
   */
  async prepare(
    request: RunRequest,
    automation: Listed,
    params: Record<string, unknown>,
  ): Promise<(tx: Tx) => Promise<void>> {
    const { project, origin = "person" } = request;
    const { name, paused, requiresApproval } = automation;
    const deliverTo = request.deliverTo ?? automation.deliverTo;
    const draft = await this.draft({ ...request, deliverTo }, automation, checkParams(automation.params, params));
    const t = this.basics.projects.wording(project);
    const full = await this.limit.isFull(project, name);
    // A person or a webhook's sender can try again later. A schedule or GitLab cannot be told to.
    if (full && (origin === "person" || origin === "webhook")) throw this.limit.refusal();
    return async (tx) => {
      const run = { ...structuredClone(draft), name };
      const overlaps =
        origin === "schedule" && (await tx.find(tables.runs, { projectId: project.id, name, finishedAt: IsNull() }));
      if (overlaps) this.recordSkipped(tx, run, t.automation.skipped.overlap(overlaps.id));
      else if (paused && origin !== "person") this.recordSkipped(tx, run, t.automation.skipped.paused);
      else if (full) this.recordSkipped(tx, run, t.automation.skipped.queueFull);
      else await this.flows.open(tx, project, run, requiresApproval);
    };
  }

  /** Puts in the history a run that did not happen, with the reason. */
  recordSkipped(tx: Tx, run: Pick<Run, "id" | "projectId" | "name"> & Partial<Run>, why: string): void {
    const now = Date.now();
    tx.insert(tables.runs, {
      kind: "automation",
      personId: null,
      createdAt: now,
      ...run,
      status: "cancelled",
      error: why,
      finishedAt: now,
    });
  }

  /** Queues a message for an agent. Returns the backend: the one named, else the one that routing chooses. */
  async enqueue(request: RunRequest, message: string, engine?: string): Promise<string> {
    const { threads } = this.basics;
    const { project } = request;
    if (message.length > longestMessage)
      throw new Problem((t) => t.automation.tooLong(longestMessage), "PARAM_INVALID");
    if (await this.limit.isFull(project)) throw this.limit.refusal();
    const backend = threads.backendFor(project, engine ?? threads.route(project, message)?.backend);
    const stage = {
      name: "task",
      prompt: "",
      backend,
      network: false,
      gate: false,
      requiresApproval: false,
      maxRetries: 0,
    };
    const draft = await this.draft(
      request,
      { stages: [stage], workflow: false, silent: false, retries: 2 },
      { message },
    );
    await this.once((tx) => this.flows.open(tx, project, { ...structuredClone(draft), kind: "task" }, false));
    return backend;
  }

  /** Runs the same input again, by the automation as it is now. A mention is replayed as a task. */
  async replay(request: RunRequest, old: Run): Promise<void> {
    const { name, input, flow } = old;
    if (!input) throw new Problem((t) => t.automation.notReplayable, "PARAM_INVALID");
    // It ends where the old one did, unless that chat is no longer the project's.
    const chat = old.chat ?? "";
    const there = await this.catalogue.checkChat(request.project, chat, request.person).then(
      () => flow?.cardAt ?? topOf(chat),
      () => undefined,
    );
    const again = { askedAt: there, ...request, event: flow?.event };
    if (name) await this.start(again, name, input);
    else await this.enqueue(again, String(input.message), flow?.stages[0]?.backend);
  }

  /** Says whether it was still unfinished. A run with a turn going ends once that turn has really stopped. */
  async cancel(project: Project, id: string, person: Person): Promise<boolean> {
    const { turns } = this.basics;
    const run = await this.find(project, id);
    if (!hasFlow(run)) return turns.stop(project, id, person);
    if (run.finishedAt) return false;
    await this.core.store.write(async (tx) => {
      await this.flows.changeIn(tx, id, (_, { flow }) => void (flow.stoppedBy = person.name));
      const latest = (await tx.get(tables.runs, { id })) as FlowRun;
      if (!(await turns.stopIn(tx, project, currentTurnId(latest), person)))
        await this.flows.cancel(tx, id, person.name);
    });
    return true;
  }

  find(project: Project, id: string): Promise<Run | undefined> {
    return this.core.store.find(tables.runs, { id, projectId: project.id });
  }

  private async draft(
    request: RunRequest,
    { stages, workflow, silent, retries }: Pick<Automation, "stages" | "workflow" | "silent" | "retries">,
    params: Params,
  ): Promise<FlowRun> {
    const { id, project, person, origin = "person", late, callback, wakes } = request;
    const { secrets } = this.core;
    if (callback) this.checkCallback(callback);
    const states = stages.map((stage) => ({
      ...stage,
      run: typeof stage.run === "function" || stage.run,
      status: "pending" as const,
      sentBack: 0,
    }));
    const place = {
      origin,
      late,
      event: secrets.scrubAll(request.event),
      callback,
      wakes,
      cardAt: await this.placeFor(request),
    };
    return {
      id,
      projectId: project.id,
      kind: "automation",
      personId: person?.id ?? null,
      status: "pending",
      chat: refOf(place.cardAt.platform, place.cardAt.chat),
      input: secrets.scrubAll(params),
      error: null,
      flow: { ...place, stages: states, at: 0, workflow, silent, retries, retried: 0, turns: 0, changed: false },
      createdAt: Date.now(),
      finishedAt: null,
    };
  }

  /** In a project with no chat, the card is only in the console. */
  private async placeFor({ project, person, deliverTo, askedAt }: RunRequest): Promise<Address> {
    if (deliverTo) await this.catalogue.checkChat(project, deliverTo, person);
    else if (askedAt) return askedAt;
    const [chat = `web:${idFrom(project.id, "runs")}`] = deliverTo
      ? [deliverTo]
      : await this.basics.bindings.chatsOf(project);
    return askedAt && refOf(askedAt.platform, askedAt.chat) === chat ? askedAt : topOf(chat);
  }

  private checkCallback(callback: string): void {
    const { protocol = "", host, hostname } = URL.parse(callback) ?? {};
    const listed = this.core.settings.server.callbackHosts.some((allowed) =>
      [host, hostname].includes(allowed.toLowerCase()),
    );
    if (!listed || !/^https?:$/.test(protocol)) throw new Problem((t) => t.automation.callbackHost, "PARAM_INVALID");
  }

  private async once(write: (tx: Tx) => Promise<void>): Promise<void> {
    await this.core.store.write(write).catch((error) => (isDuplicate(error) ? undefined : Promise.reject(error)));
  }
}

function topOf(chat: string): Address {
  const { platform, id } = splitRef(chat);
  return { platform, chat: id };
}
