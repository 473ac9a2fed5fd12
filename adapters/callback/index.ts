import { once } from "node:events";
import { type Adapter, DeliveryError, hubSignature, messageOf } from "../../src/model/index.ts";

/** Posts a finished run to the URL that asked for it. As an adapter, it gets the outbox's durability and retries. */
export function callbackAdapter(secret: string): Adapter<string> {
  return {
    platform: "callback",
    streams: false,
    async listen(connected, signal) {
      connected();
      await once(signal, "abort");
    },
    identify: async () => ({ role: null }),
    render: (card) => [card.body ?? ""],
    rates: (_, { chat }) => [{ bucket: `callback:${new URL(chat).host}`, limit: 50, windowMs: 1000 }],
    edit: async () => {},

    async send({ chat: url }, body, key) {
      const signature = hubSignature(secret, body);
      const headers = { "content-type": "application/json", "x-hub-signature-256": signature, "idempotency-key": key };
      // A redirect could lead to a host that is not listed.
      const request = {
        method: "POST",
        headers,
        body,
        redirect: "manual",
        signal: AbortSignal.timeout(15_000),
      } as const;
      const response = await fetch(url, request).catch((error) => {
        throw new DeliveryError("retry", `No answer from the callback: ${messageOf(error)}`);
      });
      await response.body?.cancel();
      if (response.ok) return key;
      const passing = response.status >= 500 || response.status === 429 || response.status === 408;
      const waitMs = Number(response.headers.get("retry-after")) * 1000 || undefined;
      throw new DeliveryError(passing ? "retry" : "abandon", `The callback answered HTTP ${response.status}.`, waitMs);
    },
  };
}
