import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { loadSettings } from "../../src/config/load-settings.ts";
import { simulateGitLab, simulateModel } from "../../src/testing/index.ts";
import { launch, scratchFolder } from "../cli/launch.ts";
import { simulateChat, simulated } from "../support/team.ts";
import { deckhand, refusal } from "./round-trip.ts";

test("it checks each answer, asks again after a wrong one, and keeps secrets out of config.yaml", async () => {
  const [slack, feishu, gitlab, model] = (
    await Promise.all([
      simulateChat("slack"),
      simulateChat("feishu"),
      simulated(simulateGitLab()),
      simulated(simulateModel()),
    ])
  ).map((simulator) => (typeof simulator.config === "function" ? simulator.config() : simulator.config));
  const cwd = scratchFolder();
  writeFileSync(join(cwd, ".env"), "GITLAB_TOKEN=another-programs");
  const program = launch(["init"], { cwd, env: { SLACK_API_URL: slack.apiUrl } });
  const answers = [
    ["", "antropic", model.type, model.apiKey, model.baseUrl, model.model],
    ["Y", "xoxb-mistyped", slack.appToken, "retry", ` “${slack.botToken}” `, slack.appToken],
    ["yes", feishu.domain, feishu.appId, feishu.appSecret],
    ["y", "no address", gitlab.token, "r", gitlab.url, gitlab.token],
  ];
  program.child.stdin.end(`${answers.flat().join("\r\n")}\r\n`);
  expect(await program.exited, program.stderr).toBe(0);
  expect(program.stdout).toMatch(
    /Type one of[^]*invalid_auth[^]*Signed in[^]*im:message:send_as_bot[^]*gitlab\.url: must be/,
  );

  expect(loadSettings({ cwd, env: {} })).toMatchObject({
    backends: { main: { apiKey: model.apiKey } },
    slack: { botToken: slack.botToken, appToken: slack.appToken },
    feishu: { appSecret: feishu.appSecret },
    gitlab: { token: gitlab.token, webhookSecret: expect.any(String) },
  });
  const shown = program.stdout + readFileSync(join(cwd, "config.yaml"), "utf8");
  for (const secret of [model.apiKey, slack.botToken, feishu.appSecret, gitlab.token])
    expect(shown).not.toContain(secret);
  expect(readFileSync(join(cwd, ".env"), "utf8")).toMatch(/^GITLAB_TOKEN=another-programs\n/);
  expect(statSync(join(cwd, ".env")).mode & 0o777).toBe(0o600);
  expect(await deckhand(cwd, "init")).toEqual(refusal("was left alone"));
});

const manifestIn = (text) => parse(/^display_information:[^]*?(?=\n\n|```)/m.exec(text)[0]);

test("with no answers it writes a config that loads, and prints the manual's Slack manifest", async () => {
  const cwd = scratchFolder();
  const program = launch(["init"], { cwd });
  program.child.stdin.end();
  expect(await program.exited).toBe(0);
  expect(loadSettings({ cwd, env: {} }).file).toBe(join(cwd, "config.yaml"));
  expect(manifestIn(program.stdout)).toEqual(manifestIn(readFileSync("docs/slack.md", "utf8")));
});

test("it takes its answers in Chinese", async () => {
  const cwd = scratchFolder();
  const program = launch(["init"], { cwd });
  program.child.stdin.end(["中文", "无", "否", "ｎ", "是", "不是地址", "", "跳过"].join("\n"));
  expect(await program.exited).toBe(0);
  expect(program.stdout).toMatch(/GitLab 地址[^]*没有通过检查[^]*已写入/);
  expect(program.stdout).not.toMatch(/Type one of|请输入其中之一/);
  expect(loadSettings({ cwd, env: {} }).locale).toBe("zh-CN");
});
