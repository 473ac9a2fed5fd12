import { idFrom, type Person, Problem, type Project, refOf, type Thread, unfinished } from "../../model/index.ts";
import { In, loadFile, Not, Raw, tables, type Tx } from "../../store/index.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";
import { noAgent } from "../threads/threads.ts";
import { Cards } from "./cards.ts";
import { Live } from "./live.ts";
import { type Part, Recording } from "./recording.ts";
import { scrubbed } from "./scrubbed.ts";
import { snapshot } from "./snapshot.ts";

/** A thread as the web sees it. The one without a thread holds the cards of a project's runs that have no chat. */
export interface Session {
  id: string;
  project: Project;
  thread?: Thread;
}

/** How long `cancel` waits for tools to end. */
const stoppingMs = 15_000;

/** Every platform's threads, for the API and the console. */
export class Sessions {
  readonly cards: Cards;
  private readonly live: Live;
  /** For each session, the message that is on its way to becoming a turn. */
  private readonly arriving = new Map<string, string>();

  constructor(
    private readonly core: Core,
    private readonly basics: Basics,
  ) {
    this.live = new Live(core, basics);
    this.cards = new Cards(core, (chat, card) => this.live.show(chat, card));
  }

  async create(id: string, project: Project, { backend, name = "" }: { backend?: string; name?: string }) {
    const { threads } = this.basics;
    const draft = { id, project, name, chat: refOf("web", id), backend: threads.backendFor(project, backend) };
    await this.core.store.write(async (tx) => {
      if (!(await tx.find(tables.threads, { id }))) tx.insert(tables.threads, threads.prepare(tx, draft));
    });
  }

  /** Throws for one that is in someone else's direct chat, as for one that is not there. */
  async get(id: string, person: Person): Promise<Session> {
    const { projects } = this.basics;
    const thread = await this.core.store.find(tables.threads, { id });
    if (thread && (await this.shows(thread, person)))
      return { id, thread, project: await projects.get(thread.projectId) };
    const project = (await projects.all()).find((each) => idFrom(each.id, "runs") === id);
    if (!project) throw new Problem((t) => t.api.noSession(id), "NOT_FOUND");
    return { id, project };
  }

  async shows({ chat }: Thread, person: Person): Promise<boolean> {
    return chat !== null && !(await this.isPrivate(chat, person));
  }

  /** Whether it is someone else's direct chat. */
  async isPrivate(chat: string, person: Person): Promise<boolean> {
    const direct = await this.core.store.find(tables.directChats, { chat });
    return direct !== undefined && direct.personId !== person.id;
  }

  /** The most recently active first. `after` is the last thread of the page before. */
  async list(projects: Project[], person: Person, take: number, after?: Pick<Thread, "id" | "activeAt">) {
    const { store } = this.core;
    const open = "NOT IN (SELECT chat FROM direct_chats WHERE person_id <> :person)";
    const where = {
      projectId: In(projects.map(({ id }) => id)),
      backend: Not(noAgent),
      chat: Raw((chat) => `${chat} IS NOT NULL AND ${chat} ${open}`, { person: person.id }),
      ...(after && { activeAt: Raw((at) => `(${at}, id) < (:activeAt, :id)`, after) }),
    };
    return store.all(tables.threads, where, { order: { activeAt: "DESC", id: "DESC" }, take });
  }

  /** Marks a chat as one person's own, in the write that handles a message from it. */
  async noteDirect(tx: Tx, chat: string, person: Person): Promise<void> {
    const known = await this.core.store.find(tables.directChats, { chat });
    if (known?.personId !== person.id) await tx.put(tables.directChats, { chat, personId: person.id });
  }

  /** Sends a message unless the session is busy. One that is sent again under its id does not find itself in the way. */
  async whenFree(thread: Thread, id: string, send: () => Promise<void>): Promise<void> {
    const busy = new Problem((t) => t.api.busy, "BUSY");
    if ((this.arriving.get(thread.id) ?? id) !== id) throw busy;
    this.arriving.set(thread.id, id);
    try {
      await this.core.cluster.exclusively(`message to ${thread.id}`, async () => {
        if (((await this.basics.turns.current(thread))?.id ?? id) !== id) throw busy;
        await send();
      });
    } finally {
      if (this.arriving.get(thread.id) === id) this.arriving.delete(thread.id);
    }
  }

  /** Stops the running turn and those that wait, and resolves when they have ended. Says whether there were any. */
  async cancel({ id: threadId, project }: Session, person: Person): Promise<boolean> {
    const where = { threadId, status: In(unfinished) };
    const turns = await this.core.store.all(tables.turns, where, { order: { seq: "DESC" } });
    await Promise.all(turns.map(({ id }) => this.basics.turns.stop(project, id, person)));
    const patience = AbortSignal.timeout(stoppingMs);
    for (const turn of turns) for await (const _ of (await this.live.of(turn)).play(patience));
    return turns.length > 0;
  }

  snapshot(session: Session) {
    return snapshot(this.core, this.cards, session);
  }

  /** A file that one of the session's cards carries. */
  async file(session: Session, id: string): Promise<{ name: string; content: Buffer }> {
    const cards = await this.cards.inChat(session.id, 1000);
    const file = cards.flatMap(({ card }) => card.files ?? []).find((each) => each.id === id);
    if (!file) throw new Problem((t) => t.api.noFile, "NOT_FOUND");
    return { name: file.name, content: await loadFile(this.core.store, file) };
  }

  /** The id of the turn that is running, else of the latest. */
  async latest({ id: threadId, thread }: Session): Promise<string | undefined> {
    const current = thread && (await this.basics.turns.current(thread));
    return (current ?? (await this.core.store.find(tables.turns, { threadId }, { seq: "DESC" })))?.id;
  }

  /** The answer to a message: its turn's parts, or its command's reply. `take` tells one recording from another. */
  async answer(
    session: Session,
    id: string,
    signal: AbortSignal,
  ): Promise<{ take: string; parts: AsyncIterable<Part> }> {
    const turn = await this.core.store.find(tables.turns, { id, threadId: session.id });
    const recording = turn ? await this.live.of(turn) : await this.reply(session, id);
    return { take: recording.take, parts: scrubbed(recording.play(signal), this.core.secrets) };
  }

  private async reply(session: Session, id: string): Promise<Recording> {
    const card = await this.cards.posted(session.id, `reply:${id}`);
    const text = card?.body ?? "";
    const failed = card?.tone === "error";
    const done: Part = { type: "done", status: failed ? "failed" : "completed", text, error: failed ? text : null };
    return new Recording(card ? [{ type: "card", card }, done] : [done], "reply");
  }
}
