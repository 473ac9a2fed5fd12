import { code, literal } from "../model/markdown.ts";
import type { MergePolicy } from "../model/settings.ts";
import { translated } from "./translated.ts";

export const project = translated(
  {
    summary: {
      bind: "Bind this chat to a project's name, a GitLab path or URL, a git URL or a local path",
      show: "Show this chat's project",
      list: "List your projects",
      use: "Choose the project for your direct messages",
      sync: "Fetch the repository now",
      set: "Change backend, locale or review.auto; admins also merge policy, budgets and setup",
      unbind: "Unbind this chat, keeping the project and its history",
    },
    labels: {
      repository: "Repository",
      branch: "Branch",
      backend: "Backend",
      chats: "Chats",
      review: "Reviews",
      merge: "Merges",
      role: "Your role",
    },
    branchAt: (branch: string, sha?: string) => `${code(branch)}${sha ? ` at ${code(sha)}` : ", with no commits yet"}`,
    inPlace: "None: turns work directly in the folder",
    reviewMode: (auto: boolean): string => (auto ? "Automatic" : "On request"),
    mergePolicy: (
      { approvals, approvers, selfApproval, allowFailedPipeline, squash, deleteSourceBranch }: MergePolicy,
      branch?: string,
    ) =>
      [
        branch && `into ${code(branch)}: `,
        `${approvals} ${approvals === 1 ? "approval" : "approvals"}`,
        approvers.length > 0 && ` from ${approvers.map(code).join(" or ")}`,
        selfApproval && ", one's own included",
        allowFailedPipeline && ", even if the pipeline has failed",
        squash && ", squashed",
        deleteSourceBranch && ", source branch deleted",
      ]
        .filter(Boolean)
        .join(""),

    cloning: (percent: number) => `Cloning the repository… ${percent}%`,
    bound: (name: string) => `This chat is bound to ${name}`,
    wasBoundTo: (name: string) => `It was bound to ${literal(name)} before.`,
    nextStep: "Mention me with a question or a task to start. `/help` lists the commands.",
    webhookRegistered: "The GitLab webhook is registered.",
    webhookNeeds: (keys: string[]) =>
      `Set ${keys.map(code).join(" and ")} in config.yaml and bind again, and I will register it.`,
    webhookByHand: (why: string, url: string) =>
      `I could not add a GitLab webhook, so I will look for merge requests and comments once a minute. With one, I hear of them at once, and of failed pipelines too. ${why}\n\nOr add it under Settings → Webhooks: URL ${code(url)}, the secret token from \`gitlab.webhookSecret\`, and merge request, comment and pipeline events.`,
    unknownSource: (given: string) =>
      `No project is named ${code(given)}. Give a GitLab path such as \`group/shop\`, a git URL, or a local path that starts with \`/\` or \`./\`.`,
    needsGitLab: (path: string) =>
      `${code(path)} is a GitLab path, but GitLab is not connected. Connect it in the console or under \`gitlab\` in config.yaml, or give a git URL or a local path that starts with \`/\` or \`./\`.`,
    credentialsInUrl:
      "That URL holds credentials, which I do not store. Replace them, since others may have seen them, and give the bare URL: git on Deckhand's machine can use an SSH key or a credential helper.",
    onOtherNode: (address: string) => `This project's folder is on the node at ${address}. Ask there.`,
    noFolder: (path: string) => `There is no folder ${code(path)} on Deckhand's machine.`,
    ownFolder: (path: string) =>
      `${code(path)} overlaps Deckhand's own data or config, which agents must not reach. Choose another folder.`,
    nameTaken: (name: string) =>
      `Another repository is already the project ${code(name)}. Give this one another name in config.yaml.`,
    boundInFile: (name: string) => `config.yaml binds this chat to ${literal(name)}, so it can only be changed there.`,
    notFromGitLab: "Projects are bound and unbound from a Slack or Feishu chat.",

    unbound:
      "This chat is not bound to a project. An admin can bind it with `/project bind <name, GitLab path, git URL or local path>`.",
    unboundOnGitLab:
      "This repository is not one of Deckhand's projects. An admin can add it from a chat with `/project bind`.",
    unboundFrom: (name: string) => `This chat is unbound from ${literal(name)}. The project and its history are kept.`,
    noneOfYours:
      "You have no project yet. Mention me in a chat that is bound to one, or ask an admin to run `/project bind`.",
    chooseOne: (names: string[]) => `Choose a project first with \`/project use NAME\`: ${names.map(code).join(", ")}.`,
    notYours: (name: string, names: string[]) =>
      `You have no project named ${code(name)}.${names.length > 0 ? ` Yours: ${names.map(code).join(", ")}.` : ""}`,
    useOnlyDirect:
      "`/project use` is for direct messages that are not bound. Here an admin chooses, with `/project bind`.",
    using: (name: string) => `Your direct messages now go to ${literal(name)}.`,
    listTitle: "Projects",
    line: (name: string, address: string, current: boolean) =>
      `**${literal(name)}** ${code(address)}${current ? " (this chat)" : ""}`,
    synced: (name: string, branch: string) => `Synced ${literal(name)}: ${branch}.`,
    nothingToSync: "This project works directly in its folder, so there is nothing to fetch.",
    badValue: (key: string, value: string, takes: string) =>
      `${code(key)} cannot be ${code(value)}. It takes: ${takes}.`,
    changed: (key: string, value: string, branch?: string) =>
      `${code(key)} is now ${code(value)}${branch ? ` for merges into ${code(branch)}` : ""}.`,
    setInFile: (key: string) => `config.yaml sets ${code(key)} here, so it can only be changed there.`,
    notByBranch: (key: string) => `${code(key)} holds for the whole project. \`--branch\` is for the \`merge.\` keys.`,
  },
  {
    summary: {
      bind: "将本群聊绑定到项目：项目名、GitLab 路径或链接、git 地址或本地路径",
      show: "查看本群聊的项目",
      list: "列出你的项目",
      use: "选择私聊使用的项目",
      sync: "立即拉取仓库",
      set: "修改 backend、locale、review.auto；管理员还可修改合并策略、预算和 setup",
      unbind: "解除绑定，保留项目及其历史",
    },
    labels: {
      repository: "仓库",
      branch: "分支",
      backend: "后端",
      chats: "群聊",
      review: "评审",
      merge: "合并",
      role: "你的角色",
    },
    branchAt: (branch, sha) => `${code(branch)}${sha ? `，位于 ${code(sha)}` : "，还没有提交"}`,
    inPlace: "无：直接在该目录中工作",
    reviewMode: (auto) => (auto ? "自动" : "按需"),
    mergePolicy: ({ approvals, approvers, selfApproval, allowFailedPipeline, squash, deleteSourceBranch }, branch) =>
      [
        branch && `合并到 ${code(branch)}：`,
        `需 ${approvals} 人批准`,
        approvers.length > 0 && `（限 ${approvers.map(code).join("、")}）`,
        selfApproval && "，可自己批准",
        allowFailedPipeline && "，流水线失败也可合并",
        squash && "，压缩提交",
        deleteSourceBranch && "，删除源分支",
      ]
        .filter(Boolean)
        .join(""),

    cloning: (percent) => `正在克隆仓库… ${percent}%`,
    bound: (name) => `本群聊已绑定到 ${name}`,
    wasBoundTo: (name) => `此前绑定的是 ${literal(name)}。`,
    nextStep: "@我并写下问题或需求即可开始。`/help` 可列出全部命令。",
    webhookRegistered: "GitLab webhook 已注册。",
    webhookNeeds: (keys) => `请在 config.yaml 中设置 ${keys.map(code).join(" 和 ")} 后重新绑定，我会自动注册。`,
    webhookByHand: (why, url) =>
      `我没能添加 GitLab webhook，因此会每分钟查看一次合并请求和评论。有了 webhook，我能立即收到它们，还能得知流水线失败。${why}\n\n也可在 Settings → Webhooks 中手动添加：URL 填 ${code(url)}，Secret token 填 \`gitlab.webhookSecret\` 的值，并勾选合并请求、评论和流水线事件。`,
    unknownSource: (given) =>
      `没有名为 ${code(given)} 的项目。请给出 GitLab 路径（如 \`group/shop\`）、git 地址，或以 \`/\`、\`./\` 开头的本地路径。`,
    needsGitLab: (path) =>
      `${code(path)} 是 GitLab 路径，但还没有连接 GitLab。请在控制台或 config.yaml 的 \`gitlab\` 中连接，或改用 git 地址、以 \`/\`、\`./\` 开头的本地路径。`,
    credentialsInUrl:
      "该地址含有凭据，我不会保存。凭据可能已被他人看到，请更换，并改用不含凭据的地址：Deckhand 所在机器上的 git 可使用 SSH 密钥或凭据助手。",
    onOtherNode: (address) => `该项目的目录在节点 ${address} 上。请向该节点发起请求。`,
    noFolder: (path) => `Deckhand 所在机器上没有目录 ${code(path)}。`,
    ownFolder: (path) => `${code(path)} 与 Deckhand 自己的数据或配置重叠，不能交给智能体。请换一个目录。`,
    nameTaken: (name) => `项目名 ${code(name)} 已被另一个仓库使用。请在 config.yaml 中换一个名字。`,
    boundInFile: (name) => `config.yaml 已将本群聊绑定到 ${literal(name)}，只能在那里修改。`,
    notFromGitLab: "请在 Slack 或飞书的群聊中绑定或解绑项目。",

    unbound: "本群聊还没有绑定项目。管理员可用 `/project bind <项目名、GitLab 路径、git 地址或本地路径>` 绑定。",
    unboundOnGitLab: "这个仓库还不是 Deckhand 的项目。管理员可在群聊中用 `/project bind` 添加。",
    unboundFrom: (name) => `本群聊已与 ${literal(name)} 解除绑定。项目及其历史仍会保留。`,
    noneOfYours: "你还没有项目。请在已绑定项目的群聊里 @我，或请管理员执行 `/project bind`。",
    chooseOne: (names) => `请先用 \`/project use NAME\` 选择项目：${names.map(code).join("、")}。`,
    notYours: (name, names) =>
      `你没有名为 ${code(name)} 的项目。${names.length > 0 ? `你的项目：${names.map(code).join("、")}。` : ""}`,
    useOnlyDirect: "`/project use` 只用于未绑定的私聊。这里由管理员用 `/project bind` 指定。",
    using: (name) => `你的私聊现在使用 ${literal(name)}。`,
    listTitle: "项目",
    line: (name, address, current) => `**${literal(name)}** ${code(address)}${current ? "（本群聊）" : ""}`,
    synced: (name, branch) => `已同步 ${literal(name)}：${branch}。`,
    nothingToSync: "这个项目直接在目录中工作，无需拉取。",
    badValue: (key, value, takes) => `${code(key)} 不能设为 ${code(value)}。可用的值：${takes}。`,
    changed: (key, value, branch) =>
      `${branch ? `合并到 ${code(branch)} 时，` : ""}${code(key)} 已设为 ${code(value)}。`,
    setInFile: (key) => `${code(key)} 由 config.yaml 设定，只能在那里修改。`,
    notByBranch: (key) => `${code(key)} 对整个项目生效。\`--branch\` 只用于 \`merge.\` 开头的设置。`,
  },
);
