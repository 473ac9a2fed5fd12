import type { Identity, Member, Person, Project } from "../../model/index.ts";
import { flag, json, key, optional, table, text, time } from "../table.ts";

export const projects = table<Project>(
  "projects",
  {
    id: key(text),
    name: text,
    source: json,
    defaultBranch: text,
    options: json,
    guidance: optional(json),
    skills: optional(json),
    machine: optional(text),
    createdAt: time,
  },
  { cached: true },
);

export const bindings = table<{ chat: string; projectId: string }>(
  "bindings",
  { chat: key(text), projectId: text },
  { cached: true },
);

export const people = table<Person>("people", { id: key(text), name: text, admin: flag }, { cached: true });

export const identities = table<Identity>("identities", { ref: key(text), personId: text }, { cached: true });

export const members = table<Member>(
  "members",
  { projectId: key(text), personId: key(text), role: optional(text) },
  { cached: true },
);

/** What a person chose in one chat with `/project use` and `/thread use`. */
export const pointers = table<{ personId: string; chat: string; projectId: string; threadId: string | null }>(
  "pointers",
  { personId: key(text), chat: key(text), projectId: text, threadId: optional(text) },
  { cached: true },
);

/** One-time codes that people have been given, by their hash. */
export const linkCodes = table<{ code: string; personId: string; details: object; expiresAt: number }>("link_codes", {
  code: key(text),
  personId: text,
  details: json,
  expiresAt: time,
});

/** Small facts that a service keeps about a project, such as how far it has polled. A name starts with the service's. */
export const marks = table<{ projectId: string; name: string; value: object }>("marks", {
  projectId: key(text),
  name: key(text),
  value: json,
});

/** Values that are encrypted under a key kept outside the database. */
export const vault = table<{ name: string; sealed: string }>("vault", { name: key(text), sealed: text });
