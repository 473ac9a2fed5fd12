import type { Login, McpServer } from "../../mcp/index.ts";
import { idFrom, Problem } from "../../model/index.ts";
import { type Vault, VaultLocked } from "../../store/index.ts";
import { wording } from "../../wording/index.ts";
import type { Core } from "../core.ts";

const loginMinutes = 10;
const mostWaiting = 100;
const stored = "mcp/logins";

type Waiting = Login & { server: string; expiresAt: number };

/** OAuth logins, from the link to its callback. They wait in the vault, since the callback may come to any node. */
export class Logins {
  /** Set once the HTTP server listens. */
  callbackUrl?: string;

  constructor(
    private readonly core: Core,
    private readonly vault: Vault,
    private readonly serverNamed: (name: string) => Promise<McpServer | undefined>,
  ) {}

  async begin(server: McpServer): Promise<{ url: string; minutes: number }> {
    if (!this.callbackUrl) throw new Problem((t) => t.mcp.noCallback);
    const login = await server.login(this.callbackUrl).catch((error: unknown) => {
      throw new Problem((t) => t.mcp.loginFailed(server.name, server.describe(error)));
    });
    const added = { ...login, server: server.name, expiresAt: Date.now() + loginMinutes * 60_000 };
    await this.withWaiting((waiting) => this.vault.put(stored, [...waiting, added].slice(-mostWaiting)));
    return { url: login.url, minutes: loginMinutes };
  }

  /** Takes the callback's query, and says what the browser should show. A link works once. */
  async finish(query: URLSearchParams): Promise<{ ok: boolean; text: string }> {
    const t = wording(this.core.settings.locale).mcp.page;
    const login = await this.take(query.get("state") ?? "");
    const server = login && (await this.serverNamed(login.server));
    if (!login || !server) return { ok: false, text: t.stale };

    try {
      const code = query.get("code");
      if (!code) throw new Error(query.get("error_description") ?? query.get("error") ?? "no code");
      await server.finishLogin(login, code);
    } catch (error) {
      return { ok: false, text: t.failed(server.name, server.describe(error)) };
    }
    this.core.log.info({ server: server.name }, "Signed in to an MCP server");
    return { ok: true, text: t.done(server.name) };
  }

  private take(state: string): Promise<Waiting | undefined> {
    return this.withWaiting(async (waiting) => {
      // By their hashes, so that the time it takes tells nothing of a state.
      const at = waiting.findIndex((login) => idFrom(login.state) === idFrom(state));
      if (at >= 0) await this.vault.put(stored, waiting.toSpliced(at, 1));
      return waiting[at];
    });
  }

  private withWaiting<Result>(work: (waiting: Waiting[]) => Promise<Result>): Promise<Result> {
    return this.core.cluster.exclusively(stored, async () => {
      const all = await this.vault.get<Waiting[]>(stored).catch((error: unknown) => {
        if (!(error instanceof VaultLocked)) throw error;
      });
      return work((all ?? []).filter(({ expiresAt }) => expiresAt > Date.now()));
    });
  }
}
