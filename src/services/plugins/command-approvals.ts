import {
  type Address,
  type Approval,
  type Click,
  dayMs,
  fence,
  literal,
  type Message,
  paragraphs,
  type Person,
  Problem,
  type Project,
} from "../../model/index.ts";
import { tables, type Tx } from "../../store/index.ts";
import type { Approvals } from "../approvals/approvals.ts";
import type { Core } from "../core.ts";

export interface CommandSubject {
  /** What asked for it, to be put through the inbox again. */
  event: Message | Click;
  /** The command as it will be run, and as people are shown it. */
  line: string;
  shown: string;
  asker: string;
  started?: boolean;
}

const kind = "command";

/** Commands that wait for a maintainer. An approved one comes back as an event, and is run at most once. */
export class CommandApprovals {
  constructor(
    private readonly core: Core,
    private readonly approvals: Approvals,
  ) {
    const putBack = core.jobs.define<{ id: string }>("run-approved-command", async ({ id }) => {
      const { subject } = (await core.store.get(tables.approvals, { id })) as Approval<CommandSubject>;
      await core.receive({ ...subject.event, id: `approved/${id}`, approval: id });
    });
    approvals.define<CommandSubject>({
      name: kind,
      expiresAfterMs: dayMs,
      describe: ({ shown }) => shown,
      view({ status, subject }, { approvers, rejecter }, t) {
        const names = (rejecter ? [rejecter] : approvers).map(({ name }) => literal(name));
        return {
          title: t.approval.toolTitle[status],
          tone: status === "pending" ? "warning" : status === "approved" ? "success" : "info",
          body: paragraphs(
            fence(subject.shown),
            status === "pending" ? t.plugin.needsMaintainer : t.approval.outcome(status, names),
          ),
          footer: t.approval.askedFor(subject.asker),
        };
      },
      async settled(tx, { id, status }) {
        if (status === "approved") await putBack(tx, id, { id });
      },
    });
  }

  async ask(tx: Tx, id: string, from: { project: Project; person: Person; at: Address }, subject: CommandSubject) {
    const who = { projectId: from.project.id, requesterId: from.person.id };
    const cardAt = { ...from.at, only: undefined };
    await this.approvals.request(tx, { id, kind, ...who, runId: null, needed: 1, cardAt, subject });
  }

  async approved(id: string): Promise<Approval<CommandSubject>> {
    const approval = await this.core.store.find(tables.approvals, { id, kind, status: "approved" });
    if (!approval) throw new Problem((t) => t.approval.unknown(id));
    return approval as Approval<CommandSubject>;
  }

  /** Throws if it was begun before, since nobody knows how far that got. */
  async begin(id: string): Promise<void> {
    const before = await this.core.store.write(async (tx) => {
      const { subject } = (await tx.get(tables.approvals, { id })) as Approval<CommandSubject>;
      await tx.update(tables.approvals, { id }, { subject: { ...subject, started: true } });
      return subject;
    });
    if (before.started) throw new Problem((t) => t.plugin.interrupted(before.shown));
  }
}
