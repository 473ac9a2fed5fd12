import { type Call, hourMs, minuteMs, type Rate } from "../../src/model/index.ts";

/** GitLab's limits for one user. A self-managed server's limit on all requests is off by default, and this when on. */
export function ratesOn(url: string): (call: Call) => Rate[] {
  const hosted = new URL(url).hostname === "gitlab.com";
  const notes = { bucket: "gitlab:notes", limit: hosted ? 60 : 300, windowMs: minuteMs };
  const requests = { bucket: "gitlab:api", limit: hosted ? 2000 : 7200, windowMs: hosted ? minuteMs : hourMs };
  const sending = hosted ? [notes, requests] : [notes];
  return (call) => (call === "send" ? sending : [requests]);
}
