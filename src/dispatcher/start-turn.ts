import { atLeast, type Message, notice, type OutgoingFile, type StoredFile, textOf } from "../model/index.ts";
import { type Actor, attachmentPath, type Place } from "../services/index.ts";
import { isDuplicate, saveFile, type Tx } from "../store/index.ts";
import type { Request } from "./request.ts";
import { turnInput } from "./turn-input.ts";

/** Makes a message a turn of the thread that it continues, or of a new one, in the write that marks it handled. */
export async function startTurn(
  request: Request,
  actor: Actor,
  message: Message,
  { plan }: { plan?: boolean } = {},
): Promise<void> {
  const { core, services } = request.context;
  const { gate, threads, turns } = services;
  const place = request.place(actor);
  if (!place) throw await request.noProject(actor);
  const { project, person, chat, replyTo } = place;
  const { id, t } = request;

  const files: StoredFile[] = [];
  const keep = async ({ name, content }: OutgoingFile) => {
    const file = await core.store.write((tx) => saveFile(tx, project.id, name, content));
    files.push(file);
    return attachmentPath(file);
  };
  // Nothing is fetched for someone who is about to be refused.
  const allowed = atLeast(actor.rank, "contributor");
  const lastSeen = allowed && message.inThread ? await threads.lastSeen(place) : undefined;
  const { input, incomplete } = allowed
    ? await turnInput(request.adapter, message, actor, lastSeen, keep)
    : { input: [], incomplete: false };
  const prompt = textOf(message).trim();

  const start = (here: Place) => async (tx: Tx) => {
    const refusal = gate.admit(tx, { actor, project, action: "turn", detail: prompt, runId: id }, "contributor");
    await request.settle(tx, refusal && notice(refusal.say(t), "error"));
    if (refusal) return;

    const continued = await threads.continued(here, tx);
    const route = continued ? undefined : threads.route(project, prompt);
    const pointedAt = continued && !here.inThread && !here.direct && t.thread.named(continued.name);
    const remarks = [pointedAt, route && t.backend.routed(route.why), incomplete && t.turn.contextMissing];
    const remark = remarks.filter(Boolean).join(" · ") || undefined;
    const thread = continued ?? { id, project, chat, name: prompt, backend: route?.backend, fromMr: replyTo.mr };
    const started = await turns.submit(tx, {
      id,
      project,
      thread,
      input,
      files,
      prompt,
      person,
      chat,
      cardAt: replyTo,
      remark,
      plan,
    });
    if (continued) await threads.nameAfter(tx, continued, prompt);
    await threads.anchor(tx, here, started, message.id);
  };
  // A reply can overtake the message that opened its thread, if that had to be sent again or went to a slower node.
  await core.store
    .write(start(place))
    .catch((error) =>
      isDuplicate(error) ? core.store.write(start({ ...place, inThread: true })) : Promise.reject(error),
    );
}
