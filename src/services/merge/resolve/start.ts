import { type Address, Problem, type Project } from "../../../model/index.ts";
import { tables } from "../../../store/index.ts";
import type { Basics } from "../../basics.ts";
import type { Core } from "../../core.ts";
import type { Place } from "../../threads/threads.ts";
import { nameOf } from "../card.ts";
import { addResolution, branchOf, type Resolution, workspaceOf } from "./resolution.ts";

export type Sides = Pick<Resolution, "of" | "source" | "target">;

const filesTold = 200;

/** Begins the merge in a new workspace, and gives it to a new thread that takes the messages from where it was asked. */
export async function startResolver(core: Core, basics: Basics, asked: Place, id: string, sides: Sides) {
  const { projects, threads, turns } = basics;
  const { project, person, chat } = asked;
  const { of, source, target } = sides;
  const t = projects.wording(project);
  const name = t.resolve.threadName(nameOf({ from: of }, t));
  threads.backendFor(project);

  const mirror = projects.mirror(project);
  const commit = { message: "Merge in progress, with conflicts", author: "Deckhand" };
  const { sha, conflicts } = await mirror.combine(source.sha, target.sha, commit);
  if (conflicts.length === 0) throw new Problem(() => t.resolve.noConflict(target.branch));
  const workspace = { id: workspaceOf(id), branch: branchOf(id) };
  const { head: startSha = sha } = await mirror.checkout(workspace).open(async () => sha);

  // A click does not say whether its chat is a direct one, but only such a chat has an anchor of its own.
  const direct = asked.direct || (await threads.lastSeen({ ...asked, direct: true })) !== undefined;
  const cardAt =
    direct || asked.replyTo.thread ? asked.replyTo : await openThread(core, project, id, asked.replyTo, name);
  const place = { ...asked, direct, replyTo: cardAt, inThread: true };
  const lastSeen = (await threads.lastSeen(place)) ?? cardAt.thread ?? "";

  await core.store.write(async (tx) => {
    const former = await threads.continued(place, tx);
    const fromMr = of.kind === "mr" ? of.iid : null;
    const state = { fromMr, mr: null, baseSha: target.sha, headSha: startSha, setUp: false };
    tx.insert(tables.workspaces, {
      ...workspace,
      ...state,
      machine: basics.workspaces.custody.machine,
      projectId: project.id,
    });
    const begun = { id, projectId: project.id, startSha, conflicts, cardAt, formerThreadId: former?.id };
    await addResolution(tx, { ...sides, ...begun, state: "open" });

    const thread = await turns.submit(tx, {
      id,
      project,
      thread: { id, project, name, chat, workspaceId: workspace.id },
      input: [{ type: "text", text: task(sides, conflicts) }],
      prompt: name,
      person,
      chat,
      cardAt,
    });
    await threads.anchor(tx, place, thread, lastSeen);
    if (direct && former) await tx.update(tables.pointers, { chat, threadId: former.id }, { threadId: id });
  });
}

/** A top-level message, so that there is a thread to write corrections in. */
async function openThread({ store, outbox }: Core, project: Project, id: string, to: Address, title: string) {
  const key = `resolver:${id}`;
  await store.write((tx) => outbox.post(tx, { key, projectId: project.id, to, view: { title } }));
  return { ...to, thread: await outbox.messageId(key) };
}

function task({ source, target }: Sides, conflicts: string[]): string {
  const more = conflicts.length > filesTold ? `\nand ${conflicts.length - filesTold} more: search for the markers` : "";
  return `The branch ${JSON.stringify(target.branch)} (${target.sha}) is being merged into ${JSON.stringify(source.branch)} (${source.sha}), and these files conflict:
${conflicts
  .slice(0, filesTold)
  .map((path) => JSON.stringify(path))
  .join("\n")}${more}

In each conflict, HEAD is the source branch, the middle part is the common base, and the last part is the target branch. A file with no markers is binary, or was deleted on one side.
Edit the files so that what both sides meant is kept and no marker is left. Change nothing else. Do not commit, merge or push: Deckhand makes the merge commit once a person accepts your resolution. End by saying what you chose, and why.`;
}
