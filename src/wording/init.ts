import { translated } from "./translated.ts";

export type InitWords = (typeof init)["en"];

/** What `deckhand init` asks and says. */
export const init = translated(
  {
    language: "Language / 语言",
    exists: (file: string) => `${file} exists, and was left alone. Edit it, then check it with: deckhand doctor`,
    choose: (choices: readonly string[]) => `Type one of: ${choices.join(", ")}.`,
    provider: "Model provider",
    apiKey: "API key",
    baseUrl: "Its address (Enter for the provider's own)",
    model: "Model",
    connect: (platform: string) => `Connect ${platform}?`,
    fromEnvironment: (name: string) => `Enter for $${name}`,
    slackSteps:
      "At https://api.slack.com/apps, create an app from this Slack manifest. Install it, and under Basic Information make an app-level token with the scope connections:write.",
    botToken: "Bot token (xoxb-)",
    appToken: "App-level token (xapp-)",
    feishuSteps: (required: string[], optional: string[], event: string, callback: string) =>
      `At https://open.feishu.cn/app, create a custom app with the Bot feature, and add these Feishu scopes.\nRequired:\n  ${required.join("\n  ")}\nOptional:\n  ${optional.join("\n  ")}\nOnce Deckhand is running, choose the persistent connection, subscribe to the event ${event} and the callback ${callback}, and publish a version.`,
    domain: "feishu, lark or a URL",
    gitlabUrl: "GitLab's address",
    gitlabToken: "The bot account's access token, with the api scope",
    failed: "That did not work. Type it again, keep it as it is, or skip it?",
    wrote: (file: string) => `Wrote ${file}.`,
    wroteSecrets: (file: string) => `Its secrets are in ${file}. Keep that out of git.`,
    next: "Next: deckhand start (in a clone, npm start). With a platform connected, it prints a code that makes you the first admin.",
  },
  {
    language: "Language / 语言",
    exists: (file) => `${file} 已存在，未做改动。请直接编辑它，再用 deckhand doctor 检查。`,
    choose: (choices) => `请输入其中之一：${choices.join("、")}。`,
    provider: "模型提供方",
    apiKey: "API 密钥",
    baseUrl: "接口地址（回车使用官方地址）",
    model: "模型",
    connect: (platform) => `是否接入 ${platform}？`,
    fromEnvironment: (name) => `回车使用 $${name}`,
    slackSteps:
      "请在 https://api.slack.com/apps 用下面的 Slack manifest 创建应用并安装，再在 Basic Information 中创建带有 connections:write 权限的应用级令牌。",
    botToken: "机器人令牌（xoxb-）",
    appToken: "应用级令牌（xapp-）",
    feishuSteps: (required, optional, event, callback) =>
      `请在 https://open.feishu.cn/app 创建自建应用，添加机器人能力，并开通以下权限。\n必需：\n  ${required.join("\n  ")}\n可选：\n  ${optional.join("\n  ")}\nDeckhand 启动后，选择长连接，订阅事件 ${event} 和回调 ${callback}，然后发布版本。`,
    domain: "feishu、lark 或一个 URL",
    gitlabUrl: "GitLab 地址",
    gitlabToken: "机器人账号的访问令牌（需要 api 权限）",
    failed: "没有通过检查。重试、保留还是跳过？",
    wrote: (file) => `已写入 ${file}。`,
    wroteSecrets: (file) => `密钥保存在 ${file}，请勿提交到 git。`,
    next: "下一步：deckhand start（在源码目录中用 npm start）。接入平台后，它会打印一个认领码，用来成为第一位管理员。",
  },
);
