import { describe, expect, test } from "vitest";
import { Conversation, until } from "../../src/testing/index.ts";
import { chatPlatforms, team } from "../support/team.ts";

const png = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");

/** What the model is asked after `write` has posted something. */
async function asked({ model }, write) {
  const count = model.requests.length;
  await write();
  return (await until(() => model.requests[count], "a request to the model")).messages.at(-1);
}

describe.each(chatPlatforms)("what people send on %s", (platform) => {
  test("commands run however they are spaced, quoted or linked, and never reach the model (C01, C03, C04)", async () => {
    const { channel, chat, model, shop, admin } = await team(platform);
    for (const line of ["@bot /project show", "@bot/project show", "@bot  /project show", "@bot\u00A0／project show"])
      await channel.threadOf(channel.write(admin, line)).card("acme/shop");

    await (await channel.say(admin, "/thread new “billing api”")).shows(/(?<!“)billing api(?!”)/);
    await (await channel.say(admin, "/thread use 'billing api'")).shows("billing api");

    const url = `${shop.webUrl}.git`;
    await (await Conversation.group(chat).say(admin, `/project bind ${url}`)).shows("acme/shop");
    const other = Conversation.group(chat);
    const labelled =
      platform === "slack"
        ? other.write(admin, "", { fields: { text: `<@${chat.botUserId}> /project bind <${url}|Shop · GitLab>` } })
        : chat.writePost(other.id, admin, [
            [
              { tag: "at", user_id: "@bot" },
              { tag: "text", text: " /project bind " },
              { tag: "a", text: "Shop · GitLab", href: url },
            ],
          ]);
    await other.threadOf(labelled).card("acme/shop");
    expect([model.requests, chat.refusals]).toEqual([[], []]);
  });

  test("a turn's words and files reach the model as typed, once (C02, C03, C04)", async () => {
    const cast = await team(platform);
    const { channel, chat, model, member } = cast;
    const typed = "ask @Lea if service=“billing api” and a && b < c &lt; d, 见 https://a.example/?x=1&y=2 🎉\n> quoted";
    // Slack's twin events come in one order and then the other.
    for (const words of [typed, "and again"]) {
      const post = channel.write(member, `@bot ${words}`);
      await channel.threadOf(post).card("tokens in");
      await post.redeliver();
      expect(model.requests.at(-1).lastUserText).toBe(`Mo (contributor): ${words}`);
    }

    const files = [
      { name: "screen.png", content: png },
      { name: "build.log", content: Buffer.from("\uFEFFline 1\r\n错误") },
      { name: "utf16.txt", content: Buffer.from("\uFEFFfrom PowerShell", "utf16le") },
      { name: "huge.log", content: Buffer.alloc(26_000_000, "x") },
    ];
    const { text, images } = await asked(cast, () => channel.write(member, "@bot look", { files }));
    expect(images).toEqual([`data:image/png;base64,${png.toString("base64")}`]);
    expect(text).toMatch(/look[^]*build\.log">\nline 1\r\n错误[^]*from PowerShell[^]*huge\.log.*larger than/);
    await channel.card("could not be fetched");
    expect([model.requests.length, chat.messages.length]).toEqual([3, 3]);
  });

  test("a reply to an alert brings the alert and the earlier replies, or says that it could not (C06)", async () => {
    const cast = await team(platform);
    const { channel, chat, dev, member } = cast;
    const alert = () =>
      platform === "slack"
        ? chat.alert(channel.id, { attachments: [{ title: "API down", text: "p99 &gt; 9 s" }] }).id
        : chat.postAppCard(channel.id, "Monitor", {
            header: { title: { tag: "plain_text", content: "API down" } },
            elements: [{ tag: "div", text: { tag: "lark_md", content: "p99 > 9 s" } }],
          });

    const thread = channel.threadOf({ id: alert() });
    thread.write(dev, "@Lea deployed at noon");
    const { text } = await asked(cast, () => thread.write(member, "@bot why?"));
    expect(text).toMatch(/^Quoted material.*\n> Monitor: API down\n> p99 > 9 s\n>\n> Dev: @Lea deployed at noon\n\n/);
    expect(text).toMatch(/\n\nMo \(contributor\): why\?$/);

    const unreadable = channel.threadOf({ id: alert() });
    chat.http.inject(({ method, url }) =>
      url.pathname.endsWith("conversations.replies") || (method === "GET" && url.pathname.includes("/im/v1/messages"))
        ? { status: 503 }
        : undefined,
    );
    const without = await asked(cast, () => unreadable.write(member, "@bot and this?"));
    expect(without.text).toMatch(/earlier messages could not be fetched[^]*and this\?/);
    await unreadable.card(/tokens in.*could not be fetched/);
  });

  test("a screenshot that was posted before the mention is seen too", async () => {
    const cast = await team(platform);
    const { channel, dev, member } = cast;
    const thread = channel.threadOf(channel.write(dev, "", { files: [{ name: "screen.png", content: png }] }));
    const { images } = await asked(cast, () => thread.write(member, "@bot what is this?"));
    expect(images).toEqual([`data:image/png;base64,${png.toString("base64")}`]);
  });

  test("itself, other bots, edits, @all and talk among people start no turn", async () => {
    const { channel, chat, model, member } = await team(platform);
    const first = await (await channel.say(member, "hello")).finishes();
    await channel.write(member, platform === "slack" ? "@channel lunch?" : "@all lunch?").acked;
    await first.thread.write(member, "thanks, @Lea").acked;

    if (platform === "slack") {
      const said = { channel: channel.id, user: member.id, text: `<@${chat.botUserId}> hi`, ts: "1700000000.000100" };
      await chat.sendEvent({ ...said, type: "app_mention", bot_id: "B0OTHER001" });
      await chat.sendEvent({ ...said, type: "app_mention", edited: { user: member.id, ts: "1700000001.000000" } });
      await chat.sendEvent({ type: "message", subtype: "message_changed", channel: channel.id, message: said });
    } else {
      const message = { message_id: "om_bot", chat_id: channel.id, chat_type: "p2p", message_type: "text" };
      await chat.emit("im.message.receive_v1", {
        sender: { sender_id: { open_id: member.id }, sender_type: "bot" },
        message: { ...message, content: '{"text":"hi"}' },
      }).acked;
    }

    await (await channel.say(member, "still there?")).finishes();
    expect([model.requests.length, chat.messages.length]).toEqual([2, 2]);
  });
});

const cells = (...words) => words.map((text) => ({ type: "raw_text", text }));

test("on Slack, shared messages and pasted tables are read, and people and channels have names", async () => {
  const cast = await team("slack");
  const { channel, chat, dev, lead, member } = cast;
  const ops = chat.addChat();
  const fields = {
    text: `<@${chat.botUserId}> compare <#${ops}|> and <#C0PRIVATE01>`,
    attachments: [
      { is_share: true, author_name: "Sam", text: `<@${lead.id}> broke it` },
      { blocks: [{ type: "table", rows: [cells("env", "p99"), cells("prod", "9 s")] }] },
    ],
  };
  const thread = channel.threadOf(channel.write(dev, "", { fields: { text: `moved from <#${ops}>` } }));
  const { text } = await asked(cast, () => thread.write(member, "", { fields }));

  const name = `#${ops.toLowerCase()}`;
  expect(text).toContain(`> Dev: moved from ${name}\n`);
  expect(text).toContain(`compare ${name} and #C0PRIVATE01\n\n> Sam:\n> @Lea broke it\n\n> env | p99\n> prod | 9 s`);
});

test("on Feishu, rich text, quotes and forwarded messages are read in order (C05, C06)", async () => {
  const cast = await team("feishu");
  const { channel, chat, model, dev, member } = cast;
  const lines = [
    [
      { tag: "at", user_id: "@bot" },
      { tag: "text", text: " 看看 " },
      { tag: "a", text: "the job", href: "https://ci.example/7" },
    ],
    [{ tag: "code_block", language: "GO", text: "if a < b {\n\treturn\n}" }],
    [{ tag: "img", image_key: "img_1" }],
    [{ tag: "text", text: "why?" }],
  ];
  await asked(cast, () => chat.writePost(channel.id, member, lines, { images: { img_1: png } }));
  expect(model.requests[0].raw.messages.at(-1).content).toMatchObject([
    { text: "Mo (contributor): 看看 [the job](https://ci.example/7)\n```go\nif a < b {\n\treturn\n}\n```\n" },
    { source: { data: png.toString("base64") } },
    { text: "\nwhy?" },
  ]);

  const said = [channel.write(dev, "the build is red"), channel.write(member, "since noon, @Lea")];
  const quoting = await asked(cast, () => channel.write(member, "@bot why?", { quote: said[0].id }));
  expect(quoting.text).toMatch(/^Quoted material.*\n> Dev: the build is red\n\nMo \(contributor\): why\?$/);

  const direct = Conversation.directWith(chat, member);
  const ids = said.map(({ id }) => id);
  const forwarded = await asked(cast, () => chat.forward(direct.id, member, ids));
  expect(forwarded.text).toContain("> Dev: the build is red\n>\n> Mo: since noon, @Lea");
});

test("on GitLab, a note comes with its discussion, and a name in code or a quote is no mention", async () => {
  const cast = await team("slack");
  const { shop, model, alice, maya } = cast;
  const mr = await shop.openMr({ author: alice, files: { "a.txt": "one\n" }, draft: true });
  for (const text of ["@all look", "type `@deckhand help`", "> @deckhand said so"]) await mr.comment(alice, text);

  const { discussion } = await mr.comment(maya, "this looks off", { path: "a.txt", newLine: 1 });
  const typed = "is “a && b < c” right, @maya?\n\n```js\nif (a) b();\n```";
  const { text } = await asked(cast, () => mr.comment(alice, `@deckhand ${typed}`, discussion));
  expect(text).toMatch(/^Quoted material.*\n> .*a\.txt, line 1\.\n>\n> maya: this looks off\n\n/);
  expect(text).toContain(`Alice (developer): ${typed}`);
  await until(() => discussion.notes.at(-1).body.includes("tokens in"));
  expect(model.requests).toHaveLength(1);
});

test("a message that arrives after a reply to it joins that reply's thread", async () => {
  const { chat, channel, model, member } = await team("slack");
  const root = channel.write(member, "a placeholder that starts no turn");
  const thread = channel.threadOf(root);
  await (await thread.say(member, "the reply")).finishes();

  const text = `<@${chat.botUserId}> the root`;
  await chat.sendEvent({ type: "app_mention", channel: channel.id, user: member.id, ts: root.id, text });
  await thread.card(/You said[^]*the root/);
  expect(model.requests.at(-1).text).toContain("the reply");
});
