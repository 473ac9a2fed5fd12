import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const versions = "/usr/lib/postgresql";
const shutdowns = { fast: "SIGINT", immediate: "SIGQUIT" };

export const noPostgres = `No PostgreSQL server is installed under ${versions}. On Debian: apt-get install postgresql`;

/** The folder that holds the newest PostgreSQL's programs, if there is one. */
export function postgresPrograms() {
  return (existsSync(versions) ? readdirSync(versions) : [])
    .toSorted((a, b) => b - a)
    .map((version) => join(versions, version, "bin"))
    .find((folder) => existsSync(join(folder, "initdb")));
}

/** A PostgreSQL server of one's own on loopback, for tests and the benchmark. Its data goes when it is closed. */
export class PostgresServer {
  #child;
  #exited;
  #abandon = () => this.#child?.kill(shutdowns.immediate);

  /** `settings` are those of postgresql.conf. */
  static async open(settings = {}) {
    const programs = postgresPrograms();
    if (!programs) throw new Error(noPostgres);
    const server = new PostgresServer(programs, { port: await freePort(), ...settings });
    try {
      const options = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"];
      await promisify(execFile)(join(programs, "initdb"), [...options, "data"], server.options);
      await server.start();
      return server;
    } catch (error) {
      await server.close();
      throw error;
    }
  }

  constructor(programs, settings) {
    this.programs = programs;
    this.settings = { listen_addresses: "127.0.0.1", unix_socket_directories: "", ...settings };
    this.url = `postgres://postgres@127.0.0.1:${settings.port}/postgres`;
    this.options = { cwd: mkdtempSync(join(tmpdir(), "deckhand-postgres-")), env: {}, ...unprivileged() };
    if (this.options.uid) chownSync(this.options.cwd, this.options.uid, this.options.gid);
    process.once("exit", this.#abandon);
  }

  /** Resolves when it takes connections. */
  start() {
    const settings = Object.entries(this.settings).map(([name, value]) => `--${name}=${value}`);
    this.#child = spawn(join(this.programs, "postgres"), ["-D", "data", ...settings], this.options);
    this.#exited = once(this.#child, "close");
    let log = "";
    return new Promise((resolve, reject) => {
      this.#child.stderr.setEncoding("utf8").on("data", (text) => {
        log = log.slice(-4000) + text;
        if (log.includes("ready to accept connections")) resolve();
      });
      this.#exited.then(() => reject(new Error(`PostgreSQL did not start:\n${log}`)), reject);
    });
  }

  /** `fast` ends its sessions in good order. `immediate` is a crash, from which the next start recovers. */
  async stop(mode = "fast") {
    this.#child?.kill(shutdowns[mode]);
    await this.#exited;
  }

  async close() {
    await this.stop("immediate");
    process.off("exit", this.#abandon);
    rmSync(this.options.cwd, { recursive: true });
  }
}

const idOfPostgres = (flag) => Number(execFileSync("id", [flag, "postgres"]));

/** PostgreSQL refuses to run as root. */
function unprivileged() {
  return process.getuid() === 0 ? { uid: idOfPostgres("-u"), gid: idOfPostgres("-g") } : {};
}

/** From below the ports that the system hands out, so that none takes it while the server is stopped. */
async function freePort() {
  const port = 20_000 + Math.floor(Math.random() * 12_000);
  const probe = createServer().listen(port, "127.0.0.1");
  try {
    await once(probe, "listening");
  } catch (error) {
    if (error.code === "EADDRINUSE") return freePort();
    throw error;
  }
  await once(probe.close(), "close");
  return port;
}
