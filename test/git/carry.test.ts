import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openMirror } from "../../src/git/index.ts";
import { TestRepository } from "../../src/testing/repository.ts";
import { details, project, writeFiles } from "./project.ts";

const roomy = 1024 * 1024;

test("a merge commit and a draft reach another mirror one bundle at a time, and become its files", async () => {
  const { root, remote, mirror, workspace } = await project({ "a.txt": "one\n", "gone.txt": "x\n" });
  const { checkout, path, head, commit } = await workspace();
  const ours = await commit({ "b.txt": "ours\n" });
  const theirs = await remote.commit({ "c.txt": "theirs\n" });
  await mirror.sync();
  const { sha: merged } = await mirror.combine(ours, theirs, details);
  await checkout.advance(ours, merged);
  await writeFiles(path, { "草稿.txt": "draft\n" });
  rmSync(join(path, "gone.txt"));
  const { draft } = await checkout.draft();
  expect(await checkout.tip()).toBe(merged);
  expect(Object.fromEntries(await mirror.unpushed(merged))).toEqual({ [merged]: [ours, theirs], [ours]: [head] });
  expect(await mirror.bundle(ours, 10)).toBeUndefined();

  const other = openMirror(join(root, "other"), { url: remote.path });
  await other.fetchCommit(theirs);
  for (const sha of [ours, merged, draft]) await other.unbundle(await mirror.bundle(sha, roomy));
  const copy = other.checkout({ id: "t1", branch: "deckhand/t1" });
  await copy.rebuild(merged, draft);
  expect(await copy.tip()).toBe(merged);
  const changes = await other.changes(merged, await copy.snapshot(details));
  expect(changes.map((change) => change.path)).toEqual(["gone.txt", "草稿.txt"]);
});

test("rebuilding a stale copy keeps what was uncommitted in it", async () => {
  const { folder, workspace } = await project();
  const { checkout, path, head, commit } = await workspace();
  await commit({ "a.txt": "stale\n" });
  await writeFiles(path, { "typed.txt": "by hand\n" });
  await checkout.rebuild(head);
  expect([readFileSync(join(path, "a.txt"), "utf8"), existsSync(join(path, "typed.txt"))]).toEqual(["one\n", false]);
  const kept = new TestRepository(join(folder, "mirror.git"), true);
  expect(await kept.read("refs/left-behind/deckhand/t1", "typed.txt")).toBe("by hand\n");
});

test("a draft in an empty repository needs no commit before it", async () => {
  const { root, remote, mirror, workspace } = await project({});
  const { checkout, path } = await workspace();
  await writeFiles(path, { "first.txt": "new\n" });
  const { head, draft } = await checkout.draft();
  const other = openMirror(join(root, "other"), { url: remote.path });
  await other.unbundle(await mirror.bundle(draft, roomy));
  const copy = other.checkout({ id: "t1", branch: "deckhand/t1" });
  await copy.rebuild(head, draft);
  expect([head, await other.readFile(await copy.snapshot(details), "first.txt")]).toEqual([undefined, "new\n"]);
});

test("a node that has been replaced pushes and merges nothing", async () => {
  for (const bare of [true, false]) {
    const { folder, remote, workspace } = await project(undefined, { bare });
    const { head, commit } = await workspace();
    const sha = await commit({ "b.txt": "late\n" });
    const replaced = openMirror(folder, { url: remote.path }, () => Promise.reject(new Error("replaced")));
    await expect(replaced.push(sha, "topic")).rejects.toThrow("replaced");
    await expect(replaced.merge(sha, "main", details)).rejects.toThrow("replaced");
    expect([await remote.branches(), await remote.tip()]).toEqual([["main"], head]);
  }
});
