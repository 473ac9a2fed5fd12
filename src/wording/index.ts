import { agent } from "./agent.ts";
import { api } from "./api.ts";
import { approval } from "./approval.ts";
import { audit } from "./audit.ts";
import { automation } from "./automation.ts";
import { backend } from "./backend.ts";
import { browser } from "./browser.ts";
import { cluster } from "./cluster.ts";
import { codex } from "./codex.ts";
import { command } from "./command.ts";
import { common } from "./common.ts";
import { delivery } from "./delivery.ts";
import { fix } from "./fix.ts";
import { git } from "./git.ts";
import { gitlab } from "./gitlab.ts";
import { help } from "./help.ts";
import { keys } from "./keys.ts";
import { link } from "./link.ts";
import { mcp } from "./mcp.ts";
import { member } from "./member.ts";
import { merge } from "./merge.ts";
import { operate } from "./operate.ts";
import { plugin } from "./plugin.ts";
import { program } from "./program.ts";
import { project } from "./project.ts";
import { report } from "./report.ts";
import { resolve } from "./resolve.ts";
import { review } from "./review.ts";
import { schedule } from "./schedule.ts";
import { settings } from "./settings.ts";
import { skill } from "./skill.ts";
import { terminal } from "./terminal.ts";
import { thread } from "./thread.ts";
import { tunnel } from "./tunnel.ts";
import { turn } from "./turn.ts";
import { usage } from "./usage.ts";
import { work } from "./work.ts";
import { workspace } from "./workspace.ts";
import type { Locale } from "./translated.ts";

export { type Locale, locales } from "./translated.ts";

const areas = {
  agent,
  api,
  approval,
  audit,
  automation,
  backend,
  browser,
  cluster,
  codex,
  command,
  common,
  delivery,
  fix,
  git,
  gitlab,
  help,
  keys,
  link,
  mcp,
  member,
  merge,
  operate,
  plugin,
  program,
  project,
  report,
  resolve,
  review,
  schedule,
  settings,
  skill,
  terminal,
  thread,
  tunnel,
  turn,
  usage,
  work,
  workspace,
};

/** Everything the bot says, in one language. Sentences are Markdown; titles and labels are plain text. */
export type Wording = { [Area in keyof typeof areas]: (typeof areas)[Area][Locale] };

const inLocale = (locale: Locale) =>
  Object.fromEntries(Object.entries(areas).map(([name, area]) => [name, area[locale]])) as Wording;

const catalogues: Record<Locale, Wording> = { en: inLocale("en"), "zh-CN": inLocale("zh-CN") };

export function wording(locale: Locale): Wording {
  return catalogues[locale];
}
