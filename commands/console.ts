import { defineCommand } from "../src/dispatcher/index.ts";
import { paragraphs, Problem } from "../src/model/index.ts";

/** Elsewhere, as in a console's session, others may read a direct chat, or it may be a narrow token that asks. */
const privatePlatforms = ["slack", "feishu"];

export const signInLink = defineCommand({
  name: "console",
  role: "viewer",
  needs: "project",
  summary: (t) => t.tunnel.summary,
  async run({ actor, direct, replyTo, project, services, t }) {
    if (!direct || !privatePlatforms.includes(replyTo.platform)) return t.tunnel.askPrivately;
    // The console shows the threads of all the project's chats, and a guest was let into only some.
    if (actor.platformRole === "viewer" && (await services.members.rankOf(project, actor.person)) === "anyone")
      throw new Problem(() => t.tunnel.notForGuests(actor.ref), "PERMISSION_DENIED");
    // Roles that were given are looked up at each call, so the link carries only what the platform gives.
    const { url } = await services.credentials.link(actor.person, actor.platformRole ?? "viewer");
    const local = ["127.0.0.1", "[::1]", "localhost"].includes(new URL(url).hostname);
    return paragraphs(t.tunnel.link(url), local ? t.tunnel.localOnly : "");
  },
});
