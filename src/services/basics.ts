import { Approvals } from "./approvals/approvals.ts";
import type { Core } from "./core.ts";
import { Feed } from "./feed.ts";
import { Gate } from "./members/gate.ts";
import { Links } from "./members/links.ts";
import { Members } from "./members/members.ts";
import { People } from "./members/people.ts";
import { MrCards } from "./merge-requests/cards.ts";
import { MergeRequests } from "./merge-requests/merge-requests.ts";
import { Bindings } from "./projects/bindings.ts";
import { Projects } from "./projects/projects.ts";
import { Threads } from "./threads/threads.ts";
import { Workspaces } from "./threads/workspaces.ts";
import { Slots } from "./turns/slots.ts";
import { Turns } from "./turns/turns.ts";

/** The services that features, such as review and merge, are built from. */
export type Basics = ReturnType<typeof createBasics>;

export function createBasics(core: Core) {
  const feed = new Feed(core);
  const gate = new Gate(core);
  const people = new People(core);
  const members = new Members(core, people);
  const links = new Links(core, people);
  const projects = new Projects(core);
  const bindings = new Bindings(core, projects, members);
  const threads = new Threads(core, projects);
  const mergeRequests = new MergeRequests(core);
  const mrCards = new MrCards(core, projects, bindings, mergeRequests);
  const workspaces = new Workspaces(core, projects, mergeRequests);
  const approvals = new Approvals(core, projects, gate, feed);
  const turns = new Turns(
    { core, projects, people, workspaces, approvals, feed, slots: new Slots(), hooks: [] },
    threads,
  );
  return {
    feed,
    gate,
    people,
    members,
    links,
    projects,
    bindings,
    threads,
    workspaces,
    approvals,
    turns,
    mergeRequests,
    mrCards,
  };
}
