import { hash } from "node:crypto";
import type { RouterMiddleware } from "@koa/router";
import type { z } from "zod";
import { idFrom, newId, Problem, type Settings } from "../model/index.ts";
import type { Caller } from "../services/index.ts";
import { wording } from "../wording/index.ts";
import { admission } from "./admission.ts";
import { authenticate, bearerIn, checkSite } from "./guard.ts";
import type { Instance } from "./instance.ts";
import { Content, type Route } from "./route.ts";
import { readBody } from "./webhook.ts";

/** Serves a route: who is calling, whether the request is valid, and then its effect, once. */
export function handle(route: Route, instance: Instance, settings: Settings): RouterMiddleware {
  const t = wording(settings.locale);
  const { services } = instance;

  return async (context) => {
    const { headers } = context;
    const gone = new AbortController();
    context.res.once("close", () => gone.abort());
    context.set({ "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff" });

    if (!route.webhook) checkSite(headers, settings.server, t, services.tunnel.url);
    await instance.cluster.catchUp();
    const caller = route.role === "public" ? undefined : await authenticate(services, bearerIn(headers), t);
    const gate = caller && admission(services, caller, route, context.path);
    const raw = route.method === "GET" ? Buffer.alloc(0) : await readBody(context.req, route.megabytes ?? 1);
    const key = route.method === "POST" && context.get("Idempotency-Key");
    const repeatable = caller && key ? keyedId(caller, key) : undefined;

    const run = async () => {
      // Anyone else is refused before their request is read. An admin's attempt is recorded once, with its terms.
      const adminGate = route.role === "admin" ? gate : undefined;
      await adminGate?.admit(undefined, { quiet: true });
      const call = {
        ...gate,
        params: valid(route.params, context.params),
        query: valid(route.query, context.query),
        body: route.body && !route.webhook ? valid(route.body, jsonIn(raw)) : undefined,
        raw,
        headers,
        ip: context.ip,
        requestId: repeatable ?? newId(),
        signal: gone.signal,
        services,
        instance,
        t,
      };
      await adminGate?.admit(undefined, route.terms?.(call));
      const answer = await route.run(call as Parameters<Route["run"]>[0]);
      // By way of JSON, so that what is scrubbed is plain data.
      const plain = answer instanceof Content || answer === undefined;
      return { answer: plain ? answer : instance.secrets.scrubAll<unknown>(JSON.parse(JSON.stringify(answer))) };
    };

    // A stream cannot be kept. Its route makes its effect happen once by `requestId`.
    const fingerprint = () => hash("sha256", Buffer.concat([Buffer.from(`${context.url}\n`), raw]));
    const { answer } = await (repeatable && !route.produces
      ? services.replies.once({ id: repeatable, fingerprint: fingerprint(), secret: route.secret }, run)
      : run());

    if (answer instanceof Content) {
      if (answer.filename) context.attachment(answer.filename);
      context.type = answer.type;
      // Or nginx would hold a stream back until it ends.
      context.set("X-Accel-Buffering", "no");
    }
    context.body = answer instanceof Content ? answer.body : answer;
    context.status = route.status ?? (answer === undefined ? 204 : 200);
  };
}

/** A key outlives a login, but a narrower token never gets the reply that a wider one was given. */
function keyedId({ person, credential }: Caller, key: string): string {
  return idFrom(person.id, credential.projectId ?? "", credential.role, key);
}

function jsonIn(raw: Buffer): unknown {
  try {
    // The decoder drops a byte order mark.
    return JSON.parse(new TextDecoder().decode(raw).trim() || "{}");
  } catch {
    throw new Problem((t) => t.api.notJson, "PARAM_INVALID");
  }
}

/** Throws a Problem that names each field that is wrong. */
export function valid<Schema extends z.ZodType>(schema: Schema | undefined, given: unknown): z.output<Schema> {
  const result = schema?.safeParse(given);
  if (!result || result.success) return result?.data ?? ({} as z.output<Schema>);
  const flaws = result.error.issues
    .slice(0, 10)
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
  throw new Problem((t) => t.api.invalid(flaws), "PARAM_INVALID");
}
