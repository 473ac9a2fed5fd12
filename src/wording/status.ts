import { translated } from "./translated.ts";

/**
 * What the operator reads at start-up and in the console's settings. Scripts wait for the one line that holds "ready", so no
 * other sentence here may contain those letters.
 */
export const status = translated(
  {
    ready: (url: string) => `Deckhand is ready at ${url}`,
    stopping: "Finishing the work in hand. Press Ctrl-C again to stop at once.",
    noModel:
      "No model is set up. Add one in the console that `npm start` serves, or export `ANTHROPIC_API_KEY`, `OPENAI_API_KEY` or `GEMINI_API_KEY` and start again.",
    noPlatform:
      "No platform is set up. Connect Slack, Feishu or GitLab in the console, or in config.yaml, which `deckhand init` (in a clone, `npm start -- init`) writes.",
    noSandbox: (byChoice: boolean) =>
      "There is no sandbox, so an agent's commands need approval unless they only read. " +
      (byChoice ? "Set `sandbox: auto` to have one." : "On Linux, install `bubblewrap` and allow user namespaces."),
    noWebhookSecret: "GitLab's webhooks are refused until `gitlab.webhookSecret` is set.",
    pluginLeftOut: (name: string, why: string) => `The plugin ${name} was left out. ${why}`,
    down: (platform: string) => `Not connected to ${platform}. The log has the cause; Deckhand keeps trying.`,
    claim: (code: string) => `There is no admin yet. To become one, mention the bot with: /claim ${code}`,
    password: (file: string) =>
      `The admin password is in ${file}. Delete that file once you have stored it, or set \`server.password\` to choose your own.`,
    demo: "A tour against simulators, with a scripted model. It needs no credentials.",
    chat: "Talk to the agent about a repository. It needs one API key.",
    pressEnter: "Press Enter to start the demo.",

    model: "Model",
    sandbox: "Sandbox",
    setUp: "Set up",
    notSetUp: "Not set up",
    connected: "Connected",
    notConnected: "Not connected",
    on: "On",
    off: "Off",
    reconnecting: "Deckhand keeps trying. Its log has the cause; check the credentials in `config.yaml` first.",
    calls: (count: number) => `API calls this month: ${count}`,
    platforms: {
      slack: { name: "Slack", setUp: "Set `slack.botToken` and `slack.appToken` in `config.yaml`." },
      feishu: { name: "Feishu", setUp: "Set `feishu.appId` and `feishu.appSecret` in `config.yaml`." },
      gitlab: {
        name: "GitLab",
        setUp: "Set `gitlab.url`, `gitlab.token` and `gitlab.webhookSecret` in `config.yaml`.",
      },
    },
  },
  {
    ready: (url) => `Deckhand 已就绪 (ready): ${url}`,
    stopping: "正在完成手头的工作。再按一次 Ctrl-C 立即停止。",
    noModel:
      "尚未配置模型。请在 `npm start` 启动的控制台中添加，或设置环境变量 `ANTHROPIC_API_KEY`、`OPENAI_API_KEY` 或 `GEMINI_API_KEY`，然后重新启动。",
    noPlatform:
      "尚未配置平台。请在控制台中连接 Slack、飞书或 GitLab，或写在 config.yaml 中；`deckhand init`（在源码目录中用 `npm start -- init`）可以生成它。",
    noSandbox: (byChoice) =>
      "没有沙箱，智能体的命令除只读命令外都需要审批。" +
      (byChoice ? "设置 `sandbox: auto` 即可启用。" : "在 Linux 上，请安装 `bubblewrap` 并允许用户命名空间。"),
    noWebhookSecret: "设置 `gitlab.webhookSecret` 之前，GitLab 的 Webhook 都会被拒绝。",
    pluginLeftOut: (name, why) => `插件 ${name} 未加载。${why}`,
    down: (platform) => `未能连接 ${platform}。原因见日志；Deckhand 会继续重试。`,
    claim: (code) => `目前还没有管理员。要成为管理员，请 @机器人并发送： /claim ${code}`,
    password: (file) => `管理员密码保存在 ${file}。记下后请删除该文件，也可通过 \`server.password\` 自行设置。`,
    demo: "基于模拟器和脚本模型的演示，无需任何凭据。",
    chat: "与智能体讨论一个代码仓库，只需一个 API 密钥。",
    pressEnter: "按回车键开始演示。",

    model: "模型",
    sandbox: "沙箱",
    setUp: "已配置",
    notSetUp: "未配置",
    connected: "已连接",
    notConnected: "未连接",
    on: "已启用",
    off: "未启用",
    reconnecting: "Deckhand 会继续重试。原因见日志；请先检查 `config.yaml` 中的凭据。",
    calls: (count) => `本月 API 调用次数：${count}`,
    platforms: {
      slack: { name: "Slack", setUp: "请在 `config.yaml` 中设置 `slack.botToken` 和 `slack.appToken`。" },
      feishu: { name: "飞书", setUp: "请在 `config.yaml` 中设置 `feishu.appId` 和 `feishu.appSecret`。" },
      gitlab: {
        name: "GitLab",
        setUp: "请在 `config.yaml` 中设置 `gitlab.url`、`gitlab.token` 和 `gitlab.webhookSecret`。",
      },
    },
  },
);
