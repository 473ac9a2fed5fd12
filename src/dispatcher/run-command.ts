import { type Message, type Rank, roles } from "../model/index.ts";
import type { Actor } from "../services/index.ts";
import { parseArguments } from "./arguments.ts";
import type { Command, CommandContext } from "./command.ts";
import type { Recognised } from "./recognise.ts";
import type { Request } from "./request.ts";
import { startTurn } from "./start-turn.ts";

/** Puts a typed or pressed command through the gate, runs it, and posts its reply. */
export async function runCommand(
  request: Request,
  actor: Actor,
  { command, words, line }: Exclude<Recognised, { mistake: unknown }>,
  commands: Command[],
): Promise<void> {
  const { project, chat, direct, replyTo, event, t } = request;
  const { core, services } = request.context;
  const ofProject = command.needs || roles.some((role) => role === command.role);
  const missing = ofProject && !project ? await request.noProject(actor) : undefined;
  if (missing && (command.needs || actor.rank !== "admin")) throw missing;

  const admit = async (role: Rank) => {
    const detail = command.secret ? "" : words.map((word) => word.text).join(" ");
    const attempt = { actor, project, action: command.name, detail };
    const refusal = await core.store.write((tx) => services.gate.admit(tx, attempt, role));
    if (refusal) throw refusal;
  };
  if (!command.roleFor) await admit(command.role);

  const context = {
    args: parseArguments(command, words),
    line,
    actor,
    // An admin holds the role outside any project too, so only a command that looks for one fails there.
    get project() {
      if (missing) throw missing;
      return project;
    },
    get place() {
      if (missing) throw missing;
      return request.place(actor);
    },
    chat,
    direct,
    replyTo,
    t,
    pressed: event.kind === "click",
    requestId: request.id,
    services,
    commands,
    startTurn: async (options) =>
      void (event.kind === "message" && (await startTurn(request, actor, withoutCommand(event, command), options))),
    progress: (view) => request.progress(view),
  } as CommandContext;
  if (command.roleFor) await admit(await command.roleFor(context));

  if (event.approval) await services.commandApprovals.begin(event.approval);
  else if (typeof command.approval === "function" ? await command.approval(context) : command.approval)
    return askFirst(request, actor, command, line);
  await request.answer(await command.run(context));
}

async function askFirst(request: Request, actor: Actor, command: Command, rest: string): Promise<void> {
  const { project, event, replyTo: at } = request;
  const { core, services } = request.context;
  if (!project) throw await request.noProject(actor);
  const line = `/${command.name.split(" ")[0]} ${rest}`.trim();
  const subject = { event, line, shown: command.secret ? `/${command.name}` : line, asker: actor.person.name };
  await core.store.write(async (tx) => {
    await services.commandApprovals.ask(tx, request.id, { project, person: actor.person, at }, subject);
    await request.settle(tx);
  });
}

function withoutCommand(message: Message, { name }: Command): Message {
  const first = message.parts.find((part) => part.type === "text" && part.text.trim());
  const head = new RegExp(`^\\s*[/／](?:deckhand\\s+[/／]?)?\\S{${name.length}}\\s*`, "i");
  const parts = message.parts.map((part) =>
    part === first && part.type === "text" ? { ...part, text: part.text.replace(head, "") } : part,
  );
  return { ...message, parts };
}
