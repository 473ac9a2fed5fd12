import type { Checkout, Mirror } from "../../model/index.ts";
import type { Bundles } from "./bundles.ts";

export interface Sharing {
  bundles: Bundles;
  /** Whether any commit can have been made on another machine. */
  scattered(): Promise<boolean>;
  /** Tells the other nodes that their last fetch may be behind this one's. */
  tell(): Promise<void>;
}

export type SharedMirror = Mirror & { outdate(): void };

/** A mirror that answers as every other node's would: it gets the commits that it is asked about, and hands on its own. */
export function sharedMirror(mirror: Mirror, { bundles, scattered, tell }: Sharing): SharedMirror {
  const news = { heard: 1, fetched: 0 };

  async function fetch(options?: Parameters<Mirror["sync"]>[0]) {
    const { heard } = news;
    const result = await mirror.sync(options);
    news.fetched = heard;
    return result;
  }

  async function having<Result>(commits: (string | undefined)[], work: () => Promise<Result>): Promise<Result> {
    if (await scattered()) await bundles.bring(commits);
    return work();
  }

  async function told<Result>(transfer: Promise<Result>): Promise<Result> {
    const result = await transfer;
    await tell();
    return result;
  }

  async function kept(sha: string | undefined) {
    await bundles.keep(sha);
    return sha;
  }

  function share(checkout: Checkout): Checkout {
    const { advance, rebuild } = checkout;
    return {
      ...checkout,
      async open(base) {
        const opened = await checkout.open(async () => {
          const sha = await base();
          return having([sha], async () => sha);
        });
        await kept(opened.head);
        return opened;
      },
      snapshot: (commit) => checkout.snapshot(commit).then(kept),
      revert: (before, after, commit) =>
        having([before, after], () => checkout.revert(before, after, commit).then(kept)),
      advance: advance && ((from, to) => having([to], () => kept(to).then(() => advance(from, to)))),
      rebuild: rebuild && ((head, draft) => having([head, draft], () => rebuild(head, draft))),
    };
  }

  return {
    ...mirror,
    outdate: () => void news.heard++,
    sync: (options) => told(fetch(options)),
    async tip(branch) {
      if (news.fetched === news.heard || !(await scattered())) return mirror.tip(branch);
      try {
        await fetch();
      } catch (error) {
        // The last fetch will do while the remote is down, but having none must not pass for an empty repository.
        if (!(await mirror.tip(branch))) throw error;
      }
      return mirror.tip(branch);
    },
    mergeBase: (a, b) => having([a, b], () => mirror.mergeBase(a, b)),
    changes: (from, to) => having([from, to], () => mirror.changes(from, to)),
    diff: (from, to) => having([from, to], () => mirror.diff(from, to)),
    readFile: (sha, path) => having([sha], () => mirror.readFile(sha, path)),
    listFiles: (sha, folders) => having([sha], () => mirror.listFiles(sha, folders)),
    push: (sha, branch) => having([sha], () => told(mirror.push(sha, branch))),
    merge: (sha, branch, commit) => having([sha], () => told(mirror.merge(sha, branch, commit))),
    combine: (ours, theirs, commit) => having([ours, theirs], () => mirror.combine(ours, theirs, commit)),
    reparent: (sha, parents, commit) => having([sha, ...parents], () => mirror.reparent(sha, parents, commit)),
    leftoverMarkers: (...commits) => having(commits, () => mirror.leftoverMarkers(...commits)),
    checkout: (workspace) => share(mirror.checkout(workspace)),
  };
}
