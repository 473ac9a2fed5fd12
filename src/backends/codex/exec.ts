import { randomUUID } from "node:crypto";
import { z } from "zod";
import { type InputPart, unlessStopped } from "../../model/index.ts";
import { type Bridge, openBridge } from "../program/bridge.ts";
import type { Meter, Place, Program, ProgramTurn } from "../program/index.ts";
import type { Codex } from "./codex.ts";
import { Ending } from "./ending.ts";
import { execArguments } from "./exec-arguments.ts";
import { item, Items } from "./items.ts";
import type { Memory } from "./memory.ts";

const count = z.number().catch(0);
const camelCase = (name: string) => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
const snakeItem = z
  .looseObject({ type: z.string().transform(camelCase) })
  .transform((fields): unknown => Object.fromEntries(Object.entries(fields).map(([key, is]) => [camelCase(key), is])))
  .pipe(item);
const events = z.discriminatedUnion("type", [
  z.object({ type: z.literal("thread.started"), thread_id: z.string() }),
  z.object({ type: z.literal(["item.started", "item.updated", "item.completed"]), item: snakeItem }),
  z.object({ type: z.literal("error"), message: z.string() }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }).optional() }),
  z.object({
    type: z.literal("turn.completed"),
    usage: z.object({ input_tokens: count, cached_input_tokens: count, output_tokens: count }).optional(),
  }),
]);

/** An argument would show it to every user of the machine. */
const tokenVariable = "DECKHAND_BRIDGE_TOKEN";

/** One of our turns through `codex exec`. It cannot be steered, so messages sent into the turn get a further run. */
export class ExecTurn {
  private readonly ending: Ending;
  private readonly meter: Meter;
  private bridge?: Bridge;

  constructor(
    private readonly codex: Codex,
    private readonly place: Place,
    private readonly turn: ProgramTurn,
    private readonly memory: Memory,
  ) {
    this.ending = new Ending(codex, turn);
    this.meter = turn.startMeter();
  }

  async run(): Promise<void> {
    const { turn, ending } = this;
    this.bridge = await openBridge(turn.request.tools);
    const detach = this.bridge?.attach(turn.bridged, ending);
    try {
      const resumed = turn.session && (await this.execute(turn.session, turn.begin(undefined, true)));
      if (!resumed) await this.execute(undefined, turn.begin(undefined, false));
      for (let more; (more = turn.steering()).length > 0;) await this.execute(turn.session, more);
    } catch (error) {
      if (!ending.finished) throw error;
    } finally {
      ending.stopWaiting();
      await detach?.();
      this.meter.countCall();
      this.memory.countedAhead(this.meter.estimated);
      await this.bridge?.close();
    }
  }

  /** Gives false if Codex has lost the session. */
  private async execute(session: string | undefined, prompt: InputPart[]): Promise<boolean> {
    const { codex, place, bridge, ending } = this;
    ending.signal.throwIfAborted();
    const config = {
      ...codex.config(place, bridge && { url: bridge.url, bearer_token_env_var: tokenVariable }),
      developer_instructions: this.turn.request.instructions,
    };
    const scratch = codex.scratch(place);
    const { args, stdin } = execArguments({ place, config, model: codex.settings.model, session, prompt, scratch });
    const program = codex.start(place, args, scratch, bridge && { [tokenVariable]: bridge.token });
    program.endInput(stdin);
    try {
      if (await unlessStopped(() => this.follow(program), ending.signal)) return true;
      if (session && program.stderr.includes("no rollout found")) return false;
      throw await program.death();
    } finally {
      await program.close();
    }
  }

  /** Reads to the end, since Codex stores its session as it exits. Gives whether the turn was completed. */
  private async follow(program: Program): Promise<boolean> {
    const { turn, memory, ending } = this;
    const items = new Items(turn, this.place.folder.path);
    const run = randomUUID();
    let completed = false;
    let failure: string | undefined;
    for await (const message of program.messages) {
      const { data } = events.safeParse(message);
      if (!data || ending.signal.aborted) continue;
      switch (data.type) {
        case "thread.started":
          if (data.thread_id !== turn.session) memory.newThread([]);
          turn.remember(data.thread_id);
          break;
        case "error":
          ending.retrying((failure = data.message));
          break;
        case "turn.failed":
          failure = data.error?.message ?? failure ?? data.type;
          break;
        case "turn.completed": {
          completed = true;
          items.settle();
          if (!data.usage) break;
          const { input_tokens, cached_input_tokens, output_tokens } = data.usage;
          const total = { inputTokens: input_tokens, cachedTokens: cached_input_tokens, outputTokens: output_tokens };
          const used = memory.count(total, true);
          if (used) this.meter.report(used);
          break;
        }
        default:
          // An item of the type `error` is only a warning.
          if (data.item.type !== "error") ending.stopWaiting();
          // Each run numbers its items from zero.
          items.show({ ...data.item, id: `${run}:${data.item.id}` }, data.type === "item.completed");
      }
    }
    if (!completed && failure !== undefined) throw this.codex.failure(failure);
    return completed;
  }
}
