import { dirname } from "node:path";
import type { Topic } from "../../cluster/index.ts";
import { type ServerState, toolsOf } from "../../mcp/index.ts";
import { messageOf, Problem, type Project, type Tool } from "../../model/index.ts";
import { tables, Vault, VaultLocked } from "../../store/index.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";
import { Logins } from "./logins.ts";
import { type Configured, type ServerList, Servers } from "./servers.ts";

const storedServers = "mcp/servers";
/** OpenAI refuses a request with more than 128 tools, ours included. */
const mostTools = 110;

/** Gives turns the tools of their project's MCP servers. */
export class Mcp {
  readonly logins: Logins;
  /** The servers in config.yaml, asked for before each turn. It returns the same object until they change. */
  inFile: () => ServerList;
  private readonly vault: Vault;
  private readonly servers: Servers;
  private readonly replaced: Topic<null>;
  private stored?: Promise<ServerList>;
  private applied?: { inFile: ServerList; stored: ServerList };
  private closed = false;

  constructor(
    private readonly core: Core,
    { turns }: Basics,
  ) {
    const { settings, store, cluster, log, secrets } = core;
    const { file, dataDir } = settings;
    this.inFile = () => settings.mcp.servers;
    this.vault = new Vault(store, dataDir);
    const missed = (error: unknown) => log.warn({ cause: messageOf(error) }, "A change to an MCP server was not read");
    const grants = cluster.topic<string>("mcp grant", (name) =>
      this.servers.configured
        .find(({ server }) => server.name === name)
        ?.server.granted()
        .catch(missed),
    );
    this.replaced = cluster.topic(storedServers, () => {
      this.stored = undefined;
      return this.start().catch(missed);
    });
    const cwd = file ? dirname(file) : dataDir;
    this.servers = new Servers({
      cwd,
      dataDir,
      vault: this.vault,
      cluster,
      log,
      secrets,
      granted: (tx, name) => tx.announce(grants, name),
    });
    this.logins = new Logins(
      core,
      this.vault,
      async (name) => (await this.current()).find(({ server }) => server.name === name)?.server,
    );
    turns.hook({ tools: ({ project }, ended) => this.toolsFor(project, ended) });
  }

  /** Starts the servers that some project has, without waiting for them. */
  async start(): Promise<void> {
    const configured = await this.current();
    if (configured.length === 0) return;
    const projects = await this.core.store.all(tables.projects, {});
    for (const { server } of projects.flatMap((project) => enabledFor(project, configured))) void server.tools();
  }

  /** Replaces the servers that are kept in the database, from the next turn on. One of the same name in the file wins. */
  async replace(servers: ServerList): Promise<void> {
    await this.vault.put(storedServers, servers, (tx) => tx.announce(this.replaced, null));
    await this.current();
  }

  async survey(project: Project): Promise<({ name: string; allow: string[] } & ServerState)[]> {
    const enabled = enabledFor(project, await this.current());
    return Promise.all(
      enabled.map(async ({ server, settings }) => ({
        name: server.name,
        allow: settings.allow,
        ...(await server.state()),
      })),
    );
  }

  async login(name: string): Promise<{ url: string; minutes: number }> {
    const servers = (await this.current()).flatMap(({ server, settings }) =>
      settings.oauth && settings.url ? server : [],
    );
    const server =
      servers.find((one) => one.name === name) ?? servers.find((one) => one.name.toLowerCase() === name.toLowerCase());
    if (!server)
      throw new Problem((t) =>
        t.mcp.noSuchLogin(
          name,
          servers.map((one) => one.name),
        ),
      );
    return this.logins.begin(server);
  }

  close(): Promise<void> {
    this.closed = true;
    return this.servers.close();
  }

  private async toolsFor(project: Project, ended: AbortSignal): Promise<Tool[]> {
    const { secrets, log } = this.core;
    const enabled = enabledFor(project, await this.current());
    if (enabled.length === 0) return [];
    this.servers.hold(
      enabled.map(({ server }) => server),
      ended,
    );
    const listing = Promise.all(enabled.map(({ server, settings }) => toolsOf(server, settings.allow, secrets)));
    // Stop does not wait for a slow server.
    const stopped = new Promise<[]>((resolve) => ended.addEventListener("abort", () => resolve([])));
    const tools = (await Promise.race([listing, stopped])).flat();
    if (tools.length > mostTools) {
      log.warn({ project: project.name }, `Only the first ${mostTools} of ${tools.length} MCP tools are offered`);
    }
    return tools.slice(0, mostTools);
  }

  private async current(): Promise<Configured[]> {
    const loading = (this.stored ??= this.load());
    const stored = await loading;
    // A `replace` may have come while that was loading.
    if (loading !== this.stored) return this.current();
    const inFile = this.inFile();
    if (!this.closed && (inFile !== this.applied?.inFile || stored !== this.applied.stored)) {
      this.applied = { inFile, stored };
      this.servers.configure({ ...stored, ...inFile });
    }
    return this.servers.configured;
  }

  private async load(): Promise<ServerList> {
    try {
      return (await this.vault.get<ServerList>(storedServers)) ?? {};
    } catch (error) {
      if (!(error instanceof VaultLocked)) {
        this.stored = undefined;
        throw error;
      }
      this.core.log.error({ error: messageOf(error) }, "The MCP servers in the database are left out");
      return {};
    }
  }
}

function enabledFor(project: Project, configured: Configured[]): Configured[] {
  return configured.filter(({ settings }) => settings.projects.includes(project.name));
}
