import type { DoctorWords } from "../../wording/doctor.ts";
import { causeOf, type CheckHost, fault, type Finding, good, warning } from "./finding.ts";
import type { Situation } from "./situation.ts";

/** What the checks of a platform's set-up work with. */
export interface Examination {
  host: CheckHost;
  situation: Situation;
  words: DoctorWords;
}

export type Check = readonly [subject: string, look: () => Promise<Finding | Finding[]>, fixIfRefused?: string];

/** One at a time, which keeps to the platforms' rates. What cannot be looked at is never passed off as good. */
export async function tryEach({ host, words }: Examination, checks: Check[]): Promise<Finding[]> {
  const findings: (Finding | Finding[])[] = [];
  for (const [subject, look, fix = words.uncheckedFix] of checks)
    findings.push(await look().catch((error) => warning(words.unchecked(subject, causeOf(error, host.t)), fix)));
  return findings.flat();
}

/** A platform shares an app's events out among its connections, so a second instance takes some of ours. */
export function countConnections(open: number, { situation, words }: Examination): Finding {
  const others = open - Number(situation.running) - situation.peers;
  if (others < 0) return warning(words.notConnected, words.notConnectedFix);
  return others > 0 ? fault(words.secondInstance(others), words.secondInstanceFix) : good(words.onlyInstance);
}
