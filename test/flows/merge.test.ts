import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createRepository } from "../../src/testing/repository.ts";
import { Conversation, simulateModel, until } from "../../src/testing/index.ts";
import { launch, scratchFolder } from "../cli/launch.ts";
import { endsUnmerged, isMerge, mergingTeam, short, write } from "../support/merge.ts";
import { chatPlatforms, heldAnswer, simulated } from "../support/team.ts";

describe.each(chatPlatforms)("/merge on %s", (platform) => {
  test("an MR merges once, on a maintainer's approval (C21)", async () => {
    const { channel, chat, shop, openMr, mergeCalls, member, dev, lead, second } = await mergingTeam(platform);
    const mr = await openMr({ title: "Fix the cart", files: { "cart.ts": "one\ntwo\n" } });
    await mr.setPipeline("success");
    await (await channel.say(member, "/merge !1")).shows("developer");

    const card = await channel.say(dev, "/merge !1");
    expect(card.text).toMatch(/!1[^]*Fix the cart[^]*\(\+2 −0\)[^]*cart\.ts[^]*passed[^]*0 of 1/);
    expect(card.text).toContain(short(mr.sha));
    expect(card.text).not.toMatch(/merged/i);
    const again = await channel.say(dev, `/merge ${mr.webUrl}`);
    expect([again.text, again.buttons]).toEqual([expect.stringContaining("already a request"), []]);

    await card.click(dev, "Approve");
    await channel.card(`/member add ${dev.ref} maintainer`);
    expect(card.buttons).toEqual(["Approve", "Reject"]);

    await Promise.all([lead, lead, second].map((user) => card.click(user, "Approve")));
    await card.shows("It was merged");
    expect(card.text).toContain(short(mr.merged.sha));
    expect(card.text).toMatch(/Approved by (Lea|Sam)\./);
    expect(card.buttons).toEqual([]);
    expect(mergeCalls()).toHaveLength(1);
    expect(await shop.read("main", "cart.ts")).toBe("one\ntwo\n");
    await (await channel.say(dev, "merge !1")).shows("!1 is already merged");
    expect(chat.refusals).toEqual([]);
  });

  test("a push voids the request, whether Deckhand hears of it or GitLab refuses the sha (C20)", async () => {
    const { channel, gitlab, openMr, dev, lead } = await mergingTeam(platform);
    const mr = await openMr();
    const first = mr.sha;
    const card = await channel.say(dev, "/merge !1");
    const second = await mr.push({ "b.txt": "two" });
    await endsUnmerged(card, new RegExp(`moved from .${short(first)}. to .${short(second)}.*its own approval`));

    const next = await channel.say(dev, "/merge !1");
    const third = await mr.source.repository.commit({ "c.txt": "three" }, { branch: mr.sourceBranch });
    gitlab.http.inject((request) => void (isMerge(request) && (mr.sha = third)));
    await next.click(lead, "Approve");
    await endsUnmerged(next, new RegExp(`moved from .${short(second)}. to .${short(third)}`));
    expect(gitlab.refusals).toEqual([expect.stringContaining("SHA does not match")]);
    expect(mr.state).toBe("opened");
  });

  test("a thread's work goes through an MR, and so does what it does afterwards", async () => {
    const { channel, shop, model, work, dev, lead, second } = await mergingTeam(platform);
    await (await channel.say(dev, "/merge")).shows("no thread here");
    const answer = heldAnswer("Thinking", " done.");
    model.reply(answer.reply);
    const { thread } = await channel.say(lead, "greet people");
    await (await thread.say(dev, "/merge")).shows("still working");
    answer.release();
    await (await thread.card("Thinking done.")).finishes();
    await (await thread.say(dev, "/merge")).shows("no changes");

    await work(thread, lead, "hello.txt", "hi\n");
    await (await thread.say(dev, "/mr Greet everyone")).shows(/Opened.*!1 Greet everyone/);
    const turn = await work(thread, lead, "bye.txt", "bye\n");
    await turn.click(dev, "Merge");
    const card = await thread.card("Merge !1 into main?");
    expect(card.text).toContain("2 files changed");
    await card.click(lead, "Approve");
    await thread.card("Lea is an author");
    await card.click(second, "Approve");
    await card.shows("It was merged");
    await (await thread.say(dev, "/merge")).shows("no changes since");

    await work(thread, dev, "hello.txt", "hello\n");
    const later = await thread.say(dev, "/merge");
    expect(later.text).toMatch(/!2[^]*1 file changed \(\+1 −1\)/);
    await later.click(second, "Approve");
    await later.shows("It was merged");
    expect(await shop.read("main", "hello.txt")).toBe("hello\n");
    expect(shop.mrs.map(({ state }) => state)).toEqual(["merged", "merged"]);
  });

  test("on plain git it goes straight into the default branch, and spares uncommitted work", async () => {
    const { chat, work, admin, lead } = await mergingTeam(platform);
    const repository = await createRepository({ "a.txt": "one\n" }, { path: scratchFolder() });
    const room = Conversation.group(chat);
    await room.say(admin, `/project bind ${repository.path}`);
    await room.card("main");
    const { thread } = await work(room, admin, "a.txt", "two\n");
    const rival = await work(room, admin, "a.txt", "rival\n");
    await (await thread.say(admin, "/mr")).shows("not a GitLab project");

    const stale = await thread.say(admin, "/merge");
    await stale.shows("no other maintainer or admin");
    await work(thread, admin, "b.txt", "new\n");
    await stale.click(admin, "Approve");
    await endsUnmerged(stale, "its own approval");

    writeFileSync(join(repository.path, "a.txt"), "mine\n");
    const refused = await thread.say(admin, "/merge");
    await refused.click(admin, "Approve");
    await refused.shows(/Did not merge[^]*uncommitted work/);
    expect(readFileSync(join(repository.path, "a.txt"), "utf8")).toBe("mine\n");

    await repository.git("checkout", "a.txt");
    const overtaken = await rival.thread.say(admin, "/merge");
    await repository.commit({ "c.txt": "meanwhile\n" });
    const card = await thread.say(admin, "/merge");
    await room.say(admin, `/member add ${lead.ref} maintainer`);
    await card.click(admin, "Approve");
    await thread.card("Ada asked for this merge");
    await card.click(lead, "Approve");
    await card.shows("It was merged");
    expect(card.text).not.toContain("self-approval");
    expect(readFileSync(join(repository.path, "a.txt"), "utf8")).toBe("two\n");
    expect((await repository.log())[0].parents).toHaveLength(2);

    await overtaken.shows(/Did not merge[^]*conflicts.*a\.txt/);
    const conflicting = await rival.thread.say(admin, "/merge");
    expect(conflicting.text).toMatch(/conflicts.*a\.txt/);
    expect(conflicting.buttons).not.toContain("Approve");
  });
});

