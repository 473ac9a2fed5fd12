import { z } from "zod";
import { Problem, ranks } from "../../model/index.ts";
import type { Issued } from "../../services/index.ts";
import { HttpError } from "../http-error.ts";
import { defineRoute } from "../route.ts";
import { refuseTokens } from "./tokens.ts";

const signedIn = z.object({ token: z.string(), expiresAt: z.iso.datetime() });

const expiryOf = ({ credential }: Issued) => new Date(credential.expiresAt ?? 0).toISOString();
const signedInWith = (issued: Issued) => ({ token: issued.token, expiresAt: expiryOf(issued) });

const login = defineRoute({
  method: "POST",
  path: "/api/auth/login",
  summary: "Sign in as the first admin, for 720 minutes",
  role: "public",
  body: z.object({ password: z.string().max(1000) }),
  response: signedIn,
  async run({ body, ip, services: { credentials }, t }) {
    const tooMany = (seconds: number) =>
      new HttpError(429, "RATE_LIMITED", t.api.tooManyTries(seconds), t.api.fix.RATE_LIMITED, {
        "Retry-After": String(seconds),
      });
    const issued = await credentials.failures.attempt(ip, () => credentials.login(body.password), tooMany);
    if (!issued) throw new HttpError(401, "PERMISSION_DENIED", t.api.wrongPassword, t.api.wrongPasswordFix);
    return signedInWith(issued);
  },
});

const makeLink = defineRoute({
  method: "POST",
  path: "/api/auth/links",
  summary: "Make a link that signs a person in once, within 15 minutes",
  role: "admin",
  secret: true,
  status: 201,
  body: z.object({ person: z.string().max(200).describe("Such as `slack:U02`.") }),
  response: z.object({ url: z.string(), code: z.string(), expiresAt: z.iso.datetime() }),
  action: "sign-in link",
  terms: ({ body }) => ({ detail: body.person }),
  async run({ body, caller, services: { people, credentials } }) {
    refuseTokens(caller);
    const person = await people.find(body.person);
    if (!person) throw new Problem((t) => t.api.noPerson(body.person), "NOT_FOUND");
    const issued = await credentials.link(person);
    return { url: issued.url, code: issued.token, expiresAt: expiryOf(issued) };
  },
});

const redeem = defineRoute({
  method: "POST",
  path: "/api/auth/redeem",
  summary: "Sign in with the code of a one-time link",
  role: "public",
  body: z.object({ code: z.string().max(1000) }),
  response: signedIn,
  // A code cannot be guessed, so it needs no limit, and still works while someone is guessing at the password.
  async run({ body, services, t }) {
    const issued = await services.credentials.redeem(body.code);
    if (!issued) throw new HttpError(401, "PERMISSION_DENIED", t.api.wrongLink, t.api.wrongLinkFix);
    return signedInWith(issued);
  },
});

const me = defineRoute({
  method: "GET",
  path: "/api/auth/me",
  summary: "Who the token stands for",
  role: "anyone",
  response: z.object({
    name: z.string(),
    ref: z.string(),
    admin: z.boolean(),
    most: z.enum(ranks),
  }),
  async run({ caller, services }) {
    const { person, ref, rank } = await services.access.actor(caller);
    return { name: person.name, ref, admin: rank === "admin", most: caller.credential.role };
  },
});

const logout = defineRoute({
  method: "POST",
  path: "/api/auth/logout",
  summary: "End the token that this request is made with",
  role: "anyone",
  run: ({ caller, services }) => services.credentials.revoke(caller.credential.id),
});

export const authRoutes = [login, makeLink, redeem, me, logout];
