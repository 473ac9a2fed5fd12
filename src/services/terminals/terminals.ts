import {
  KeyedQueue,
  messageOf,
  type Person,
  Problem,
  type Project,
  type Rank,
  type Thread,
} from "../../model/index.ts";
import { openPty } from "../../sandbox/index.ts";
import { recordAudit } from "../audit/record.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";
import type { Size, Terminal } from "./terminal.ts";

const mostOpen = 32;

/** People's shells in threads' workspaces. Each person has their own, so that the audit trail knows who typed what. */
export class Terminals {
  private readonly open = new Map<string, Terminal>();
  private readonly opening = new KeyedQueue();

  constructor(
    private readonly core: Core,
    private readonly basics: Basics,
  ) {}

  /** With no sandbox, a shell has the whole machine. */
  get role(): Rank {
    return this.core.sandbox ? "maintainer" : "admin";
  }

  /** Where they are reached, if there can be other nodes. */
  get node(): string | undefined {
    const { shared, self } = this.core.cluster;
    return shared ? self.address : undefined;
  }

  /** The person's terminal in this thread, which is started unless it is running. */
  of(project: Project, thread: Thread, person: Person, size: Size): Promise<Terminal> {
    const key = `${thread.id} ${person.id}`;
    return this.opening.run(key, async () => {
      const { workspaces } = this.basics;
      const holder = workspaces.custody.holder(await workspaces.get(project, thread.workspaceId));
      if (holder) throw new Problem((t) => t.workspace.onOtherNode(holder.address));
      // Also for one that is running: this puts off the tidying of its files.
      const { folder } = await workspaces.open(project, thread.workspaceId);
      const running = this.open.get(key);
      if (running) return running;
      if (this.open.size >= mostOpen) throw new Problem((t) => t.workspace.tooManyTerminals(mostOpen), "BUSY");

      const { store, secrets, sandbox, log } = this.core;
      const onLine = (line: string) => {
        const entry = { projectId: project.id, personId: person.id, detail: `${thread.id}: ${line}` };
        store
          .write((tx) => recordAudit(tx, secrets, { ...entry, action: "terminal input", outcome: "done" }))
          .catch((error) => log.error({ error: messageOf(error) }, "A terminal's input could not be audited"));
      };
      const loaded = await import("./terminal.ts");
      const terminal = new loaded.Terminal(await openPty(folder, sandbox, size), size, {
        scrub: secrets.scrub,
        onLine,
      });
      this.open.set(key, terminal);
      void terminal.ended.then(() => this.open.delete(key));
      return terminal;
    });
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.open.values(), (terminal) => terminal.end()));
  }
}
