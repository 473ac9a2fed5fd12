import { setTimeout as sleep } from "node:timers/promises";
import type { Route } from "../http/route.ts";
import type { HttpServer } from "../http/server.ts";
import { backOffMs, messageOf, type Settings, waitAtMost } from "../model/index.ts";
import { createDeckhand, type Deckhand, type DeckhandOptions } from "./deckhand.ts";

export interface ServerOptions extends DeckhandOptions {
  /** Routes besides the API's. False leaves out the API, the webhooks and the console. */
  http: Route[] | false;
}

/** How long a stop waits for a try at joining again, which may be waiting for a database that does not answer. */
const rejoinPatienceMs = 3000;

/** Deckhand behind its HTTP server, for as long as the process runs. A node that loses its cluster is made anew. */
export class Server {
  /** The file that holds a password which was made at the first start. */
  passwordFile?: string;
  private http?: HttpServer;
  private starting?: Promise<void>;
  private rejoining?: Promise<void>;
  private stopping?: Promise<void>;

  private constructor(
    /** The present one, and its settings, which gain what is set in the console. */
    public deckhand: Deckhand,
    public settings: Settings,
    private readonly fixed: Settings,
    private readonly options: ServerOptions,
  ) {}

  static async open(fixed: Settings, options: ServerOptions): Promise<Server> {
    const settings = { ...fixed };
    return new Server(await createDeckhand(settings, options), settings, fixed, options);
  }

  get url(): string | undefined {
    return this.http?.url;
  }

  start(): Promise<void> {
    return (this.starting ??= (async () => {
      // First, because a platform may call its webhook as soon as it is connected.
      if (this.options.http)
        this.http = await (await import("../http/server.ts")).serve(this.deckhand, this.settings, this.options.http);
      await this.work();
    })());
  }

  stop(): Promise<void> {
    return (this.stopping ??= (async () => {
      await Promise.allSettled([this.starting]);
      await waitAtMost(rejoinPatienceMs, Promise.resolve(this.rejoining));
      await this.http?.close();
      await this.deckhand.stop();
    })());
  }

  private async work(): Promise<void> {
    const { deckhand, http } = this;
    const { lost } = deckhand.cluster;
    [this.passwordFile] = await Promise.all([
      http && deckhand.services.credentials.password.ensure(),
      deckhand.start(),
    ]);
    lost.throwIfAborted();
    lost.addEventListener("abort", () => this.stopping || void (this.rejoining = this.rejoin(lost.reason)));
  }

  private async rejoin(cause: unknown): Promise<void> {
    const { log } = this.deckhand;
    for (let failures = 1, told = ""; !this.stopping; failures++) {
      if (messageOf(cause) !== told) log.error({ cause: (told = messageOf(cause)) }, "Joining the cluster again");
      await Promise.allSettled([this.http?.standBy(), this.deckhand.stop()]);
      try {
        const settings = { ...this.fixed };
        [this.deckhand, this.settings] = [await createDeckhand(settings, this.options), settings];
        if (this.stopping) return await this.deckhand.stop();
        await this.http?.resume(this.deckhand, settings);
        await this.work();
        return log.info({}, "Joined the cluster again");
      } catch (error) {
        cause = error;
        await sleep(backOffMs(failures, 2000));
      }
    }
  }
}
