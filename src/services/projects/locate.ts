import { realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isWithin, NotHere, Problem, type Source } from "../../model/index.ts";
import type { Core } from "../core.ts";

const localPath = /^(?:\.{1,2}(?:[/\\]|$)|[/~]|[a-z]:[/\\]|file:\/\/)/i;
const gitUrl = /^(?:(?:https?|ssh|git):\/\/|[\w.-]+@[\w.-]+:)\S+$/i;
const gitlabPath = /^[\w.-]+(?:\/[\w.-]+)+\/?$/;

/** Works out which repository someone means: a GitLab path or URL, a git URL, or a local path. */
export async function locate(core: Core, given: string, inPlace: boolean): Promise<Source> {
  if (inPlace || localPath.test(given)) return locateFolder(core, given, inPlace);

  const { codeHost } = core;
  const path = codeHost?.pathOf(given) ?? (gitlabPath.test(given) ? given.replace(/(?:\.git)?\/?$/, "") : undefined);
  if (path && !codeHost) throw new Problem((t) => t.project.needsGitLab(path));
  if (path && codeHost) return { kind: "gitlab", ...(await codeHost.repository(path)) };

  if (!gitUrl.test(given)) throw new Problem((t) => t.project.unknownSource(given));
  if (/^https?:\/\/[^/]*@|^\w+:\/\/[^/@]*:[^/]*@/i.test(given)) throw new Problem((t) => t.project.credentialsInUrl);
  return { kind: "git", url: given.replace(/\/+$/, "") };
}

async function locateFolder({ settings }: Core, given: string, inPlace: boolean): Promise<Source> {
  const written = given.startsWith("file://") ? fileURLToPath(given) : given.replace(/^~(?=$|[/\\])/, homedir());
  const path = await realpath(resolve(written)).catch(() => undefined);
  if (!path || !(await stat(path)).isDirectory()) throw new NotHere((t) => t.project.noFolder(given));

  const dataDir = await realpath(settings.dataDir);
  const own = settings.file ? [dataDir, await realpath(settings.file)] : [dataDir];
  if (isWithin(dataDir, path) || (inPlace && own.some((ours) => isWithin(path, ours)))) {
    throw new Problem((t) => t.project.ownFolder(given));
  }
  return inPlace ? { kind: "folder", path } : { kind: "git", url: path };
}

/** How people know a source: a GitLab path, a URL or a folder. */
export function addressOf(source: Source): string {
  return source.kind === "git" ? source.url : source.path;
}

/** Whether it is a path, which only one machine has. */
export function isLocal(source: Source): boolean {
  return source.kind !== "gitlab" && isAbsolute(addressOf(source));
}

/** The same for every way of writing one repository. */
export function identityOf(source: Source): string {
  return `${source.kind}:${source.kind === "gitlab" ? source.id : addressOf(source).replace(/\/?\.git$/, "")}`;
}

export function suggestedName(source: Source): string {
  return (
    addressOf(source)
      .replace(/[/\\]?\.git$/, "")
      .split(/[/\\:]/)
      .at(-1) || "project"
  );
}
