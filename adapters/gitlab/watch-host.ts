import { z } from "zod";
import type { FailedJob, WatchHost } from "../../src/model/index.ts";
import type { Account } from "./account.ts";
import { readBranch } from "./branch.ts";
import type { Client } from "./client.ts";
import { readDiscussion, readDiscussions } from "./discussion.ts";
import { ifHidden } from "./error.ts";
import { noteIdOf } from "./normalise.ts";
import { placeOf, quotesOf } from "./history.ts";
import { notesToBot } from "./notes-to-bot.ts";
import { newsSince, poll } from "./poll.ts";
import { retrying } from "./retry.ts";

const pipelineOfMr = z.object({
  head_pipeline: z.object({ id: z.number(), project_id: z.number().optional() }).nullish(),
});
const jobsSchema = z.array(
  z.object({
    id: z.number(),
    name: z.string(),
    status: z.string().default("failed"),
    web_url: z.string().default(""),
    allow_failure: z.boolean().optional(),
    failure_reason: z.string().optional(),
  }),
);

export function watchHost(client: Client, account: Account): WatchHost {
  const { api, read } = client;

  async function failedJobs(repositoryId: string, iid: number, most: number): Promise<FailedJob[]> {
    const { head_pipeline: pipeline } = await read(pipelineOfMr, api.MergeRequests.show(repositoryId, iid));
    if (!pipeline) return [];
    // A fork's pipeline may live in the fork, which the bot may not be able to see.
    const project = pipeline.project_id ?? repositoryId;
    const listing = api.Jobs.all(project, { pipelineId: pipeline.id, scope: "failed", perPage: 100 });
    const jobs = await read(jobsSchema, listing).catch(ifHidden([]));
    const fatal = jobs.filter((job) => job.status === "failed" && !job.allow_failure).toSorted((a, b) => a.id - b.id);
    return Promise.all(
      fatal.slice(0, most).map(async ({ id, name, web_url: url, failure_reason: reason }) => {
        const log = await read(z.string(), api.Jobs.showLog(project, id)).catch(ifHidden(""));
        return { name, url, reason, log };
      }),
    );
  }

  return {
    poll: (project, cursor) => poll(client, project, cursor),

    async notesToBot(project, iid, cursor) {
      const self = await account.username();
      return (await readDiscussions(client, project, iid))
        .flatMap((discussion) => notesToBot(self, project, iid, discussion, newsSince(cursor)))
        .toSorted((a, b) => noteIdOf(a.message.id) - noteIdOf(b.message.id));
    },

    async discussionOnDiff(project, iid, id) {
      const discussion = await retrying(() => readDiscussion(client, project, iid, id));
      const place = placeOf(discussion);
      return place && [place, ...quotesOf(discussion.notes)];
    },

    failedJobs: (project, iid, most) => retrying(() => failedJobs(project, iid, most)),

    async branch(project, name) {
      const branch = await retrying(() => readBranch(client, project, name));
      return { botMayPush: branch.can_push ?? true };
    },
  };
}
