import {
  type Click,
  explain,
  type Message,
  messageOf,
  notice,
  NotHere,
  Problem,
  type Profile,
  refOf,
} from "../model/index.ts";
import type { Actor } from "../services/index.ts";
import { withNames, withRefs } from "./mentions.ts";
import { through } from "./middleware.ts";
import { recognise } from "./recognise.ts";
import type { Request } from "./request.ts";
import { runCommand } from "./run-command.ts";
import { startTurn } from "./start-turn.ts";

/** An event that was being handled each time the process ended, this often, may be the reason that it did. */
const maxAttempts = 5;

/** Finds out who is asking and what for, and ends in a command, a turn, or a reply that says what went wrong. */
export async function handleRequest(request: Request): Promise<void> {
  const { entry, event, adapter } = request;
  const { core, inbox } = request.context;
  try {
    if (entry.attempts >= maxAttempts) throw new Problem((t) => t.command.abandoned);
    const profile = await identify(request);
    if (event.approval) await onApproved(request, event.approval, profile);
    else if (event.kind === "click") await onClick(request, event, profile);
    else await onMessage(request, await withNames(adapter, event), profile);
  } catch (error) {
    if (error instanceof NotHere && (await inbox.pass(entry, error.machine))) return;
    if (!(error instanceof Problem)) core.log.error({ event: entry.id, err: error }, "An event failed");
    await core.store.write((tx) => request.settle(tx, notice(explain(error, request.t), "error")));
  }
}

async function identify({ adapter, event, context }: Request): Promise<Profile> {
  try {
    return await adapter.identify(event);
  } catch (error) {
    context.core.log.warn(
      { user: refOf(event.platform, event.sender.id), cause: messageOf(error) },
      "A user could not be looked up",
    );
    // Whoever is in a chat can read it already, but anyone at all can comment on a public merge request.
    return { role: event.replyTo.mr === undefined ? "viewer" : null };
  }
}

/** A button stands for a command line, which counts only in the chat that its card was posted to. */
async function onClick(request: Request, click: Click, profile: Profile): Promise<void> {
  const pressed = await request.context.gateway.pressed(click.button);
  const inItsChat = pressed?.address.platform === click.platform && pressed.address.chat === click.chat;
  if (pressed && inItsChat) request.replyTo = { ...pressed.address, only: undefined };

  const actor = await request.resolve(profile, inItsChat ? pressed?.projectId : null);
  await perform(request, actor, inItsChat && pressed?.command ? `/${pressed.command}` : "");
}

/** A command that waited for approval comes back as its requester's event. */
async function onApproved(request: Request, id: string, profile: Profile): Promise<void> {
  const { projectId, requesterId, cardAt, subject } = await request.context.services.commandApprovals.approved(id);
  request.replyTo = cardAt;
  const actor = await request.resolve(profile, projectId);
  if (actor.person.id !== requesterId) throw new Problem((t) => t.approval.unknown(id));
  await perform(request, actor, subject.line);
}

async function onMessage(request: Request, message: Message, profile: Profile): Promise<void> {
  const actor = await request.resolve(profile);
  const bare =
    message.parts.every((part) => part.type === "text" && !part.text.trim()) && !message.inThread && !message.quotes;
  await perform(request, actor, bare && request.project ? "/help" : withRefs(message), message);
}

/** Runs the command that `text` is, or else makes the message a turn. */
async function perform(request: Request, actor: Actor, text: string, message?: Message): Promise<void> {
  const { project, event } = request;
  const { core, services, inbox, repertoire } = request.context;
  const { commands, middleware } = repertoire(project);
  const recognised = recognise(text, commands);
  if (recognised && "mistake" in recognised) throw recognised.mistake;

  // A command may need the project's files. A turn finds its own way there.
  const home = recognised && core.cluster.peers.find(({ machine, ready }) => ready && machine === project?.machine);
  if (home && (await inbox.pass(request.entry, home.machine, { untried: true }))) return;

  const handle = async () => {
    if (!recognised) {
      if (!message) throw new Problem((t) => t.command.staleButton);
      return startTurn(request, actor, message);
    }
    // A command may be about someone who has never spoken to the bot.
    for (const { id, text: name } of message?.mentions ?? []) {
      if (name !== `@${id}`) await services.people.known(refOf(event.platform, id), name.slice(1));
    }
    await runCommand(request, actor, recognised, commands);
  };
  const command = recognised?.command.name;
  // Or a faulty middleware could never be reloaded or turned off.
  const chain = command?.split(" ")[0] === "plugin" ? [] : middleware;
  const ends = { handle, answer: request.answer.bind(request), log: core.log };
  await through(chain, { event, actor, project, command }, ends);
}
