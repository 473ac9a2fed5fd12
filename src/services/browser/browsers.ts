import type { WebSocket } from "ws";
import { notPaired } from "../../browser/addresses.ts";
import type { Relay } from "../../browser/relay.ts";
import type { Topic } from "../../cluster/index.ts";
import { messageOf, type Person, Problem, refOf, type Tool } from "../../model/index.ts";
import { loadFile, type Reader, tables, type Tx } from "../../store/index.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";
import type { TurnScope } from "../turns/hooks.ts";
import { browserApprovals } from "./approvals.ts";
import { Pairings } from "./pairings.ts";
import { Whereabouts } from "./whereabouts.ts";

/** Everything that works a browser, which is loaded when one first connects or its owner's turn begins. */
const driving = () => import("./driving.ts");

/** People's own browsers, and whose turns may use them. */
export class Browsers {
  readonly pairings: Pairings;
  /** Where the console is, which no agent may visit; the address to pair with comes first. The HTTP server says. */
  console = () => ({ urls: [] as string[], port: this.core.settings.server.port });
  private relay?: Relay;
  private readonly whereabouts: Whereabouts;
  private readonly unpaired: Topic<string>;

  constructor(
    private readonly core: Core,
    private readonly basics: Basics,
  ) {
    this.pairings = new Pairings(core.store);
    this.whereabouts = new Whereabouts(core.cluster, (id) => this.relay?.moved(id));
    this.unpaired = core.cluster.topic("browser unpaired", (id) => this.relay?.forget(id));
    for (const kind of browserApprovals) basics.approvals.define(kind);
    basics.turns.hook({
      machine: (tx, scope) => this.machineFor(tx, scope),
      tools: (scope, ended) => this.toolsFor(scope, ended),
    });
  }

  /** Where an extension is told to connect. */
  get address(): string {
    return this.console().urls[0] ?? "";
  }

  async list(person: Person) {
    return (await this.pairings.of(person.id)).map(({ id, name, sites, pairedAt }) => {
      return { id, name, sites, pairedAt, connected: this.whereabouts.isConnected(id) };
    });
  }

  async unpair(personId: string, id: string): Promise<void> {
    await this.core.store.write(async (tx) => {
      await this.pairings.remove(tx, personId, id);
      tx.announce(this.unpaired, id);
    });
  }

  /** A session is open to its project unless it is made someone's own. */
  async reserveSession(id: string, { id: personId }: Person): Promise<void> {
    await this.core.store.write((tx) => tx.put(tables.directChats, { chat: refOf("web", id), personId }));
  }

  /** To anyone but its owner, it is not there. */
  async screenshot({ id: personId }: Person, fileId: string): Promise<Buffer> {
    const { store } = this.core;
    if (!(await store.find(tables.browserScreenshots, { fileId, personId })))
      throw new Problem((t) => t.browser.noScreenshot, "NOT_FOUND");
    return loadFile(store, { id: fileId, name: "" });
  }

  /** Takes a socket whose first message this is, if that proves which browser it is. */
  async greet(socket: WebSocket, first: unknown): Promise<void> {
    const { hello, parseMessage } = await driving();
    const said = parseMessage(hello, first);
    if (!said) return socket.close(1008);
    await this.core.cluster.catchUp();
    const fresh = said.code ? await this.pairings.redeem(said.code, said.name) : undefined;
    const browser = fresh?.browser ?? (await this.pairings.withToken(said.token ?? ""));
    if (!browser || !(await this.pairings.arrive(browser.id))) return socket.close(notPaired);

    const [relay, owner] = await Promise.all([this.loadRelay(), this.basics.people.get(browser.personId)]);
    if (socket.readyState !== socket.OPEN) return;
    const unpair = () =>
      this.unpair(owner.id, browser.id).catch((error) =>
        this.core.log.warn({ cause: messageOf(error) }, "A browser was not unpaired"),
      );
    const connection = relay.connect(browser.id, socket, said.address, unpair);
    connection.tell({ type: "welcome", generation: connection.generation, owner: owner.name, token: fresh?.token });
  }

  private async loadRelay(): Promise<Relay> {
    const { Relay } = await driving();
    return (this.relay ??= new Relay(this.whereabouts));
  }

  /** Where the browser is, or else where it last was, which is where it is likeliest to come back. */
  private async machineFor(tx: Tx, scope: TurnScope) {
    const usable = await this.usableBy(scope, tx);
    return (usable.find(({ id }) => this.whereabouts.isConnected(id)) ?? usable[0])?.machine;
  }

  private async usableBy(scope: TurnScope, from: Reader): Promise<tables.BrowserRow[]> {
    const paired = scope.turn.personId ? await this.pairings.of(scope.turn.personId) : [];
    return paired.length > 0 && (await this.isOwn(scope, from)) ? paired : [];
  }

  private async toolsFor(scope: TurnScope, ended: AbortSignal): Promise<Tool[]> {
    const paired = await this.usableBy(scope, this.core.store);
    if (!paired[0]) return [];

    const [{ browserTools, Session }, relay] = await Promise.all([driving(), this.loadRelay()]);
    const { core, basics } = this;
    const owner = await basics.people.get(paired[0].personId);
    const browserIds = paired.map(({ id }) => id);
    return browserTools(
      new Session({ core, basics, relay, scope, owner, browserIds, ended, console: () => this.console() }),
    );
  }

  /** Whether its person started it, by a message or a schedule, and nobody else sees what comes of it. */
  private async isOwn({ turn, thread }: TurnScope, from: Reader): Promise<boolean> {
    const chat = turn.cardAt && refOf(turn.cardAt.platform, turn.cardAt.chat);
    const direct = chat && (await from.find(tables.directChats, { chat }));
    if (!direct || direct.personId !== turn.personId) return false;
    const run = await from.find(tables.runs, { id: turn.runId });
    // A mention is placed before its run is stored.
    if (!run || run.kind === "mention") return thread.chat === chat;
    return run.flow?.origin === "schedule" && !run.flow.callback && run.personId === turn.personId;
  }
}
