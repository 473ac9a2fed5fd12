import { KeyedQueue, newId } from "../model/index.ts";

/** One Deckhand among those that share a database. */
export interface Node {
  /** New each time it joins, so nothing that an earlier life held is taken to be its own. */
  id: string;
  /** Its data folder's id, which outlives restarts. */
  machine: string;
  /** Where people reach it. */
  address: string;
  /** It takes new work: it has finished starting, and is not stopping. */
  ready: boolean;
}

/** One kind of news between nodes. `Tx.announce` sends what must be heard, with the write that it is about. */
export interface Topic<News> {
  readonly name: string;
  /** Passing news, for the other nodes only. Resolves once all that was sent before it has been heard here. */
  tell(news: News): Promise<void>;
}

export type Announcement = [topic: string, news: unknown];

/** The topic on which a node hears that another has gone, leaving its work. It may hear so more than once. */
export const departures = "departure";

/** How the writes of one transaction begin and end. */
export interface Transaction {
  /** Who is in the cluster. One that is missing here has written all that it ever will. */
  nodes: Node[];
  /** Whether BEGIN has been sent. */
  begun: boolean;
  commit?(news: Announcement[]): Promise<void>;
  rollBack?(): Promise<unknown>;
}

/** This node, and its ways to work with the others. On SQLite there are none, and this class is all there is. */
export class Cluster {
  readonly self: Node;
  /** Whether other nodes can join, and so whether what they would need must be in the database. */
  readonly shared: boolean = false;
  /** The others, as of a second ago. A write decides by `Tx.nodes`, which is exact. */
  peers: Node[] = [];
  protected readonly life = new AbortController();
  private readonly listeners = new Map<string, (news: never) => unknown>();
  private readonly turns = new KeyedQueue();

  constructor(machine: string, address: string) {
    this.self = { id: newId(), machine, address, ready: false };
  }

  /** Aborts when this node is no longer a member. From then on it can write nothing, and others have its work. */
  get lost(): AbortSignal {
    return this.life.signal;
  }

  /** The node that is running on a machine. */
  nodeOn(machine: string | null | undefined): Node | undefined {
    return [this.self, ...this.peers].find((node) => node.machine === machine);
  }

  /** News that was announced and not acted on would strand work, so a node whose `hear` fails leaves and joins anew. */
  topic<News>(name: string, hear: (news: News) => unknown): Topic<News> {
    this.listeners.set(name, hear);
    return { name, tell: (news) => this.send([name, news]) };
  }

  hear([topic, news]: Announcement): void {
    const listener = this.listeners.get(topic);
    (async () => listener?.(news as never))().catch((error: unknown) => this.fail(error));
  }

  /** Runs work that shares a key one piece at a time, on all nodes. */
  exclusively<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    return this.turns.run(key, async () => {
      const release = await this.claim([key]);
      return work().finally(release);
    });
  }

  /**
   * Waits for one of these locks, and resolves to the way to give it up. It keeps other nodes out: holding this node's
   * own callers to the number of locks is the caller's part. `politely` lets those who are waiting already go first.
   */
  async claim(_keys: string[], _options?: { signal?: AbortSignal; politely?: boolean }): Promise<() => void> {
    return () => {};
  }

  /** Resolves once all that other nodes have committed has been heard of, so that no cache here is behind them. */
  async catchUp(): Promise<void> {}

  /** Whether this node is surely still a member. Only then may it post, push or merge. */
  get sure(): boolean {
    return true;
  }

  /** Resolves when it is `sure`, and throws if it has been replaced, as after a freeze. */
  async confirm(): Promise<void> {}

  async describe(changes: Partial<Pick<Node, "address" | "ready">>): Promise<void> {
    Object.assign(this.self, changes);
  }

  /** Starts a transaction on a connection of the driver's. */
  async open(_connection: () => Promise<unknown>): Promise<Transaction> {
    return { nodes: [this.self], begun: false };
  }

  /** Gives up this node's membership, for a fault that only joining anew is sure to cure. */
  fail(error: unknown): void {
    throw error;
  }

  async leave(): Promise<void> {}

  protected async send(_news: Announcement): Promise<void> {}
}
