import { createHash } from "node:crypto";
import { AESCipher } from "@larksuiteoapi/node-sdk";
import { z } from "zod";
import {
  type FeishuSettings,
  parseJson,
  sameSecret,
  type WebhookReply,
  type WebhookRequest,
} from "../../src/model/index.ts";

const encrypted = z.object({ encrypt: z.string() });
const challenge = z.object({ type: z.literal("url_verification"), challenge: z.string(), token: z.string() });
const event = z.object({ header: z.object({ token: z.string().default("") }) });

const unauthorized = { status: 401 };
const malformed = { status: 400 };

/**
 * Verifies a webhook and hands its envelope to `deliver`. The SDK's own checks would accept a wrong token, and answer
 * 200 to a bad signature. A request's age is not checked: retries come hours later, and a replay is only a duplicate.
 */
export async function answerWebhook(
  { encryptKey, verificationToken }: FeishuSettings,
  request: WebhookRequest,
  deliver: (envelope: unknown) => Promise<WebhookReply>,
): Promise<WebhookReply> {
  const signature = request.headers["x-lark-signature"];
  if (!encryptKey || (signature && !sameSecret(signature, signatureOf(request, encryptKey)))) return unauthorized;

  const body = parseJson(request.body.toString());
  if (body === undefined) return malformed;
  const sealed = encrypted.safeParse(body).data;
  const payload = sealed ? decrypt(sealed.encrypt, encryptKey) : body;
  const tokenFits = (token: string) => !verificationToken || sameSecret(token, verificationToken);

  // Feishu does not sign the challenge, so its proof is the encryption or the token.
  const check = challenge.safeParse(payload).data;
  if (check && (sealed || verificationToken) && tokenFits(check.token)) {
    return { status: 200, body: { challenge: check.challenge } };
  }
  // Everything else unsigned gets one answer, so that nobody learns whether their ciphertext decrypted.
  if (check || !signature) return unauthorized;

  const header = event.safeParse(payload).data?.header;
  if (!header) return malformed;
  return tokenFits(header.token) ? deliver(payload) : unauthorized;
}

function signatureOf({ headers, body }: WebhookRequest, encryptKey: string): string {
  const prefix = [headers["x-lark-request-timestamp"], headers["x-lark-request-nonce"], encryptKey].join("");
  return createHash("sha256").update(prefix).update(body).digest("hex");
}

function decrypt(ciphertext: string, encryptKey: string): unknown {
  try {
    return JSON.parse(new AESCipher(encryptKey).decrypt(ciphertext));
  } catch {
    return undefined;
  }
}
