import { cpSync, existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { mkdir, readdir, rm, stat, utimes } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { dayMs, type Log } from "../../model/index.ts";
import { SharedLogin } from "./shared-login.ts";

/** What a thread needs from the home in which an operator set a program up. Paths start at the home. */
export interface Belongings {
  /** The program renews these, so they are kept the same in every thread's home. */
  logins: string[];
  /** Copied afresh for each process, so that what an agent writes in them reaches no other. */
  settings: string[];
  /** With this variable in `env`, the program keeps that folder of its home elsewhere. */
  moved?: { by: string; folder: string };
}

interface Furnished {
  /** The sandbox must mount each of these, so that the agent cannot swap one for a link while a login is copied. */
  fixed: string[];
  /** Keeps the logins in step until the function that this returns is called. */
  share(): () => void;
}

const syncMs = 1000;
const threadsFolder = ".threads";

/** A home for each of a backend's threads, since a program's commands can read every session in its home. */
export class ThreadHomes {
  private readonly root: string;
  private swept = { at: 0, done: Promise.resolve() };

  /** Without `belongings`, a thread gets a copy of every file in the backend's folder. */
  constructor(
    private readonly backendFolder: string,
    private readonly env: Record<string, string>,
    private readonly belongings: Belongings | undefined,
    private readonly log: Log,
    /** A thread that comes back later goes on from its transcript. */
    private readonly keptDays = 7,
  ) {
    this.root = join(backendFolder, threadsFolder);
  }

  /** Gives the thread's home, and marks it as used. */
  async open(threadId: string): Promise<string> {
    const now = new Date();
    if (+now - this.swept.at > dayMs) this.swept = { at: +now, done: this.sweep() };
    await this.swept.done;
    const home = join(this.root, encodeURIComponent(threadId));
    await mkdir(home, { recursive: true, mode: 0o700 });
    await utimes(home, now, now);
    return home;
  }

  /** Readies a home in which no program is running. */
  furnish(home: string): Furnished {
    const { logins, settings } = this.belongings ?? { logins: [], settings: this.everyFile() };
    const shared: SharedLogin[] = [];
    for (const name of [...settings, ...logins]) {
      const target = join(folderIn(home, dirname(name)), basename(name));
      rmSync(target, { recursive: true, force: true });
      if (!existsSync(this.sourceOf(name))) continue;
      const source = realpathSync(this.sourceOf(name));
      if (logins.includes(name)) shared.push(new SharedLogin(source, target));
      else cpSync(source, target, { recursive: true, dereference: true });
    }
    const sync = () => {
      try {
        for (const login of shared) login.sync();
      } catch (error) {
        this.log.warn({ err: error }, "An agent's login could not be shared between its threads");
      }
    };
    sync();
    const share = () => {
      const timer = setInterval(sync, syncMs).unref();
      return () => {
        clearInterval(timer);
        sync();
      };
    };
    return { fixed: [...new Set(logins.flatMap(foldersAbove))].map((folder) => join(home, folder)), share };
  }

  private sourceOf(name: string): string {
    const { by = "", folder = "" } = this.belongings?.moved ?? {};
    const elsewhere = this.env[by];
    if (!elsewhere) return join(this.env.HOME ?? this.backendFolder, name);
    return join(elsewhere, name.startsWith(`${folder}/`) ? relative(folder, name) : name);
  }

  private everyFile(folder = ""): string[] {
    return readdirSync(join(this.backendFolder, folder), { withFileTypes: true }).flatMap((entry) => {
      const name = join(folder, entry.name);
      if (name === threadsFolder || entry.isSocket()) return [];
      return entry.isDirectory() ? this.everyFile(name) : name;
    });
  }

  private async sweep(): Promise<void> {
    for (const name of await readdir(this.root).catch(() => [])) {
      const home = join(this.root, name);
      try {
        if (Date.now() - (await stat(home)).mtimeMs > this.keptDays * dayMs) await rm(home, { recursive: true });
      } catch (error) {
        this.log.warn({ err: error }, "An idle thread's agent home was not removed");
      }
    }
  }
}

/** Makes a folder in a home. The agent could have left a link on the way there, and this runs outside the sandbox. */
export function folderIn(home: string, path: string): string {
  if (path === ".") return home;
  const folder = join(folderIn(home, dirname(path)), basename(path));
  if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) rmSync(folder);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

/** The outermost comes first. */
function foldersAbove(name: string): string[] {
  const parent = dirname(name);
  return parent === "." ? [] : [...foldersAbove(parent), parent];
}
