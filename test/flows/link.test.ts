import { expect, test } from "vitest";
import { Conversation, simulateFeishu, until } from "../../src/testing/index.ts";
import { signIn } from "../support/api.ts";
import { mergingTeam } from "../support/merge.ts";
import { simulated } from "../support/team.ts";

/** Comments, and resolves to the bot's answer. */
async function comment(mr, user, text, discussion) {
  const note = await mr.comment(user, text, discussion);
  return until(() => note.discussion.notes[note.discussion.notes.indexOf(note) + 1], `an answer to "${text}"`);
}

async function codeFor(room, user, username) {
  const warning = await room.say(user, `/link ${username}`);
  await warning.click(user, "It is mine");
  return /@deckhand \/link \w+/.exec((await warning.thread.card("Within 15 minutes")).text)[0];
}

async function link(room, user, mr, account) {
  const warning = await comment(mr, account, await codeFor(room, user, account.name));
  return (await comment(mr, account, "@deckhand /link confirm", warning.discussion)).body;
}

test("a code that is seen or pasted links nobody, and a link gives the access level's role", async () => {
  const { channel, shop, openMr, admin, member, dev, alice, maya } = await mergingTeam("slack");
  const mr = await openMr();
  const asMember = async () => (await channel.say(member, "/member list")).text;
  const warning = await channel.say(member, "/link maya");
  await warning.click(dev, "It is mine");
  await warning.thread.card("your own accounts");
  await (await channel.say(member, `/link mine maya ${member.ref}`)).shows("your own accounts");

  const code = await codeFor(channel, member, "@Maya");
  expect((await comment(mr, alice, code)).body).toContain("not for this account");
  const pasted = await comment(mr, maya, code);
  expect(pasted.body).toMatch(new RegExp(`Nothing is linked yet.*Mo.*${member.ref}`));
  expect((await comment(mr, maya, "@deckhand /link confirm")).body).toContain("nothing to confirm");
  expect((await comment(mr, alice, "@deckhand /link confirm", pasted.discussion)).body).toContain("nothing to confirm");
  expect(await asMember()).toContain("needs the maintainer role");

  expect((await comment(mr, maya, "@deckhand /link confirm", pasted.discussion)).body).toContain("one person");
  expect((await comment(mr, maya, code)).body).toContain("been used");
  expect(await asMember()).toContain("Members of shop");
  shop.setMember(maya, "developer");
  expect(await asMember()).toContain("needs the maintainer role");

  await (await channel.say(member, `/unlink ${member.ref}`)).shows("only an admin");
  await (await channel.say(admin, `/unlink ${member.ref}`)).shows("is unlinked");
  await (await channel.say(member, "/merge !1")).shows("needs the developer role");
});

test("one person counts once across Slack, Feishu and GitLab", async () => {
  const feishu = await simulated(simulateFeishu());
  const [room, mayaOnFeishu] = [Conversation.group(feishu), feishu.addUser("Maya")];
  const cast = await mergingTeam("slack", ({ channel, lead, second, dev }) => {
    const members = { [lead.ref]: "maintainer", [second.ref]: "maintainer", [dev.ref]: "developer" };
    const shop = { name: "shop", repo: "acme/shop", chats: [channel.ref, room.ref], members, merge: { approvals: 3 } };
    return { feishu: feishu.config, projects: [shop] };
  });
  const { channel, openMr, mergeCalls, dev, lead, second, alice, maya } = cast;
  const mr = await openMr();
  const card = await channel.say(dev, "/merge !1");
  const approve = `/approve ${/`(\w{12})`/.exec((await channel.say(dev, "/approvals")).text)[1]}`;

  await card.click(lead, "Approve");
  await mr.comment(maya, `@deckhand ${approve}`);
  await card.shows("2 of 3");
  expect(await link(channel, lead, mr, maya)).toContain("one person");
  expect(await link(room, mayaOnFeishu, mr, maya)).toContain("one person");
  room.write(mayaOnFeishu, `@bot ${approve}`);
  await card.shows("1 of 3");

  expect(await link(channel, second, mr, maya)).toContain("already");
  expect(await link(channel, second, mr, alice)).toContain("one person");
  await card.click(second, "Approve");
  await card.thread.card("is an author");
  expect(mergeCalls()).toEqual([]);
});

test("a token goes on working when its holder links an account", async () => {
  const { bot, channel, openMr, admin, maya } = await mergingTeam("slack");
  const api = await (await signIn(bot)).withToken("admin");
  await link(channel, admin, await openMr(), maya);
  expect((await api.get("/api/projects")).body.items).toHaveLength(1);
});
