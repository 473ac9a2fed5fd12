import { once } from "node:events";
import { renderGitLab } from "../../renderers/gitlab.ts";
import type { Adapter, AdapterHost, CodeHost, GitLabSettings } from "../../src/model/index.ts";
import { Account } from "./account.ts";
import { createClient } from "./client.ts";
import { createCodeHost } from "./code-host.ts";
import { readHistory } from "./history.ts";
import { noteDelivery } from "./notes.ts";
import { ratesOn } from "./rates.ts";
import { WebhookReceiver } from "./webhook.ts";

/** GitLab as a place to talk, in merge request notes, and as the host of a project's code. */
export function gitlab(settings: GitLabSettings, host: AdapterHost): { adapter: Adapter<string>; codeHost: CodeHost } {
  host.secrets.add(settings.token);
  host.secrets.add(settings.webhookSecret);
  const client = createClient(settings, host);
  const account = new Account(client);
  const codeHost = createCodeHost(client, account, settings);
  const receiver = new WebhookReceiver(client, account, host, settings.webhookSecret);

  const adapter: Adapter<string> = {
    platform: "gitlab",
    streams: false,

    async listen(connected, signal) {
      if (signal.aborted) return;
      const aborted = once(signal, "abort");
      await Promise.race([account.username().then(() => receiver.storeHeld()), aborted]);
      if (!signal.aborted) connected();
      await aborted;
    },
    webhook: (request) => receiver.answer(request),

    identify: async ({ chat, sender }) => ({ name: sender.name, role: await codeHost.roleOf(chat, sender.id) }),
    history: (message, after) => readHistory(client, account, message, after),

    render: (card) => renderGitLab(card, account.knownUsername),
    ...noteDelivery(client, account, host),
    rates: ratesOn(client.url),
  };
  return { adapter, codeHost };
}
