import { type AgentRequest, type AgentSettings, type Backend, Problem } from "../../model/index.ts";
import type { BackendHost } from "../host.ts";
import { Launcher, Pool, programTurn } from "../program/index.ts";
import { AcpAgent } from "./agent.ts";
import { obeyedIn, recognise } from "./programs.ts";

/** Any agent that speaks the Agent Client Protocol, one process to a thread. */
export function acpBackend(name: string, settings: AgentSettings, host: BackendHost): Backend {
  const { program, fixes } = recognise(settings.command);
  const launcher = new Launcher(name, settings, host, fixes, program?.belongings);
  const pool = new Pool<AcpAgent>(settings.slots);

  /** The environment that keeps the agent from obeying this workspace's own settings, if it has any. */
  function guardFor(folder: string, { tools }: AgentRequest): Record<string, string> | undefined {
    const file = program && obeyedIn(folder, program);
    if (!file) return undefined;
    if (program?.distrusting && !tools.some((tool) => tool.endsTurn)) return program.distrusting;
    throw new Problem((t) => t.program.wouldObey(name, file));
  }

  return {
    name,
    label: settings.model ?? name,
    slots: settings.slots,
    check: async () => launcher.check(),
    close: () => pool.close(),
    run: (request) =>
      programTurn(request, host, async (turn) => {
        const place = await launcher.place(request);
        const folder = place.folder.path;
        const guard = guardFor(folder, request);
        const start = () =>
          new AcpAgent(
            launcher.start(place, [], () => ({ ...program?.env?.(place.home), ...guard })),
            {
              backend: name,
              model: settings.model,
              folder,
              launcher,
              countsLastCall: program?.countsLastCall,
            },
          );
        turn.signal.throwIfAborted();
        await pool.use(turn, place.shape + Boolean(guard), start, (agent) => agent.run(turn));
      }),
  };
}
