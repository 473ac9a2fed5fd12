import { code } from "../model/markdown.ts";
import { translated } from "./translated.ts";

export const tunnel = translated(
  {
    noPassword:
      "A tunnel puts the login page on the internet, so it needs a password of your own. Set `server.password` in config.yaml, and restart.",
    noToken: (provider: string) =>
      `The tunnel needs an authtoken. Copy it from your ${provider} account to the console, or to \`tunnel.authtoken\`.`,
    inFile: "The tunnel is set in config.yaml. Change it there, and restart.",
    noSdk: (cause: string) =>
      `ngrok's SDK could not be loaded: ${code(cause)}. Install it with \`npm install --include=optional\`.`,
    noProgram: (name: string) =>
      `${code(name)} was not found. Get NATAPP's program from natapp.cn, and put it on PATH or name it in \`tunnel.command\`.`,
    failed: (cause: string) => `The tunnel is down: ${code(cause)}. Deckhand keeps trying.`,
    ended: "The tunnel has dropped. Deckhand is opening it again.",
    summary: "Get a link that signs you in to the console",
    notForGuests: (ref: string) =>
      `The console shows every thread of the project, so a guest needs a role there first. A maintainer can give one with \`/member add ${ref} viewer\`.`,
    askPrivately:
      "Whoever opens a sign-in link acts as you, so send me `/console` as a direct message in Slack or Feishu.",
    link: (url: string) =>
      `[Open the console](${url})\n\nThe link signs you in once, within 15 minutes, with your own role. Do not pass it on.`,
    localOnly: "It opens only on the machine that runs Deckhand. An admin can turn on the tunnel in the console.",
  },
  {
    noPassword:
      "隧道会把登录页暴露到公网，因此需要你自己设置的密码。请在 config.yaml 中设置 `server.password` 并重启。",
    noToken: (provider) => `隧道需要 authtoken。请从你的 ${provider} 账号复制到控制台，或写入 \`tunnel.authtoken\`。`,
    inFile: "隧道已在 config.yaml 中设置。请在那里修改并重启。",
    noSdk: (cause) => `无法加载 ngrok 的 SDK：${code(cause)}。请用 \`npm install --include=optional\` 安装。`,
    noProgram: (name) =>
      `找不到 ${code(name)}。请从 natapp.cn 下载 NATAPP 客户端，放入 PATH，或在 \`tunnel.command\` 中指定。`,
    failed: (cause) => `隧道未连通：${code(cause)}。Deckhand 会继续重试。`,
    ended: "隧道已断开，Deckhand 正在重新连接。",
    summary: "获取控制台的登录链接",
    notForGuests: (ref) =>
      `控制台会显示项目的所有会话，访客需要先获得角色。维护者可用 \`/member add ${ref} viewer\` 授予。`,
    askPrivately: "打开登录链接的人将以你的身份操作，请在 Slack 或飞书中私聊我发送 `/console`。",
    link: (url) => `[打开控制台](${url})\n\n此链接 15 分钟内有效，只能以你本人的角色登录一次。请勿转发。`,
    localOnly: "它只能在运行 Deckhand 的机器上打开。管理员可以在控制台中开启隧道。",
  },
);
