import { expect, test } from "vitest";
import { Conversation } from "../../src/testing/index.ts";
import { signIn } from "../support/api.ts";
import { call, heldAnswer, team } from "../support/team.ts";

test("a role, a token or a button of one project reaches nothing in another", async () => {
  let elsewhere;
  const { bot, chat, channel, model, dev, lead, member } = await team("slack", {
    async config(cast) {
      elsewhere = Conversation.group(cast.chat);
      await cast.gitlab.addProject("acme/blog", { files: { "README.md": "# Blog\n" } });
      const members = { [cast.lead.ref]: "maintainer", [cast.dev.ref]: "developer" };
      return {
        projects: [
          { name: "shop", repo: "acme/shop", chats: [cast.channel.ref], members },
          { name: "blog", repo: "acme/blog", chats: [elsewhere.ref], members: { [cast.member.ref]: "maintainer" } },
        ],
      };
    },
  });
  model.reply(call("bash", { command: "touch risky" }));
  const card = await channel.say(dev, "do something risky");
  const approval = await card.thread.card("Approve");
  const api = await signIn(bot);
  const [{ id }] = (await api.get("/api/approvals")).body.items;
  const [{ id: run }] = (await api.get("/api/runs")).body.items;

  const answerTo = async (text) => (await elsewhere.say(member, text)).text;
  expect(await answerTo(`/approve ${id}`)).toContain("This project has no approval");
  expect(await answerTo(`/stop ${run}`)).toContain("Nothing is running");
  expect(await answerTo("/approvals")).not.toContain(id);

  // The token is an admin's, so only its project holds it back.
  const blogToken = await api.withToken("maintainer", "blog");
  expect((await blogToken.get("/api/projects")).body.items).toMatchObject([{ name: "blog" }]);
  for (const path of [`/api/approvals/${id}/approve`, `/api/runs/${run}/cancel`])
    expect((await blogToken.post(path)).status).toBe(404);

  // As when the card has been forwarded to another chat.
  const [{ thread }] = elsewhere.messages;
  await chat.click({ ...approval.message, chat: elsewhere.id, thread }, lead, "Approve");
  await elsewhere.card("no longer active");

  expect((await api.get(`/api/approvals/${id}`)).body.status).toBe("pending");
  await card.click(dev, "Stop");
  await card.finishes();
  expect(await answerTo(`/rerun ${run}`)).toContain("turn of this project");
  expect(model.requests).toHaveLength(1);

  model.reply(heldAnswer("Working").reply);
  const task = (await api.post("/enqueue", { project: "shop", message: "take your time" })).body;
  expect(task.id).toBeDefined();
  expect(await answerTo(`/stop ${task.id}`)).toContain("Nothing is running");
});
