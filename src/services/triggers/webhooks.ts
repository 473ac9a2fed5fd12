import { hash } from "node:crypto";
import type { Topic } from "../../cluster/index.ts";
import { clip, hubSignature, idFrom, messageOf, Problem, sameSecret } from "../../model/index.ts";
import { In, IsNull, MoreThan, tables, Vault } from "../../store/index.ts";
import type { Declared } from "./declared.ts";
import type { Firing, Parts, TriggerRow } from "./firing.ts";

export interface Delivery {
  /** By their names in lower case. */
  headers: Record<string, string | string[] | undefined>;
  body: Buffer;
}

const deliveryHeaders = [
  "idempotency-key",
  "x-github-delivery",
  "x-gitea-delivery",
  "x-gitlab-event-uuid",
  "webhook-id",
];
/** With no delivery id, the same body within this time is a redelivery. */
const sameBodyMs = 5 * 60_000;
const longestEvent = 30_000;

/** Takes deliveries for webhook triggers, and keeps their secrets. */
export class Webhooks {
  private readonly vault: Vault;
  private readonly sealed: Topic<string>;

  constructor(
    private readonly parts: Parts,
    private readonly declared: Declared,
    private readonly firing: Firing,
  ) {
    this.vault = new Vault(parts.core.store, parts.core.settings.dataDir);
    this.sealed = parts.core.cluster.topic("webhook secret", (id) => this.learn(id));
  }

  /** Resolves to the run's id once it is stored, and to nothing if the source or the secret is wrong. */
  async receive(name: string, delivery: Delivery): Promise<string | undefined> {
    const { store } = this.parts.core;
    const source = name.toLowerCase();
    const inFile = this.declared.secrets.get(source);
    if (inFile && !isGenuine(delivery, inFile)) return undefined;
    await this.declared.stored();
    const trigger = await store.find(tables.triggers, {
      kind: "webhook",
      source,
      ...(inFile && { ownerId: IsNull() }),
    });
    if (!trigger && inFile) throw new Problem((t) => t.schedule.noProjectYet, "CONNECTION_LOST");
    if (!trigger || !(inFile || isGenuine(delivery, await this.secretOf(trigger.id)))) return undefined;

    const now = Date.now();
    const deliveryId = deliveryHeaders.map((header) => delivery.headers[header]).find(Boolean);
    const [digest, period] = [hash("sha256", delivery.body), Math.floor(now / sameBodyMs)];
    const idOf = (...words: (string | number)[]) => idFrom(trigger.projectId, source, ...words);
    const id = deliveryId ? idOf(String(deliveryId)) : idOf(digest, period);
    const earlier = deliveryId
      ? { id }
      : { id: In([-1, 0, 1].map((step) => idOf(digest, period + step))), createdAt: MoreThan(now - sameBodyMs) };

    const start = await this.firing.prepare(trigger, { id, ...read(delivery.body) });
    return store.write(async (tx) => {
      const run = await tx.find(tables.runs, earlier);
      if (!run) await start(tx);
      return run?.id ?? id;
    });
  }

  async seal({ id }: TriggerRow, secret: string): Promise<void> {
    await this.vault.put(`trigger:${id}`, { secret }, (tx) => tx.announce(this.sealed, id));
    this.parts.core.secrets.add(secret);
  }

  /** From then on it is kept out of logs, cards and prompts. */
  async learn(id: string): Promise<void> {
    await this.secretOf(id).catch((error) =>
      this.parts.core.log.error({ cause: messageOf(error) }, "A webhook is not usable"),
    );
  }

  private async secretOf(id: string): Promise<string | undefined> {
    const sealed = await this.vault.get<{ secret: string }>(`trigger:${id}`);
    this.parts.core.secrets.add(sealed?.secret);
    return sealed?.secret;
  }

  forget({ id }: TriggerRow): Promise<void> {
    return this.vault.remove(`trigger:${id}`);
  }
}

function isGenuine({ headers, body }: Delivery, secret: string | undefined): boolean {
  if (!secret) return false;
  const signature = hubSignature(secret, body);
  return (
    sameSecret(headers["x-deckhand-secret"], secret) ||
    sameSecret(String(headers["x-hub-signature-256"]).toLowerCase(), signature)
  );
}

function read(body: Buffer): { event?: string; fields?: Record<string, unknown> } {
  const text = body.toString().trim();
  if (!text) return {};
  try {
    return { event: clip(text, longestEvent), fields: JSON.parse(text) ?? {} };
  } catch {
    throw new Problem((t) => t.schedule.notJson, "PARAM_INVALID");
  }
}