test("what cannot be merged is refused, and a card ends as things really did", async () => {
  const { channel, chat, shop, openMr, mergeCalls, admin, dev, lead, maya } = await mergingTeam("slack");
  const ask = (mr) => channel.say(dev, `/merge !${mr.iid}`);
  await (await ask({ iid: 99 })).shows("no !99");
  await (await ask(await openMr({ draft: true }))).shows("is a draft");
  const conflicting = await openMr({ files: { "README.md": "ours\n" } });
  await shop.commit({ "README.md": "theirs\n" });
  await (await ask(conflicting)).shows("conflicts");

  const mr = await openMr({ fromFork: true });
  const closed = await ask(mr);
  await mr.close();
  await endsUnmerged(closed, "closed on GitLab");
  await (await ask(mr)).shows("is closed");
  await mr.reopen();

  const rejected = await ask(mr);
  await rejected.click(lead, "Reject");
  await endsUnmerged(rejected, "Rejected by Lea");

  mr.blocker = "discussions_not_resolved";
  const blocked = await ask(mr);
  await blocked.shows("unresolved discussions");
  await blocked.click(lead, "Approve");
  await endsUnmerged(blocked, "unresolved discussions");
  mr.blocker = undefined;

  const overtaken = await ask(mr);
  await mr.merge(maya);
  await overtaken.shows("Someone merged it outside this request");
  expect(overtaken.buttons).toEqual([]);
  expect(mergeCalls()).toEqual([]);

  const room = Conversation.group(chat);
  await room.say(admin, `/project bind ${scratchFolder()} --in-place`);
  await (await room.say(admin, "/merge")).shows("works in place");
});

test("two approvals wait for the pipeline across a restart, and a failed one stops the merge", async () => {
  const cast = await mergingTeam("feishu", { merge: { approvals: 2 } });
  const { channel, bot, openMr, mergeCalls, admin, lead, second } = cast;
  const mr = await openMr();
  async function approveWhileRunning() {
    await mr.setPipeline("running");
    const card = await channel.say(admin, "/merge !1");
    await card.click(lead, "Approve");
    await card.shows("1 of 2");
    await card.click(lead, "Approve");
    await card.click(second, "Approve");
    return card.shows(/Waiting for the pipeline[^]*Approved by Lea, Sam/);
  }

  const failing = await approveWhileRunning();
  await mr.setPipeline("failed");
  await endsUnmerged(failing, "pipeline failed");

  const card = await approveWhileRunning();
  await bot.restart();
  expect(mergeCalls()).toEqual([]);
  await mr.setPipeline("success");
  await card.shows("It was merged");
});

