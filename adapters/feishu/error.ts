import { z } from "zod";
import { clip, DeliveryError, parseJson, type Remedy } from "../../src/model/index.ts";

/** A call that Feishu refused. `code` is Feishu's own, or the HTTP status when the body had none. */
export class FeishuError extends DeliveryError {
  constructor(
    readonly code: number,
    remedy: Remedy,
    message: string,
    retryAfterMs?: number,
  ) {
    super(remedy, message, retryAfterMs);
  }
}

/** The codes that something other than the gateway acts on. */
export const codes = {
  staleToken: [99991661, 99991663],
  /** The app may not make this call, and that will not change by itself. */
  unavailable: [99991672, 230027, 404],
  /** Recalled, deleted, older than 14 days, or unknown. */
  messageGone: [230011, 230110, 230031, 99992354],
  noThreads: [230071, 230072],
  badParameter: [230001],
};

export function hasCode(error: unknown, among: number[]): error is FeishuError {
  return error instanceof FeishuError && among.includes(error.code);
}

const verdicts: [codes: number[], remedy: Remedy, advice: string][] = [
  [[429, 99991400, 230020], "retry", "Feishu's rate limit was reached"],
  [[1, 1000040343, 200810, 230049], "retry", "Feishu is busy"],
  [codes.staleToken, "retry", "Feishu refused a new token"],
  [codes.messageGone, "resend", "The Feishu message is gone, or too old to change"],
  [[230022, 230028], "simplify", "Feishu's content filter or data-loss check blocked the message"],
  [
    [99991403],
    "abandon",
    "The tenant's monthly Feishu API quota is spent until the 1st. Upgrade the plan; delivery.streaming: false uses fewer calls",
  ],
  [
    [514, 10003, 10014, 10015],
    "abandon",
    "Feishu refused the app's credentials. Check feishu.appId and feishu.appSecret, and that the app is enabled",
  ],
  [[1000040351], "abandon", "The app lives on the other domain. Set feishu.domain to feishu or lark"],
  [[1000040350], "abandon", "The Feishu app has too many long connections. Stop its other clients"],
  [[99991672, 230027], "abandon", "The Feishu app lacks a scope. Add it, then publish a new version"],
  [[230006], "abandon", "The Feishu app has no bot. Enable the Bot capability, then publish a new version"],
  [
    [230002, 230013, 230018, 230035, 232009],
    "abandon",
    "The bot cannot post in this Feishu chat. Check that it is a member, is not muted, and is available to the user",
  ],
  [[401, 403, 404], "abandon", "Feishu turned the call away. Check feishu.domain and the app's IP allowlist"],
  [[99992402, 234001, 234006, 234010], "abandon", "Feishu found the request invalid"],
];

const failure = z.object({
  code: z.number(),
  msg: z.string().default(""),
  error: z.object({ log_id: z.string().optional() }).optional().catch(undefined),
});

export interface HttpAnswer {
  status: number;
  headers: Record<string, unknown>;
  data: unknown;
}

/** What an answer other than `code: 0` means. */
export function refusalOf({ status, headers, data }: HttpAnswer): FeishuError {
  const body = failure.safeParse(data).data;
  const code = body?.code ?? status;
  const said = [body ? `code ${code}` : `HTTP ${status}`, clip(body?.msg ?? "", 300), body?.error?.log_id];
  const [remedy, advice] = verdictOn(status, body);
  const waitMs = remedy === "retry" ? (Number(headers["x-ogw-ratelimit-reset"]) || 1) * 1000 : undefined;
  return new FeishuError(code, remedy, `${advice} (${said.filter(Boolean).join("; ")})`, waitMs);
}

function verdictOn(status: number, body: z.infer<typeof failure> | undefined): [Remedy, string] {
  if (/card action is lock|cardid is invalid/.test(body?.msg ?? "")) return ["retry", "The Feishu card is busy"];
  for (const code of [body?.code, status]) {
    const verdict = verdicts.find(([known]) => code !== undefined && known.includes(code));
    if (verdict) return [verdict[1], verdict[2]];
  }
  if (status >= 500 || (status < 300 && !body)) return ["unsure", "Feishu failed"];
  // Cards are refused under more codes than are documented, and a plainer form is the answer's last chance.
  return ["simplify", "Feishu refused the request"];
}

const neverSent = new Set(["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "ENETUNREACH", "EHOSTUNREACH"]);

/** What the SDK throws. It also holds the request, with the token or the app secret, so it goes no further. */
interface SdkError extends Error {
  code?: string;
  response?: HttpAnswer;
}

export function fromSdkError(thrown: unknown): DeliveryError {
  const { response, code = "", message } = thrown as SdkError;
  if (response && response.status >= 300) {
    // A download's refusal comes as bytes, like its content.
    const { data } = response;
    return refusalOf({ ...response, data: Buffer.isBuffer(data) ? parseJson(data.toString()) : data });
  }
  return new DeliveryError(neverSent.has(code) ? "retry" : "unsure", `No answer from Feishu: ${message || code}`);
}
