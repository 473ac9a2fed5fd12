import { z } from "zod";
import { createClient } from "../../../adapters/gitlab/client.ts";
import { dayMs, type GitLabSettings } from "../../model/index.ts";
import { causeOf, fault, type Finding, good, warning } from "./finding.ts";
import { type Examination, tryEach } from "./setup.ts";

const noticeDays = 30;
const events = ["merge_requests_events", "note_events", "pipeline_events"] as const;
const token = z.object({ expires_at: z.string().nullish() });
const hooks = z.array(z.looseObject({ url: z.string(), alert_status: z.string().default("executable") }));

export function checkGitLabSetup(settings: GitLabSettings, examination: Examination): Promise<Finding[]> {
  const { host, situation, words } = examination;
  const { api, read } = createClient(settings, host);
  const { publicUrl } = situation.settings.server;
  const address = `${publicUrl ?? ""}/webhooks/gitlab`;

  async function expiry() {
    const { expires_at: date } = await read(token, api.PersonalAccessTokens.show());
    if (!date) return [];
    const soon = Date.parse(date) - Date.now() < noticeDays * dayMs;
    return soon ? warning(words.expires(date), words.expiresFix) : good(words.expires(date));
  }

  async function project(path: string) {
    try {
      await api.Projects.show(path);
    } catch (error) {
      return fault(`${path}: ${causeOf(error, host.t)}`, words.projectFix);
    }
    // With no secret, webhooks are refused and polling does their work.
    if (!settings.webhookSecret) return [];
    const ours = (await read(hooks, api.ProjectHooks.all(path))).filter(({ url }) => url.endsWith(address));
    const hook = ours.find((it) => it.alert_status === "executable") ?? ours[0];
    // Only a warning, since a group's hook is not listed here.
    if (!hook) return warning(words.noHook(path), words.hookFix(address));
    if (hook.alert_status !== "executable") return fault(words.hookDisabled(path), words.hookDisabledFix);
    const missing = events.filter((event) => !hook[event]);
    return missing.length > 0
      ? fault(words.hookLacks(path, missing), words.hookFix(address))
      : good(words.hookWorks(path));
  }

  return tryEach(examination, [
    [words.subjects.expiry, expiry],
    ...situation.repositories.map((path) => [path, () => project(path), words.hookUnreadFix] as const),
  ]);
}
