import { once } from "node:events";
import { ZodError } from "zod";
import { type FeishuPage, renderFeishu } from "../../renderers/feishu.ts";
import { type Adapter, type AdapterHost, type FeishuSettings, messageOf } from "../../src/model/index.ts";
import { FeishuApi } from "./api.ts";
import { ClickHolds } from "./click-holds.ts";
import { Directory } from "./directory.ts";
import { download, upload } from "./files.ts";
import { History } from "./history.ts";
import { holdConnection } from "./long-connection.ts";
import { editPage, sendPage } from "./messages.ts";
import { normalise } from "./normalise.ts";
import { rates } from "./rates.ts";
import { answerWebhook } from "./webhook.ts";

/** Feishu and Lark, by long connection or webhook. An answer streams as edits of an ordinary card. */
export function feishuAdapter(settings: FeishuSettings, host: AdapterHost): Adapter<FeishuPage> {
  const api = new FeishuApi(settings, host);
  const directory = new Directory(api, host.log);
  const history = new History(api, directory, settings.appId);
  const holds = new ClickHolds(host);

  /** Stores an event, and gives the HTTP status that says how it went. */
  async function store(envelope: unknown): Promise<200 | 400 | 500> {
    try {
      const event = await normalise(envelope, directory.botId);
      if (!event) return 200;
      const card = event.kind === "click" && event.replyTo.thread;
      await (card ? holds.during(card, () => host.receive(event)) : host.receive(event));
      return 200;
    } catch (error) {
      host.log.warn({ cause: messageOf(error) }, "A Feishu event was not stored");
      return error instanceof ZodError ? 400 : 500;
    }
  }

  /** A malformed event is acknowledged, since it would only come back the same. */
  async function receive(envelope: unknown): Promise<object> {
    if ((await store(envelope)) === 500) throw new Error("The event was not stored");
    return {};
  }

  async function run(connected: () => void, signal: AbortSignal): Promise<void> {
    await api.tenantToken();
    // The console saves an app's settings only while it is connected, so an app that has no bot yet must connect too.
    await directory.botId().catch((error: unknown) => {
      host.log.warn({ cause: messageOf(error) }, "The Feishu bot is unknown; mentions are not accepted until it is");
    });
    signal.throwIfAborted();
    if (settings.mode === "websocket") return holdConnection(api, settings, { connected, receive, signal });
    const aborted = once(signal, "abort");
    connected();
    await aborted;
  }

  return {
    platform: "feishu",
    streams: true,

    listen: (connected, signal) =>
      run(connected, signal).catch((error: unknown) => {
        if (!signal.aborted) throw error;
      }),
    webhook:
      settings.mode === "webhook"
        ? (request) => answerWebhook(settings, request, async (event) => ({ status: await store(event), body: {} }))
        : undefined,

    async identify({ sender }) {
      return sender.external ? { role: "viewer" } : { role: "contributor", name: await directory.nameOf(sender.id) };
    },
    history: (message, after) => history.before(message, after),
    download: (file, maxBytes) => download(api, file, maxBytes),

    render: renderFeishu,
    send: (to, page, key) => sendPage(api, to, page, key),
    async edit(_to, id, page) {
      await holds.released(id);
      await editPage(api, id, page);
    },
    upload: (to, file, key) => upload(api, to, file, key),
    rates,
  };
}
