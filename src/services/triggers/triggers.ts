import type { Topic } from "../../cluster/index.ts";
import {
  checkParams,
  messageOf,
  newId,
  type Person,
  type PipelineFailure,
  Problem,
  type Project,
  type TriggerDefinition,
} from "../../model/index.ts";
import { In, IsNull, MoreThan, Not, tables, type Tx } from "../../store/index.ts";
import { wording } from "../../wording/index.ts";
import type { Core } from "../core.ts";
import { Clock } from "./clock.ts";
import { checkSource } from "./declared-flaws.ts";
import { Declared } from "./declared.ts";
import { Firing, type Parts, type TriggerRow } from "./firing.ts";
import { GitLabEvents } from "./gitlab-events.ts";
import { readSchedule, type ScheduleWords } from "./read-schedule.ts";
import { firstTime, nextTime, nextTimes, type Schedule, sentenceOf } from "./schedule.ts";
import { stamp } from "./wall-clock.ts";
import { type Delivery, Webhooks } from "./webhooks.ts";

export interface TriggerQuery {
  projectIds: string[];
  /** As the catalogue spells it. */
  automation?: string;
  /** The id of the last trigger of the page before. */
  after?: string;
  limit?: number;
}

const missingProjectMs = 60_000;

/** What starts an automation with nobody present: schedules, webhooks and GitLab's events. */
export class Triggers {
  private readonly parts: Parts;
  private readonly declared: Declared;
  private readonly clock: Clock;
  private readonly webhooks: Webhooks;
  private readonly gitlab: GitLabEvents;
  /** Wakes the clock of every node, so that a schedule does not go with the one that made it. */
  private readonly rescheduled: Topic<null>;
  private retrying?: NodeJS.Timeout;

  constructor(core: Core, services: Omit<Parts, "core">) {
    const parts = (this.parts = { ...services, core });
    const firing = new Firing(parts);
    this.rescheduled = core.cluster.topic("rescheduled", () => this.clock.wake());
    this.declared = new Declared(parts, this.rescheduled);
    this.clock = new Clock(parts, this.declared, firing);
    this.webhooks = new Webhooks(parts, this.declared, firing);
    this.gitlab = new GitLabEvents(parts, this.declared, firing);
    parts.automations.onRemoved((tx, project, name) => this.removeAll(tx, project, name));
  }

  async start(): Promise<void> {
    const { store } = this.parts.core;
    for (const trigger of await store.all(tables.triggers, { kind: "webhook", ownerId: Not(IsNull()) }))
      await this.webhooks.learn(trigger.id);
    await this.clock.start();
    this.awaitProjects();
  }

  async close(): Promise<void> {
    clearTimeout(this.retrying);
    await this.clock.close();
  }

  /** The caller sees to it that the owner is a maintainer. Adding again under the same id gives the one that is there. */
  async add(
    project: Project,
    name: string,
    definition: TriggerDefinition,
    owner: Person,
    id = newId(),
  ): Promise<TriggerRow> {
    const { core, automations, mergeRequests } = this.parts;
    const known = await core.store.find(tables.triggers, { id, projectId: project.id });
    if (known) return known;

    const { when = definition.cron, webhook, secret, gitlab, deliverTo = null } = definition;
    const now = Date.now();
    const automation = await automations.get(project, name);
    const given = definition.params ?? {};
    checkParams(automation.params, given, { partial: webhook !== undefined });
    if (deliverTo) await automations.checkChat(project, deliverTo, owner);
    if (gitlab) mergeRequests.hostOf(project);
    const schedule = when ? readSchedule({ ...definition, when }, core.settings.timezone, now) : null;
    const trigger: TriggerRow = {
      id,
      projectId: project.id,
      automation: automation.name,
      kind: schedule ? "schedule" : webhook ? "webhook" : "gitlab",
      schedule,
      source: webhook?.toLowerCase() ?? gitlab ?? null,
      params: core.secrets.scrubAll(given),
      deliverTo,
      ownerId: owner.id,
      paused: false,
      nextAt: schedule && firstTime(schedule, now),
      createdAt: now,
    };

    if (secret) await this.webhooks.seal(trigger, secret);
    try {
      await core.store.write(async (tx) => {
        if (webhook) {
          const stored = await tx.find(tables.triggers, { kind: "webhook", source: webhook.toLowerCase() });
          checkSource(webhook, (source) => stored !== undefined || this.declared.secrets.has(source));
        }
        tx.insert(tables.triggers, trigger);
        if (schedule) tx.announce(this.rescheduled, null);
      });
    } catch (error) {
      if (secret) await this.webhooks.forget(trigger);
      throw error;
    }
    return trigger;
  }

