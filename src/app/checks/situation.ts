import { existsSync } from "node:fs";
import { type Log, type Settings, splitRef } from "../../model/index.ts";
import { type PlatformName, platformNames } from "../../services/settings/parts.ts";
import { loadSaved } from "../../services/settings/saved.ts";
import { Drivers, InUse, lockFileIn } from "../../store/drivers.ts";
import { MoreThan, Raw, Store, tables } from "../../store/index.ts";
import { beneath } from "../saved-settings.ts";

/** What an instance is meant to be doing. */
export interface Situation {
  /** With what was set in the console. */
  settings: Settings;
  running: boolean;
  /** How many other nodes share its database. */
  peers: number;
  /** As `platform:id`. */
  chats: string[];
  /** The paths of its GitLab projects. */
  repositories: string[];
  /** The platforms from which an event has come lately. */
  heardFrom: PlatformName[];
}

export const chatsOn = (platform: PlatformName, { chats }: Situation): string[] =>
  chats.map(splitRef).flatMap((chat) => (chat.platform === platform ? chat.id : []));

/** As far as config.yaml and the folder's lock tell. */
export async function declaredSituation(settings: Settings): Promise<Situation> {
  const { projects, dataDir } = settings;
  const locked = () =>
    Drivers.during((drivers) => drivers.lockFolder(dataDir)).then(
      () => false,
      (error: unknown) => error instanceof InUse,
    );
  return {
    settings,
    running: existsSync(lockFileIn(dataDir)) && (await locked()),
    peers: 0,
    chats: projects.flatMap((project) => project.chats),
    repositories: projects.map((project) => project.repo).filter((repo) => /^\w[\w.-]*(\/[\w.-]+)+$/.test(repo)),
    heardFrom: [],
  };
}

/** Adds what was set up in chat and in the console. It only reads, so a server may be running. */
export async function withStored(declared: Situation, log: Log): Promise<Situation> {
  const { settings } = declared;
  const store = await Store.beside(settings.dataDir, settings.database.url);
  if (!store) return declared;
  try {
    const bound = (await store.all(tables.bindings, {})).map((binding) => binding.chat);
    const sources = (await store.all(tables.projects, {})).map((project) => project.source);
    const paths = sources.flatMap((source) => (source.kind === "gitlab" ? source.path : []));
    const nodes = await store.all(tables.nodes, { seenAt: MoreThan(Date.now() - 60_000) });
    const heardFrom: PlatformName[] = [];
    for (const platform of platformNames)
      if (await store.find(tables.inbox, { id: Raw((id) => `${id} LIKE '${platform}:%'`) })) heardFrom.push(platform);
    return {
      ...declared,
      settings: { ...settings, ...beneath(settings, await loadSaved({ store, settings, log })) },
      chats: [...new Set([...declared.chats, ...bound])],
      repositories: [...new Set([...declared.repositories, ...paths])],
      heardFrom,
      peers: settings.database.url ? Math.max(0, nodes.length - Number(declared.running)) : 0,
    };
  } finally {
    await store.close();
  }
}
