import { z } from "zod";
import { defineCommand } from "../../src/dispatcher/index.ts";
import { fold, notice, Problem } from "../../src/model/index.ts";

export const use = defineCommand({
  name: "project use",
  // It works outside any project, and offers only those in which the person is at least a viewer.
  role: "anyone",
  summary: (t) => t.project.summary.use,
  args: { name: z.string() },
  async run({ args, actor: { person }, chat, direct, services: { bindings }, t }) {
    if (!direct || (await bindings.projectOf(chat))) throw new Problem(() => t.project.useOnlyDirect);
    const theirs = await bindings.projectsOf(person);
    const project = theirs.find(({ name }) => fold(name) === fold(args.name));
    if (!project)
      throw new Problem(() =>
        t.project.notYours(
          args.name,
          theirs.map(({ name }) => name),
        ),
      );

    await bindings.choose(person, chat, project);
    return notice(t.project.using(project.name), "success");
  },
});
