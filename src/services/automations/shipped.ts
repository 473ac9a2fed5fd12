import {
  type AutomationDefinition,
  bullets,
  code,
  type Commit,
  dayMs,
  link,
  literal,
  paragraphs,
  shortSha,
  type StageContext,
} from "../../model/index.ts";
import { wording } from "../../wording/index.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";

const mostCommits = 300;

const lastDays = (usual: number) => ({ days: { type: "number", default: usual } });
const commitLine = ({ sha, subject }: Commit) => `${code(shortSha(sha))} ${literal(subject)}`;

/** The automations that every project has. Only release notes use a model. */
export function shippedAutomations({ settings }: Core, { projects, mergeRequests }: Basics): AutomationDefinition[] {
  async function commitDigest({ project, params }: StageContext) {
    const t = projects.wording(project).report;
    const days = Number(params.days);
    const { defaultBranch: to } = await projects.sync(project);
    const commits = await projects.mirror(project).commits({ to, since: Date.now() - days * dayMs, most: mostCommits });
    const authors = [...new Set(commits.map(({ author }) => author))];
    const sections = authors.map((name) =>
      paragraphs(`**${literal(name)}**`, bullets(commits.filter(({ author }) => author === name).map(commitLine))),
    );
    const cut = commits.length === mostCommits && t.onlyTheLatest(mostCommits);
    return commits.length > 0 ? paragraphs(t.digest.heading(commits.length, to, days), cut, ...sections) : "";
  }

  async function staleMrs({ project, params }: StageContext) {
    const t = projects.wording(project).report;
    const { host, repository } = mergeRequests.hostOf(project);
    const quiet = await host.quietMergeRequests(repository.id, Date.now() - Number(params.days) * dayMs);
    const lines = quiet.map(({ iid, title, url, author, updatedAt }) =>
      [
        link(`!${iid} ${title}`, url),
        literal(author),
        t.stale.quietFor(Math.floor((Date.now() - updatedAt) / dayMs)),
      ].join(" · "),
    );
    return lines.length > 0 ? paragraphs(t.stale.heading(lines.length), bullets(lines)) : "";
  }

  async function newCommits({ project, params }: StageContext) {
    const t = projects.wording(project).report;
    const { defaultBranch } = await projects.sync(project);
    const range = {
      to: String(params.to ?? defaultBranch),
      after: params.from ? String(params.from) : { lastTag: true as const },
    };
    const commits = await projects.mirror(project).commits({ ...range, most: mostCommits });
    return (
      paragraphs(commits.length === mostCommits && t.onlyTheLatest(mostCommits), bullets(commits.map(commitLine))) ||
      t.notes.none
    );
  }

  const t = wording(settings.locale).report;
  return [
    {
      name: "commit-digest",
      description: t.digest.about,
      category: "data",
      params: lastDays(1),
      silent: true,
      run: commitDigest,
    },
    {
      name: "stale-mrs",
      description: t.stale.about,
      category: "communication",
      params: lastDays(3),
      silent: true,
      run: staleMrs,
    },
    {
      name: "release-notes",
      description: t.notes.about,
      category: "communication",
      params: { from: {}, to: {} },
      stages: [
        { name: "commits", run: newCommits },
        { name: "write", prompt: t.notes.prompt },
      ],
    },
  ];
}
