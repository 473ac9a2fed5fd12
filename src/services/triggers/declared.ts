import type { Topic } from "../../cluster/index.ts";
import { type Automation, idFrom, messageOf, type Project, type Trigger } from "../../model/index.ts";
import { IsNull, tables } from "../../store/index.ts";
import { checkCron } from "./cron.ts";
import type { Parts, TriggerRow } from "./firing.ts";
import { readEnd } from "./read-schedule.ts";
import { nextTime, type Schedule } from "./schedule.ts";
import { checkZone } from "./wall-clock.ts";

/** Keeps a row for each trigger in config.yaml, so that a schedule's place outlives a restart. */
export class Declared {
  /** Each webhook's secret, by its source. */
  readonly secrets = new Map<string, string>();
  /** False while the project of some trigger cannot be found. */
  complete = false;
  private storing?: Promise<void>;

  constructor(
    private readonly parts: Parts,
    private readonly rescheduled: Topic<null>,
  ) {
    for (const trigger of parts.core.settings.automations.flatMap(({ triggers }) => triggers))
      if ("webhook" in trigger) this.secrets.set(trigger.webhook.toLowerCase(), trigger.secret);
  }

  /** Resolves once the rows agree with the file. */
  stored(): Promise<void> {
    return (this.storing ??= this.store().catch((error) => {
      this.storing = undefined;
      throw error;
    }));
  }

  /** Looks again for the projects that were missing. */
  async retry(): Promise<void> {
    await this.stored();
    if (!this.complete) await this.store();
  }

  private async store(): Promise<void> {
    const { store, settings } = this.parts.core;
    const now = Date.now();
    const wanted = new Map<string, TriggerRow>();
    let complete = true;
    for (const automation of settings.automations.filter(({ triggers }) => triggers.length > 0)) {
      const project = await this.projectOf(automation);
      complete &&= project !== undefined;
      for (const trigger of automation.triggers) {
        const row = project && this.rowOf(project, automation, trigger, now);
        if (row) wanted.set(row.id, row);
      }
    }

    await store.write(async (tx) => {
      const known = new Set((await tx.all(tables.triggers, { ownerId: IsNull() })).map(({ id }) => id));
      for (const id of known) if (!wanted.has(id)) await tx.remove(tables.triggers, { id });
      for (const row of [...wanted.values()].filter(({ id }) => !known.has(id))) {
        tx.insert(tables.triggers, { ...row, nextAt: row.schedule && nextTime(row.schedule, now) });
        tx.announce(this.rescheduled, null);
      }
    });
    this.complete = complete;
  }

  private async projectOf({ name: automation, project }: Automation): Promise<Project | undefined> {
    const { core, projects, bindings } = this.parts;
    const name = project ?? core.settings.projects[0]?.name ?? "";
    try {
      const found = (await projects.named(name)) ?? (await bindings.named(name));
      if (!found) throw new Error("There is no project of this name");
      return found;
    } catch (error) {
      core.log.warn({ automation, project: name, cause: messageOf(error) }, "Triggers are waiting for their project");
      return undefined;
    }
  }

  /** The id comes from what it says, so one that is moved in the file is the same, and one that is edited is new. */
  private rowOf(project: Project, { name }: Automation, trigger: Trigger, now: number): TriggerRow {
    const when =
      "cron" in trigger
        ? { kind: "schedule" as const, schedule: this.scheduleOf(trigger, now), source: null }
        : "webhook" in trigger
          ? { kind: "webhook" as const, schedule: null, source: trigger.webhook.toLowerCase() }
          : { kind: "gitlab" as const, schedule: null, source: trigger.gitlab };
    const said = {
      projectId: project.id,
      automation: name,
      ...when,
      params: this.parts.core.secrets.scrubAll(trigger.params),
    };
    const state = { deliverTo: null, ownerId: null, paused: false, nextAt: null, createdAt: now };
    return { id: idFrom(JSON.stringify(said)), ...said, ...state };
  }

  private scheduleOf({ cron, timezone: zone, until }: Extract<Trigger, { cron: string }>, now: number): Schedule {
    const timezone = zone ? checkZone(zone) : this.parts.core.settings.timezone;
    return { cron: checkCron(cron), timezone, until: until ? readEnd(until, timezone, now) : undefined };
  }
}
