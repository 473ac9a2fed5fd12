import { postgresDatabase } from "./database.ts";
import { Bot, team } from "./team.ts";

/**
 * A team whose `bot` is the first node of a cluster. `addNode` starts another, with the same config and a folder of its
 * own. The simulated Slack sends to the node that connected last, and Feishu to each in turn.
 */
export async function cluster(platform, options = {}) {
  const database = options.database ?? (await postgresDatabase());
  const own = (cast) => (typeof options.config === "function" ? options.config(cast) : options.config);
  const cast = await team(platform, { ...options, config: async (it) => ({ database, ...(await own(it)) }) });
  async function addNode() {
    const node = new Bot(cast.bot.config, cast.bot.env, cast.bot.platforms);
    await node.start();
    return node;
  }
  return { ...cast, database, addNode };
}