test("a pipeline that had already failed stops the merge, unless an admin has allowed that", async () => {
  const { channel, openMr, mergeCalls, admin, dev, lead } = await mergingTeam("slack");
  await (await openMr()).setPipeline("failed");
  const refused = await (await channel.say(dev, "/merge !1")).shows("The pipeline failed");
  await refused.click(lead, "Approve");
  await endsUnmerged(refused, "pipeline failed");
  expect(mergeCalls()).toEqual([]);

  await (await channel.say(lead, "/project set merge.allowFailedPipeline on")).shows("only an admin");
  await (await channel.say(admin, "/project set merge.allowFailedPipeline on --branch main")).shows("is now");
  const allowed = await (await channel.say(dev, "/merge !1")).shows("merges it all the same");
  await allowed.click(lead, "Approve");
  await allowed.shows("It was merged");
});

test("a lost reply, an outage or a crash in mid-merge ends in one merge and a true card", async () => {
  const { channel, bot, gitlab, shop, openMr, mergeCalls, dev, lead } = await mergingTeam("slack");
  async function approve(fault) {
    const mr = await openMr();
    const card = await channel.say(dev, `/merge !${mr.iid}`);
    const heal = gitlab.http.inject(fault);
    await card.click(lead, "Approve");
    return { mr, card, heal };
  }

  const lost = await approve((request) => (isMerge(request) ? "lose-reply" : undefined));
  await lost.card.shows("It was merged");
  lost.heal();

  const down = await approve(() => ({ status: 429 }));
  await down.card.shows("keeps trying");
  down.heal();
  await down.card.shows("It was merged");

  const crashed = await approve((request) => void (isMerge(request) && bot.kill()));
  await until(() => crashed.mr.state === "merged");
  await bot.restart();
  await crashed.card.shows("It was merged");
  expect(mergeCalls()).toHaveLength(3);
  expect((await shop.log()).filter(({ parents }) => parents.length === 2)).toHaveLength(3);
});

test("a push that fails gives the cause without the token (C28)", async () => {
  const { channel, gitlab, bot, shop, work, dev } = await mergingTeam("slack");
  const { thread } = await work(channel, dev, "a.txt", "one\n");
  const refusal = { status: 403, headers: { "content-type": "text/plain" }, body: `Denied for ${gitlab.token}` };
  const heal = gitlab.http.inject(({ url }) => (url.href.includes("git-receive-pack") ? refusal : undefined));
  await (await thread.say(dev, "/merge")).shows("Check that the token");
  expect(JSON.stringify(channel.messages) + bot.output).not.toContain(gitlab.token);
  expect(shop.mrs).toEqual([]);

  heal();
  await (await thread.say(dev, "/merge")).shows("Merge !1 into main?");
});

test("in an MR's notes it is asked for and approved by typing, but not by the author", async () => {
  const { shop, gitlab, openMr, alice, maya } = await mergingTeam("slack");
  const omar = gitlab.addUser("omar");
  shop.setMember(omar, "maintainer");
  const mr = await openMr({ author: omar });
  const note = (pattern) => until(() => mr.notes.find(({ body }) => pattern.test(body)), `a note with ${pattern}`);

  await mr.comment(alice, "@deckhand merge");
  const card = await note(/Merge !1 into main/);
  const [approve] = /@deckhand \/approve \w+/.exec(card.body);
  await mr.comment(omar, approve);
  await note(/Omar is an author/);
  await mr.comment(maya, approve, card.discussion);
  expect(await note(/It was merged[^]*Approved by Maya/)).toBe(card);
  expect([mr.state, gitlab.quickActions]).toEqual(["merged", []]);
});

test("in `deckhand chat`, a yes merges into the checkout", async () => {
  const model = await simulated(simulateModel());
  const repository = await createRepository({ "a.txt": "one\n" }, { path: scratchFolder() });
  model.reply(write("a.txt", "two\n"), "Written.");
  const env = { ANTHROPIC_API_KEY: model.apiKey, ANTHROPIC_BASE_URL: model.http.url };
  const program = launch(["chat", repository.path], { env });
  program.child.stdin.end("change a.txt\n/merge\ny\n");

  expect(await program.exited).toBe(0);
  expect(program.stdout).toMatch(/no other maintainer[^]*It was merged/);
  expect(readFileSync(join(repository.path, "a.txt"), "utf8")).toBe("two\n");
});