  /** In the order of their ids. Those in config.yaml are among them. */
  async list({ projectIds, automation, after, limit }: TriggerQuery): Promise<TriggerRow[]> {
    await this.declared.stored();
    const where = {
      projectId: In(projectIds),
      ...(automation && { automation }),
      ...(after && { id: MoreThan(after) }),
    };
    return this.parts.core.store.all(tables.triggers, where, { order: { id: "ASC" }, take: limit });
  }

  async find(id: string): Promise<TriggerRow | undefined> {
    await this.declared.stored();
    return this.parts.core.store.find(tables.triggers, { id });
  }

  async pause(project: Project, id: string): Promise<TriggerRow> {
    return this.change(await this.changeable(project, id), { paused: true, nextAt: null });
  }

  /** Whoever resumes it becomes its owner. The times that passed while it was paused are not made up. */
  async resume(project: Project, id: string, owner: Person): Promise<TriggerRow> {
    const trigger = await this.changeable(project, id);
    if (!trigger.paused) return trigger;
    const nextAt = trigger.schedule && nextTime(trigger.schedule, Date.now());
    return this.change(trigger, { paused: false, ownerId: owner.id, nextAt });
  }

  async remove(project: Project, id: string): Promise<TriggerRow> {
    const trigger = await this.changeable(project, id);
    await this.parts.core.store.write((tx) => tx.remove(tables.triggers, { id }));
    if (trigger.kind === "webhook") await this.webhooks.forget(trigger);
    return trigger;
  }

  receive(source: string, delivery: Delivery): Promise<string | undefined> {
    return this.webhooks.receive(source, delivery);
  }

  /** Call it in the write that settles the event. */
  pipelineFailed(tx: Tx, project: Project, failure: PipelineFailure): Promise<void> {
    return this.gitlab.pipelineFailed(tx, project, failure);
  }

  /** What a schedule would be, without storing it. */
  preview(words: ScheduleWords) {
    const now = Date.now();
    const schedule = readSchedule(words, this.parts.core.settings.timezone, now);
    firstTime(schedule, now);
    return this.describe(schedule);
  }

  /** A schedule for people and programs to read: `next` has instants, and `nextLocal` the same on its own clock. */
  describe(schedule: Schedule, count?: number) {
    const { timezone, until } = schedule;
    const times = nextTimes(schedule, Date.now(), count);
    return {
      ...("cron" in schedule ? { cron: schedule.cron } : { at: iso(schedule.at) }),
      timezone,
      until: until === undefined ? null : iso(until),
      sentence: { en: sentenceOf(schedule, wording("en")), "zh-CN": sentenceOf(schedule, wording("zh-CN")) },
      next: times.map(iso),
      nextLocal: times.map((time) => stamp(time, timezone)),
    };
  }

  /** Or they would run, as their owners, whatever is next given that name. */
  private async removeAll(tx: Tx, { id: projectId }: Project, automation: string): Promise<void> {
    const where = { projectId, automation, ownerId: Not(IsNull()) };
    const webhooks = await tx.all(tables.triggers, { ...where, kind: "webhook" });
    await tx.remove(tables.triggers, where);
    // A sealed secret that is left behind opens nothing.
    for (const webhook of webhooks) tx.onCommit(() => void this.webhooks.forget(webhook).catch(() => {}));
  }

  private async changeable(project: Project, id: string): Promise<TriggerRow> {
    const trigger = await this.find(id);
    if (trigger?.projectId !== project.id) throw new Problem((t) => t.schedule.noSuch(id), "NOT_FOUND");
    if (!trigger.ownerId) throw new Problem((t) => t.schedule.readOnly(id), "PERMISSION_DENIED");
    return trigger;
  }

  private async change(trigger: TriggerRow, changes: Partial<TriggerRow>): Promise<TriggerRow> {
    await this.parts.core.store.write(async (tx) => {
      await tx.update(tables.triggers, { id: trigger.id }, changes);
      tx.announce(this.rescheduled, null);
    });
    return { ...trigger, ...changes };
  }

  /** A project that config.yaml names may be bound from chat later, or be on a host that is down now. */
  private awaitProjects(): void {
    if (this.declared.complete) return;
    this.retrying = setTimeout(() => {
      this.declared
        .retry()
        .catch((error) => this.parts.core.log.error({ cause: messageOf(error) }, "Triggers could not be stored"))
        .finally(() => this.awaitProjects());
    }, missingProjectMs).unref();
  }
}

const iso = (time: number) => new Date(time).toISOString();
