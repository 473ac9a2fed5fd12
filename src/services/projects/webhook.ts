import { explain, Problem, type Project } from "../../model/index.ts";
import type { Core } from "../core.ts";

export interface Webhook {
  /** Where GitLab must send events, as far as Deckhand knows its own address. */
  url: string;
  /** Why it could not be registered. */
  problem?: Problem;
}

/** Registers a GitLab project's webhook, where the settings and the token allow. Never throws. */
export async function registerWebhook(core: Core, { id, source }: Project): Promise<Webhook | undefined> {
  const { settings, codeHost, cluster } = core;
  if (source.kind !== "gitlab" || !codeHost) return undefined;
  const { publicUrl } = settings.server;
  const url = `${publicUrl?.replace(/\/+$/, "") ?? "https://YOUR-HOST"}/webhooks/gitlab`;

  const missing = [!publicUrl && "server.publicUrl", !settings.gitlab?.webhookSecret && "gitlab.webhookSecret"];
  const keys = missing.filter((key) => key !== false);
  if (keys.length > 0) return { url, problem: new Problem((t) => t.project.webhookNeeds(keys)) };
  try {
    await cluster.exclusively(`webhook ${id}`, () => codeHost.registerWebhook(source.id, url));
    return { url };
  } catch (error) {
    return { url, problem: new Problem((t) => explain(error, t)) };
  }
}
