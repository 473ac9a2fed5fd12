import { examine } from "../app/checks/examine.ts";
import type { Finding } from "../app/checks/finding.ts";
import { loadSettings } from "../config/load-settings.ts";
import { doctor as doctorWords } from "../wording/doctor.ts";
import { checkPlugins } from "./doctor-plugins.ts";
import { showFindings } from "./findings.ts";

/** `deckhand doctor`. Returns the exit code. A mistake in the config is thrown, with its fix, as it is at a start. */
export async function doctor(options: { config?: string }): Promise<number> {
  const settings = loadSettings({ file: options.config, cwd: process.cwd(), env: process.env });
  const words = doctorWords[settings.locale];
  const counts = { good: 0, warning: 0, fault: 0 };
  const show = (section: keyof typeof words.sections, findings: Finding[]) => {
    console.log(words.sections[section]);
    showFindings(findings, words);
    for (const { level } of findings) counts[level]++;
  };
  for await (const [section, findings] of examine(settings)) show(section, findings);
  if (settings.plugins.length > 0) show("plugins", await checkPlugins(settings));
  console.log(`\n${words.total(counts.fault, counts.warning)}`);
  return counts.fault > 0 ? 1 : 0;
}
