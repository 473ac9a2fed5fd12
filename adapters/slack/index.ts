import { addAbortListener } from "node:events";
import { ZodError } from "zod";
import { renderSlack, type SlackPage } from "../../renderers/slack.ts";
import type { Adapter, AdapterHost } from "../../src/model/adapter.ts";
import { messageOf } from "../../src/model/problem.ts";
import type { SlackSettings } from "../../src/model/settings.ts";
import { SlackApi } from "./api.ts";
import { download } from "./download.ts";
import { threadBefore } from "./history.ts";
import { normalise } from "./normalise.ts";
import { outbound } from "./outbound.ts";
import { directory, namer } from "./people.ts";
import { rates } from "./rates.ts";
import { answerWebhook } from "./webhook.ts";

/** Slack, over Socket Mode when there is an app token and over HTTP otherwise. Answers stream as edits. */
export function slackAdapter(settings: SlackSettings, host: AdapterHost): Adapter<SlackPage> {
  const { botToken, appToken, signingSecret } = settings;
  for (const secret of [botToken, appToken, signingSecret]) host.secrets.add(secret);
  const api = new SlackApi(settings, host);
  const profileOf = directory(api);

  async function accept(payload: unknown): Promise<void> {
    const event = await normalise(payload, api.self);
    if (event) await host.receive(event);
  }

  return {
    platform: "slack",
    streams: true,

    async listen(connected, signal) {
      let stop!: () => void;
      const stopped = new Promise<void>((resolve) => (stop = resolve));
      const watch = addAbortListener(signal, stop);
      try {
        const [socket] = await Promise.all([appToken && import("./socket.ts"), Promise.race([api.self(), stopped])]);
        if (signal.aborted) return;
        if (appToken && socket) return await socket.listenOnSocket({ appToken, api, host, accept }, connected, signal);
        connected();
        await stopped;
      } finally {
        watch[Symbol.dispose]();
      }
    },

    async webhook(request) {
      try {
        return await answerWebhook(request, signingSecret, accept);
      } catch (error) {
        host.log.warn({ error: messageOf(error) }, "A Slack event was not acknowledged");
        return { status: error instanceof ZodError ? 400 : 503 };
      }
    },

    async identify({ sender }) {
      const profile = await profileOf(sender.id);
      return sender.external ? { ...profile, role: "viewer" } : profile;
    },
    withNames: namer(api, profileOf),
    history: (message, after) => threadBefore(api, profileOf, message, after),
    download: (file, maxBytes) => download(api, botToken, file, maxBytes),

    render: renderSlack,
    ...outbound(api),
    rates,
  };
}
