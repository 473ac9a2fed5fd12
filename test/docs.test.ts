import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, test } from "vitest";
import { builtInCommands } from "../commands/index.ts";
import { loadSettings } from "../src/config/load-settings.ts";
import { summaryOf, usageOf } from "../src/dispatcher/index.ts";
import { routes } from "../src/http/routes/index.ts";
import { wording } from "../src/wording/index.ts";
import { scratchFolder } from "./cli/launch.ts";

const pages = [...readdirSync("."), ...readdirSync("docs").map((name) => `docs/${name}`)].filter((path) =>
  path.endsWith(".md"),
);
const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
const nodesIn = (page) => nodesOf(fromMarkdown(readFileSync(page, "utf8")));
const textOf = (node) =>
  nodesOf(node)
    .map(({ value = "" }) => value)
    .join("");
const anchorsIn = (page) =>
  nodesIn(page)
    .filter(({ type }) => type === "heading")
    .map((heading) =>
      textOf(heading)
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, "")
        .replaceAll(" ", "-"),
    );
const row = (...cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;

test.each(pages)("every link in %s leads somewhere", (page) => {
  const broken = nodesIn(page).filter(({ url }) => {
    if (url === undefined || URL.canParse(url)) return false;
    const [path, anchor] = url.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor && !anchorsIn(target).includes(anchor));
  });
  expect(broken.map(({ url }) => url)).toEqual([]);
});

// A sample of some other file says so after its language, as in "```yaml .gitlab-ci.yml".
const samples = pages.flatMap((page) =>
  nodesIn(page)
    .filter(({ lang, meta }) => lang === "yaml" && !meta)
    .map(({ value, position }) => [`${page}:${position.start.line}`, value]),
);

test.each(samples)("the config sample at %s loads", (_, sample) => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "config.yaml"), sample);
  const env = Object.fromEntries(Array.from(sample.matchAll(/\$\{(\w+)\}/g), ([, name]) => [name, "a-sample-value"]));
  const shaped = { ANTHROPIC_API_KEY: "a-sample-key", DATABASE_URL: "postgres://db.example.com/deckhand" };
  expect(() => loadSettings({ cwd, env: { ...env, ...shaped } })).not.toThrow();
});

test("the reference is current (`npx vitest run test/docs.test.ts -u` writes it)", async () => {
  const t = wording("en");
  const reference = [
    "# Reference\n\nGenerated from the definitions. A role is the least that is needed; some uses need more.\n",
    "## Commands\n\nThose marked * stand behind buttons, and `/help` leaves them out.\n",
    row("Command", "Role", "Does"),
    row("---", "---", "---"),
    ...builtInCommands.map((each) =>
      row(`\`${usageOf(each)}\`${each.hidden ? " *" : ""}`, each.role, summaryOf(each, t)),
    ),
    "\n## Routes\n\n`GET /api/openapi.json` has their schemas.\n",
    row("Route", "Role", "Does"),
    row("---", "---", "---"),
    ...routes.map(({ method, path, role, summary }) => row(`\`${method} ${path}\``, role, summary)),
  ];
  await expect(`${reference.join("\n")}\n`).toMatchFileSnapshot("../docs/reference.md");
});
