import { LRUCache } from "lru-cache";
import { z } from "zod";
import { dayMs, type Log, messageOf, minuteMs } from "../../src/model/index.ts";
import type { FeishuApi } from "./api.ts";
import { codes, hasCode } from "./error.ts";

const botInfo = z.object({ bot: z.object({ open_id: z.string().min(1) }) });
const userInfo = z.object({ data: z.object({ user: z.object({ name: z.string().optional() }) }) });

/** Who the bot is, and what people are called. */
export class Directory {
  private bot?: Promise<string>;
  private namesAvailable = true;
  private readonly users = new LRUCache<string, { name?: string }>({
    max: 10_000,
    ttl: dayMs,
    ignoreFetchAbort: true,
    fetchMethod: (id, _, { options }) =>
      this.fetchUser(id).catch((error: unknown) => {
        options.ttl = 10 * minuteMs;
        if (hasCode(error, codes.unavailable)) this.namesAvailable = false;
        this.log.info({ cause: messageOf(error) }, "A Feishu user's name could not be read");
        return {};
      }),
  });

  constructor(
    private readonly api: FeishuApi,
    private readonly log: Log,
  ) {}

  /** The bot's open id. It is fetched once, or again after a failure. */
  readonly botId = (): Promise<string> => {
    return (this.bot ??= this.api.call({ method: "GET", url: "/open-apis/bot/v3/info" }, botInfo).then(
      ({ bot }) => bot.open_id,
      (error: unknown) => {
        this.bot = undefined;
        throw error;
      },
    ));
  };

  /** Never throws: a name needs an optional scope, and nothing depends on it. */
  async nameOf(id: string): Promise<string | undefined> {
    return this.namesAvailable ? (await this.users.fetch(id))?.name : undefined;
  }

  private async fetchUser(id: string): Promise<{ name?: string }> {
    // A turn is waiting, so the timeout is short.
    const request = { method: "GET", url: `/open-apis/contact/v3/users/${id}`, timeout: 2000 };
    return (await this.api.call({ ...request, params: { user_id_type: "open_id" } }, userInfo)).data.user;
  }
}
