import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../../../src/testing/index.ts";
import { query } from "../../support/database.ts";

const restartDatabase =
  (mode) =>
  async ({ postgres, pick }) => {
    await postgres.stop(mode);
    await sleep(pick % 2000);
    await postgres.start();
  };

/** What can befall a cluster. `takenOver` gives the node's turns 30 s to resume, and then waits for their ends. */
export const faults = {
  async "kill -9, and the others take over"({ node, takenOver }) {
    await node.kill();
    await takenOver();
    await node.start();
  },

  "kill -9 and start at once": ({ node }) => node.restart(),

  async "SIGSTOP within the lease"({ node, pick }) {
    node.program.child.kill("SIGSTOP");
    await sleep(1000 + (pick % 4000));
    node.program.child.kill("SIGCONT");
  },

  async "SIGSTOP past the lease"({ node, postgres, takenOver }) {
    const member = () => query(postgres.url, `SELECT FROM nodes WHERE address = '${node.url}'`);
    await until(async () => (await member()).length === 1);
    node.program.child.kill("SIGSTOP");
    await Promise.all([takenOver(), until(async () => (await member()).length === 0, "it to be put out", 30_000)]);
    node.program.child.kill("SIGCONT");
  },

  "a fast restart of the database": restartDatabase("fast"),
  "a crash of the database": restartDatabase("immediate"),
};
