import type { z } from "zod";
import type { Address, Project, Rank, Role, View } from "../model/index.ts";
import type { Actor, Place, Services } from "../services/index.ts";
import type { Wording } from "../wording/index.ts";
import type { Reply } from "./reply.ts";

/** Each word's schema, by name. Its description, if it has one, stands for it in the usage line. */
export type Words = Record<string, z.ZodType>;

type Parsed<Shape extends Words> = { [Name in keyof Shape]: z.output<Shape[Name]> };

type ContextOf<Args extends Words, Flags extends Words, Needs, Least> = CommandContext<
  Parsed<Args> & Parsed<Flags>,
  Least extends Role ? "project" : Needs
>;

/** A command declares itself, and its parsing, help and permission check follow. It knows no platform. */
export interface Command<
  Args extends Words = Words,
  Flags extends Words = Words,
  Needs = "project" | undefined,
  Least extends Rank = Rank,
> {
  /** One word, or two for a subcommand, such as `project bind`. */
  name: string;
  role: Least;
  /** The role that it needs this time, where its arguments decide that. `role` is then the least that it can be. */
  roleFor?(context: ContextOf<Args, Flags, Needs, Least>): Rank | Promise<Rank>;
  /** It is refused outside a project. A role that is one of a project's implies it, for all but admins. */
  needs?: Needs;
  summary: string | ((t: Wording) => string);
  /** In order. The last takes all the words that are left. */
  args?: Args;
  /** `--name VALUE`, or a bare `--name` for a boolean. */
  flags?: Flags;
  /** Its one argument is prose of any length, which is not split into words. It counts only with its slash. */
  prose?: boolean;
  /** Its words are a secret, such as a one-time code, so the audit trail leaves them out. */
  secret?: boolean;
  /** It is for buttons, so `/help` leaves it out. */
  hidden?: boolean;
  /** A maintainer must approve first. It then runs once, as its requester, and never again after a crash. */
  approval?: boolean | ((context: ContextOf<Args, Flags, Needs, Least>) => boolean | Promise<boolean>);
  /** What it returns is the reply, and so is a Problem that it throws. After a crash it may be run again. */
  run(context: ContextOf<Args, Flags, Needs, Least>): Reply | Promise<Reply>;
}

export type CommandContext<Args = Record<string, unknown>, Needs = "project" | undefined> = {
  args: Args;
  actor: Actor;
  /** Such as `slack:C01`. */
  chat: string;
  direct: boolean;
  replyTo: Address;
  /** A button was pressed, rather than the command typed. */
  pressed: boolean;
  /** The same if the command is run again, so ids made from it are too. */
  requestId: string;
  services: Services;
  commands: Command[];
  t: Wording;
  /** All that follows the command's first word, as it was typed. */
  line: string;
  /** Makes the message a turn, without the command's first word, as if the bot had been mentioned. */
  startTurn(options: { plan: boolean }): Promise<void>;
  /** Shows how far it has got, in the message that becomes the reply. */
  progress(view: View): void;
} & (Needs extends "project" ? { project: Project; place: Place } : { project?: Project; place?: Place });

/**
 * Infers a command's argument types from their schemas.
 *
 * @example
 * defineCommand({ name: "greet", role: "anyone", summary: "Say hello", args: { who: z.string() }, run: ({ args }) => `Hello, ${args.who}` });
 */
export function defineCommand<
  Args extends Words = Record<never, never>,
  Flags extends Words = Record<never, never>,
  Needs extends "project" | undefined = undefined,
  Least extends Rank = Rank,
>(command: Command<Args, Flags, Needs, Least>): Command {
  return command as unknown as Command;
}
