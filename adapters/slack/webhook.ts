import { isValidSlackRequest } from "@slack/bolt/dist/receivers/verify-request.js";
import { z } from "zod";
import type { WebhookReply, WebhookRequest } from "../../src/model/adapter.ts";
import { parseJson } from "../../src/model/json.ts";

const toleranceSeconds = 300;

const envelope = z.looseObject({ type: z.string().optional(), challenge: z.string().optional() });

/** Answers one of Slack's HTTP requests. `accept` resolves when the payload may be acknowledged. */
export async function answerWebhook(
  { headers, body }: WebhookRequest,
  signingSecret: string | undefined,
  accept: (payload: unknown) => Promise<void>,
): Promise<WebhookReply> {
  const text = body.toString();
  const form = String(headers["content-type"]).includes("urlencoded") ? new URLSearchParams(text) : undefined;
  // Slack's certificate check comes unsigned, and asks for nothing.
  if (form?.has("ssl_check")) return { status: 200 };
  if (!signingSecret || !isSigned(headers, text, signingSecret)) return { status: 401 };

  const payload = payloadOf(text, form);
  if (!payload) return { status: 400 };
  if (payload.type === "url_verification") return { status: 200, body: { challenge: payload.challenge } };
  await accept(payload);
  return { status: 200 };
}

function isSigned(headers: WebhookRequest["headers"], body: string, signingSecret: string): boolean {
  const at = Number(headers["x-slack-request-timestamp"]);
  const signed = { "x-slack-signature": String(headers["x-slack-signature"]), "x-slack-request-timestamp": at };
  // Bolt refuses a stale timestamp, but not one from the future, which could be replayed until then.
  return at <= Date.now() / 1000 + toleranceSeconds && isValidSlackRequest({ signingSecret, body, headers: signed });
}

/** Events are JSON, a command is a form, and a click is a form with its JSON in one field. */
function payloadOf(text: string, form: URLSearchParams | undefined): z.infer<typeof envelope> | undefined {
  if (form?.has("command")) return Object.fromEntries(form);
  return envelope.safeParse(parseJson(form?.get("payload") ?? text)).data;
}
