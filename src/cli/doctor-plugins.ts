import { dirname } from "node:path";
import { fault, type Finding, good } from "../app/checks/finding.ts";
import { knownSecrets } from "../app/known-secrets.ts";
import { createLog } from "../app/log.ts";
import type { Settings } from "../model/index.ts";
import { loadProblem } from "../plugins/generation.ts";
import { importPlugin } from "../plugins/import-plugin.ts";
import type { Plugin } from "../plugins/plugin.ts";
import { credentialsInConfig, readConfig } from "../plugins/read-config.ts";
import { checked } from "../plugins/shapes.ts";
import { doctor } from "../wording/doctor.ts";
import { wording } from "../wording/index.ts";

/** Imports each plugin and checks its config. No `setup` runs, since it might act beside the server's own copy. */
export async function checkPlugins(settings: Settings): Promise<Finding[]> {
  const [t, words, secrets] = [wording(settings.locale), doctor[settings.locale], knownSecrets(settings)];
  const log = createLog("warn", secrets);
  const findings: Finding[] = [];
  for (const { use, config } of settings.plugins) {
    for (const secret of credentialsInConfig(config)) secrets.add(secret);
    try {
      const plugin = checked("plugin", await importPlugin(String(use), dirname(settings.file ?? "."), log)) as Plugin;
      if (plugin.config) readConfig(plugin.config, config);
      findings.push(good(words.pluginLoads(plugin.name)));
    } catch (error) {
      findings.push(fault(t.plugin.broken(String(use), loadProblem(error, secrets).say(t)), words.pluginFix));
    }
  }
  return secrets.scrubAll(findings);
}
