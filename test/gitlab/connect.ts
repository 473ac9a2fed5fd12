import { onTestFinished } from "vitest";
import { gitlab as connectGitLab } from "../../adapters/gitlab/index.ts";
import { KeyedQueue } from "../../src/model/keyed-queue.ts";
import { Secrets } from "../../src/model/secrets.ts";
import { simulateGitLab } from "../../src/testing/gitlab/index.ts";
import { Loopback } from "../../src/testing/loopback.ts";

/** The adapter with a host that keeps what it is given, once for each id. */
export function connect(settings) {
  const events = [];
  const turns = new KeyedQueue();
  const host = {
    calls: 0,
    receive: async (event) => void (events.some(({ id }) => id === event.id) || events.push(event)),
    exclusively: (key, work) => turns.run(key, work),
    countCall: () => void host.calls++,
    log: { debug() {}, info() {}, warn() {}, error() {} },
    secrets: new Secrets(),
  };
  const { adapter, codeHost } = connectGitLab(settings, host);
  const post = (body, headers = { "x-gitlab-token": settings.webhookSecret }) =>
    adapter.webhook({ headers, body: Buffer.from(typeof body === "string" ? body : JSON.stringify(body)) });
  return { adapter, codeHost, host, events, post };
}

/** A GitLab with one project and one open MR, whose hooks reach the adapter. */
export async function shop(mrOptions = {}) {
  const gitlab = await simulateGitLab();
  const connection = connect(gitlab.config);
  const server = new Loopback((request) => connection.adapter.webhook(request));
  await server.listen();
  onTestFinished(async () => void (await Promise.all([gitlab.close(), server.close()])));
  gitlab.deckhandUrl = server.url;

  const alice = gitlab.addUser("alice");
  const files = { "a.txt": "one\ntwo\n", "old.txt": "1\n2\n3\n4\n5\n6\n" };
  const project = await gitlab.addProject("acme/shop", { files, members: { alice: "developer" } });
  const mr = await project.openMr({ author: alice, files: { "a.txt": "one\n2\n" }, ...mrOptions });
  const chat = String(project.id);
  const to = { platform: "gitlab", chat, mr: mr.iid };

  /** Gives these answers to the next requests of one method. */
  const fail = (method, ...faults) =>
    gitlab.http.inject((request) => (request.method === method ? faults.shift() : undefined));
  return { ...connection, gitlab, server, alice, project, mr, chat, to, fail };
}
