import { ownPostgres, postgresDatabase } from "./database.ts";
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

/** Three `nodes` that start at once, on a `postgres` server that the test may stop. Slack sends to each in turn. */
export async function threeNodes(options = {}) {
  const postgres = await ownPostgres();
  const cast = await cluster("slack", { ...options, database: { url: postgres.url }, started: false });
  cast.chat.spreadOverSockets();
  const [, ...others] = await Promise.all([cast.bot.start(), cast.addNode(), cast.addNode()]);
  return { ...cast, postgres, nodes: [cast.bot, ...others] };
}

/** Whether a node answers 200 on /readyz, as a load balancer asks. */
export const isReady = (node) => statusOf(node, "/readyz").then((status) => status === 200);

/** Nothing, if the connection fails. */
export async function statusOf(node, path) {
  const response = await fetch(node.url + path, { signal: AbortSignal.timeout(5000) }).catch(() => {});
  await response?.body.cancel();
  return response?.status;
}
