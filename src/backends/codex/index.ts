import type { AgentSettings, Backend } from "../../model/index.ts";
import type { BackendHost } from "../host.ts";
import { Pool } from "../program/index.ts";
import { AppTurn } from "./app-turn.ts";
import { Codex, type Patience } from "./codex.ts";
import { ExecTurn } from "./exec.ts";
import { rememberingTurn } from "./memory.ts";
import { Session } from "./session.ts";

/** Codex, as an app-server that stays warm between turns, or as one `codex exec` a turn. */
export function codexBackend(name: string, settings: AgentSettings, host: BackendHost, patience?: Patience): Backend {
  const codex = new Codex(name, settings, host, patience);
  const pool = new Pool<Session>(settings.slots);
  return {
    name,
    label: settings.model ?? "Codex",
    slots: settings.slots,
    check: async () => (codex.url ? undefined : codex.launcher.check()),
    run: (request) =>
      rememberingTurn(request, host, async (turn, memory) => {
        const place = await codex.place(request);
        if (settings.type === "codex-exec") return new ExecTurn(codex, place, turn, memory).run();
        const start = () => new Session(codex, place);
        return pool.use(turn, place.shape, start, (session) => new AppTurn(session, turn, memory).run());
      }),
    close: () => pool.close(),
  };
}
