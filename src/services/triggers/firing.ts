import { atLeast, dayMs, type Markdown, notice, Problem, type Project, splitRef } from "../../model/index.ts";
import { tables, type Tx } from "../../store/index.ts";
import type { createAutomations } from "../automations/index.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";

export type Parts = Basics & ReturnType<typeof createAutomations> & { core: Core };
export type TriggerRow = tables.TriggerRow;
type Write = (tx: Tx) => Promise<void>;

/** One time, delivery or event. */
export interface Occasion {
  /** Its run's id. */
  id: string;
  late?: boolean;
  event?: string;
  /** Values for the parameters that the trigger leaves open. Others are ignored. */
  fields?: Record<string, unknown>;
}

/** Turns a trigger into the write that starts its run, or that records why there is none. */
export class Firing {
  constructor(private readonly parts: Parts) {}

  /** Throws if trying again may help, or if a webhook's sender should hear what was wrong. */
  async prepare(trigger: TriggerRow, { fields = {}, ...occasion }: Occasion): Promise<Write> {
    const { projects, people, members, automations, runs } = this.parts;
    const project = await projects.get(trigger.projectId);
    const t = projects.wording(project);
    if (trigger.paused) return async (tx) => this.skip(tx, trigger, occasion.id, t.schedule.skippedPaused);
    const person = trigger.ownerId ? await people.get(trigger.ownerId) : undefined;
    if (person && !atLeast(await members.rankOf(project, person), "maintainer"))
      return this.stop(project, trigger, occasion.id, t.schedule.ownerLostRole(person.name));

    try {
      const automation = await automations.get(project, trigger.automation);
      const filled = Object.entries(fields).filter(([name]) => Object.hasOwn(automation.params, name));
      const request = { ...occasion, project, person, deliverTo: trigger.deliverTo ?? undefined, origin: trigger.kind };
      return await runs.prepare(request, automation, { ...Object.fromEntries(filled), ...trigger.params });
    } catch (error) {
      if (!(error instanceof Problem) || trigger.kind === "webhook") throw error;
      return this.stop(project, trigger, occasion.id, error.say(t));
    }
  }

  skip(tx: Tx, { projectId, automation: name, ownerId: personId }: TriggerRow, id: string, why: string): void {
    this.parts.runs.recordSkipped(tx, { id, projectId, name, personId }, why);
  }

  /** Pauses it and tells its chat. One in config.yaml cannot be resumed, so it goes on, and complains once a day. */
  private async stop(project: Project, trigger: TriggerRow, runId: string, why: Markdown): Promise<Write> {
    const { core, projects, bindings } = this.parts;
    const { id, automation, ownerId, deliverTo } = trigger;
    const words = projects.wording(project).schedule;
    const chats = await bindings.chatsOf(project);
    const chat = chats.find((it) => it === deliverTo) ?? chats[0];
    const key = ownerId ? `trigger:${runId}` : `trigger:${id}:${Math.floor(Date.now() / dayMs)}`;
    const view = notice(ownerId ? words.stopped(id, automation, why) : words.cannotRun(automation, why), "warning");
    return async (tx) => {
      this.skip(tx, trigger, runId, why);
      if (ownerId) await tx.update(tables.triggers, { id }, { paused: true, nextAt: null });
      if (!chat) return;
      const { platform, id: chatId } = splitRef(chat);
      await core.outbox.post(tx, { key, projectId: project.id, to: { platform, chat: chatId }, view });
    };
  }
}
