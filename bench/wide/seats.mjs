// A seat is one interface as a person has it. Each can `open` a new thread, `say` something, and tell what is `shown`:
// a list of `{ at, text, buttons }`, where `buttons` maps each label to a function that presses it.
import { fork } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Conversation } from "../../dist/testing.js";

const buttonsOf = (pairs) => Object.fromEntries(pairs);

export function chatSeat(office, platform) {
  const [chat, admin] = [office[platform], office.admins[platform]];
  const direct = Conversation.directWith(chat, admin);
  const spare = Conversation.group(chat);
  let here;
  return {
    kind: "chat",
    usage: () => office.stage.bot.usage(),
    open: () => void (here = office.channels[platform]),
    say(text, where) {
      if (where === "direct") direct.write(admin, text);
      else if (where) (where === "spare" ? spare : office.channels[platform]).write(admin, `@bot ${text}`);
      else here = here.threadOf(here.write(admin, `@bot ${text}`));
    },
    shown: () =>
      chat.messages.map((message) => ({
        at: message.versions.at(-1).at,
        text: message.text,
        buttons: buttonsOf(message.buttons.map((label) => [label, () => chat.click(message, admin, label)])),
      })),
  };
}

export function gitlabSeat({ gitlab, shop, admins, stage }) {
  const mrs = new Set();
  const versions = new Map();
  let mr, discussion;
  const say = async (text) => {
    ({ discussion } = await mr.comment(admins.gitlab, `@deckhand ${text}`, discussion));
  };
  const offeredIn = (text) => {
    const offered = [...text.matchAll(/(\w[\w ]{0,30}): `@deckhand ([^`]+)`/g)];
    return buttonsOf(offered.map(([, label, command]) => [label, () => say(command)]));
  };
  const lastWriteAt = () => gitlab.http.requests.findLast(({ url }) => /notes|discussions/.test(url.pathname)).at;
  return {
    kind: "gitlab",
    usage: () => stage.bot.usage(),
    async open(on) {
      mr =
        on ?? mr ?? (await shop.openMr({ author: admins.gitlab, files: { [`talk/${gitlab.nextId()}`]: "Hello\n" } }));
      discussion = undefined;
      mrs.add(mr);
    },
    say,
    shown: () =>
      [...mrs]
        .flatMap(({ notes }) => notes.filter(({ author }) => author === gitlab.bot))
        .map(({ id, edits, body: text }) => {
          const version = `${id}.${edits}`;
          if (!versions.has(version)) versions.set(version, { at: lastWriteAt(), text, buttons: offeredIn(text) });
          return versions.get(version);
        }),
  };
}

export function sessionSeat(office) {
  const cards = new Map();
  const post = (action, body) => office.call("POST", `/api/session/${seat.id}/${action}`, body);
  const press = (button) => post("press", { button }).then((reply) => reply.card && see(reply.card));
  const see = (card) => {
    const { id, buttons, ...words } = card;
    const text = [words.title, words.body, JSON.stringify(words.fields), words.footer].join("\n");
    if (cards.get(id)?.text === text) return;
    const pairs = buttons.map((button) => [button.label, () => press(button.id)]);
    cards.set(id, { at: performance.now(), text, buttons: buttonsOf(pairs) });
  };
  const seat = {
    kind: "session",
    usage: () => office.stage.bot.usage(),
    async open(backend) {
      seat.id = (await office.call("POST", "/api/sessions", { project: "shop", backend })).id;
    },
    async say(text, where) {
      const stream = post("message", { text });
      // A turn that waits for a person keeps its stream open.
      if (where === "waits") return void stream.catch(() => {});
      const parts = await stream;
      if (text.startsWith("/") && parts.includes('"status":"failed"')) throw new Error(`${text} failed: ${parts}`);
      for (const [, part] of parts.matchAll(/^event: card\ndata: (.*)$/gm)) see(JSON.parse(part).card);
    },
    shown: () => [...cards.values()],
    /** A card that changes after its stream has ended is only in the snapshot. */
    async refresh() {
      const { messages } = await office.call("GET", `/api/session/${seat.id}/snapshot`);
      for (const { card } of messages) if (card) see(card);
    },
  };
  return seat;
}

/** `deckhand chat` through pipes, on the stage's own repository. It has a database of its own. */
export async function terminalSeat({ stage }) {
  const { folder, repository, bot } = stage;
  const env = { PATH: process.env.PATH, HOME: folder };
  const execArgv = bot.execArgv.filter((argument) => !argument.startsWith("--cpu-prof"));
  const program = join(import.meta.dirname, "../../bin/cli.js");
  const child = fork(program, ["chat", repository.path], { cwd: folder, env, execArgv, silent: true });
  const exited = once(child, "exit");
  const screens = [];
  const say = (text) => {
    screens.push({ at: 0, text: "", buttons: {} });
    child.stdin.write(`${text}\n`);
  };
  child.stderr.on("data", (text) => (bot.output += text));
  child.stdout.setEncoding("utf8").on("data", (text) => {
    const screen = screens.at(-1);
    Object.assign(screen, { at: performance.now(), text: screen.text + text });
    for (const [, label, command] of text.matchAll(/^ {2}(\w[\w ]*): (\/.+)$/gm))
      screen.buttons[label] = () => say(command);
  });
  const seat = {
    kind: "terminal",
    usage: async () => (child.send("usage"), (await once(child, "message"))[0]),
    async open() {
      say("/thread new");
      await once(child.stdout, "data");
    },
    say,
    shown: () => screens,
    database() {
      const chats = join(folder, ".local/state/deckhand/chat");
      return join(chats, readdirSync(chats)[0], "deckhand.db");
    },
    close: () => (child.kill("SIGKILL"), exited),
  };
  say("/help help");
  await Promise.race([once(child.stdout, "data"), exited]);
  return stage.use(seat);
}
