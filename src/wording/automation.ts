import { bullets, code, fence, literal } from "../model/markdown.ts";
import { translated } from "./translated.ts";

const all = (names: string[]) => names.map(code).join(", ");
type ParamType = "string" | "number" | "boolean" | "choice";

export const automation = translated(
  {
    summary: {
      run: "Run an automation",
      runs: "List or search the latest runs",
      replay: "Run something again with the same input",
      list: "List this project's automations",
      add: "Make an automation from a prompt, with {{name}} for each parameter",
      remove: "Remove an automation that was made in chat or the API",
      pause: "Stop an automation's triggers",
      resume: "Start an automation's triggers again",
    },
    status: {
      pending: "pending",
      running: "running",
      needs_approval: "needs approval",
      completed: "completed",
      failed: "failed",
      cancelled: "cancelled",
    },
    doing: { pending: "Waiting to start…", running: "Working…", needs_approval: "Waiting for approval…" },
    origin: { person: "", schedule: "scheduled", webhook: "by webhook", gitlab: "by GitLab", delegate: "delegated" },
    late: "late",
    pdf: "PDF",
    nothingToReport: "Nothing to report.",
    sentBack: (times: number) => `sent the work back ${times === 1 ? "once" : `${times} times`}`,
    ended: (name: string, well: boolean) =>
      `${code(name)} has ${well ? "finished" : "failed"}. Its card has the result.`,
    startedElsewhere: (name: string, run: string, chat: string) =>
      `${code(name)} has started as run ${code(run)}. Its card is in ${code(chat)}.`,
    startedSilently: (name: string, run: string) =>
      `${code(name)} has started as run ${code(run)}. It posts only if it has something to report.`,
    approvalTitle: (name: string, stage?: string) => (stage ? `Go on to ${stage} in ${name}?` : `Run ${name}?`),
    needsMaintainer: "A maintainer must approve it.",
    rejected: (reason?: string) => (reason ? `It was rejected: ${literal(reason)}` : "It was rejected."),
    cancelledBy: (name?: string) => (name ? `${literal(name)} cancelled it.` : "It was cancelled."),
    commandFailed: (output: string) => `The command failed:\n\n${fence(output)}`,
    noVerdict: (stage: string) => `The gate ${code(stage)} gave no verdict, which is never a pass.`,
    gateFailed: (stage: string, reason: string) => `The gate ${code(stage)} failed the work: ${literal(reason)}`,
    outOfRetries: (stage: string, times: number, reason: string) =>
      `${code(stage)} did not pass, and has no retries left after ${times}:\n\n${fence(reason)}`,
    stageGone: (stage: string) => `The code for the stage ${code(stage)} is no longer loaded.`,
    pausedAfter: (name: string, failures: number) =>
      `${code(name)} has failed ${failures} times in a row, so its triggers are paused. Fix the cause, then ${code(`/automation resume ${name}`)}.`,
    skipped: {
      overlap: (run: string) => `Skipped: run ${code(run)} had not ended.`,
      paused: "Skipped: the automation is paused.",
      queueFull: "Skipped: its queue was full (`limits.queuedRuns`).",
    },
    queueFull: (most: number) =>
      `Nothing was queued: the queue is at its limit of ${most}. Try again when some runs have ended, or raise \`limits.queuedRuns\`.`,

    param: {
      unknown: (name: string, names: string[]) =>
        `There is no parameter ${code(name)}. It takes: ${all(names) || "none"}.`,
      missing: (name: string) => `The parameter ${code(name)} is required.`,
      invalid: (name: string, type: ParamType, choices: string[], longest: number) =>
        `The parameter ${code(name)} must be ${{ string: `text of at most ${longest} characters`, number: "a number", boolean: "true or false", choice: `one of ${all(choices)}` }[type]}.`,
      notAPair: (word: string) => `Write ${code(word)} as \`key=value\`, with quotes around a value that has spaces.`,
    },
    invalid: (flaws: string[]) => `That automation is not valid:\n\n${bullets(flaws.map(literal))}`,
    unknown: (name: string, names: string[]) =>
      `This project has no automation ${code(name)}. It has: ${all(names)}. To make one from a prompt, send \`/automation add NAME PROMPT\`.`,
    unknownAnywhere: (name: string) => `None of your projects has an automation ${code(name)}.`,
    triggersApart: "Leave `triggers` out, and add each through `/api/triggers`.",
    inFile: (name: string) => `${code(name)} is defined in config.yaml or in code, and can be changed only there.`,
    adminsOnly: (name: string) =>
      `${code(name)} runs a command or code, so only an admin may define, replace or remove it.`,
    foreignChat: (chat: string, chats: string[]) =>
      `${code(chat)} is not one of this project's chats, which are: ${all(chats) || "none"}.`,
    callbackHost: "A callback must be an http or https URL on a host that `server.callbackHosts` lists.",
    tooLong: (longest: number) => `A message may have ${longest} characters.`,
    notReplayable: "That run has no input to run again. For a review, use `/review`.",
    noSuchRun: (id: string) => `This project has no run ${code(id)}.`,
    runsTitle: "Runs",
    noRuns: "There are no such runs.",
    ago: (duration: string) => `${duration} ago`,
    listTitle: "Automations",
    isPaused: "paused",
    saved: (usage: string) => `Saved. Run it with ${code(usage)}.`,
    removed: (name: string) => `${code(name)} is removed, with its triggers.`,
    nowPaused: (name: string, paused: boolean) =>
      `The triggers of ${code(name)} are ${paused ? "paused" : "on again"}.`,
  },
  {
    summary: {
      run: "运行自动化任务",
      runs: "列出或搜索最近的运行",
      replay: "用相同的输入再运行一次",
      list: "列出本项目的自动化任务",
      add: "用提示词创建自动化任务，参数写作 {{name}}",
      remove: "删除在群聊或 API 中创建的自动化任务",
      pause: "暂停自动化任务的触发器",
      resume: "恢复自动化任务的触发器",
    },
    status: {
      pending: "排队中",
      running: "运行中",
      needs_approval: "待审批",
      completed: "已完成",
      failed: "失败",
      cancelled: "已取消",
    },
    doing: { pending: "等待开始…", running: "处理中…", needs_approval: "等待批准…" },
    origin: { person: "", schedule: "定时", webhook: "由 Webhook 触发", gitlab: "由 GitLab 触发", delegate: "委派" },
    late: "补跑",
    pdf: "PDF",
    nothingToReport: "没有需要报告的内容。",
    sentBack: (times) => `已退回 ${times} 次`,
    ended: (name, well) => `${code(name)} ${well ? "已完成" : "已失败"}，结果见它的卡片。`,
    startedElsewhere: (name, run, chat) => `${code(name)} 已开始，运行编号 ${code(run)}。卡片在 ${code(chat)}。`,
    startedSilently: (name, run) => `${code(name)} 已开始，运行编号 ${code(run)}。有内容可报告时才会发消息。`,
    approvalTitle: (name, stage) => (stage ? `继续执行 ${name} 的 ${stage} 阶段吗？` : `运行 ${name} 吗？`),
    needsMaintainer: "需要维护者批准。",
    rejected: (reason) => (reason ? `已被拒绝：${literal(reason)}` : "已被拒绝。"),
    cancelledBy: (name) => (name ? `${literal(name)} 取消了它。` : "已取消。"),
    commandFailed: (output) => `命令执行失败：\n\n${fence(output)}`,
    noVerdict: (stage) => `门禁 ${code(stage)} 没有给出结论，不能算通过。`,
    gateFailed: (stage, reason) => `门禁 ${code(stage)} 判定不通过：${literal(reason)}`,
    outOfRetries: (stage, times, reason) => `${code(stage)} 未通过，重试 ${times} 次后已达上限：\n\n${fence(reason)}`,
    stageGone: (stage) => `阶段 ${code(stage)} 的代码已不再加载。`,
    pausedAfter: (name, failures) =>
      `${code(name)} 已连续失败 ${failures} 次，触发器已暂停。排除原因后请执行 ${code(`/automation resume ${name}`)}。`,
    skipped: {
      overlap: (run) => `已跳过：运行 ${code(run)} 尚未结束。`,
      paused: "已跳过：该自动化任务已暂停。",
      queueFull: "已跳过：队列已满（`limits.queuedRuns`）。",
    },
    queueFull: (most) => `未加入队列：队列已达上限 ${most}。请等部分运行结束后再试，或调高 \`limits.queuedRuns\`。`,

    param: {
      unknown: (name, names) => `没有参数 ${code(name)}。可用参数：${all(names) || "无"}。`,
      missing: (name) => `缺少必填参数 ${code(name)}。`,
      invalid: (name, type, choices, longest) =>
        `参数 ${code(name)} 必须是${{ string: `不超过 ${longest} 个字符的文本`, number: "数字", boolean: " true 或 false", choice: `以下之一：${all(choices)}` }[type]}。`,
      notAPair: (word) => `请把 ${code(word)} 写成 \`key=value\`，带空格的值要加引号。`,
    },
    invalid: (flaws) => `该自动化任务的定义有误：\n\n${bullets(flaws.map(literal))}`,
    unknown: (name, names) =>
      `本项目没有自动化任务 ${code(name)}。现有：${all(names)}。可用 \`/automation add NAME PROMPT\` 从提示词创建。`,
    unknownAnywhere: (name) => `你的项目中都没有自动化任务 ${code(name)}。`,
    triggersApart: "请去掉 `triggers`，改用 `/api/triggers` 逐个添加。",
    inFile: (name) => `${code(name)} 定义在 config.yaml 或代码中，只能在那里修改。`,
    adminsOnly: (name) => `${code(name)} 会执行命令或代码，只有管理员可以定义、替换或删除它。`,
    foreignChat: (chat, chats) => `${code(chat)} 不是本项目绑定的群聊。已绑定：${all(chats) || "无"}。`,
    callbackHost: "回调必须是 http 或 https 地址，且主机已列在 `server.callbackHosts` 中。",
    tooLong: (longest) => `消息最多 ${longest} 个字符。`,
    notReplayable: "这次运行没有可重放的输入。评审请使用 `/review`。",
    noSuchRun: (id) => `本项目没有运行 ${code(id)}。`,
    runsTitle: "运行记录",
    noRuns: "没有符合条件的运行。",
    ago: (duration) => `${duration}前`,
    listTitle: "自动化任务",
    isPaused: "已暂停",
    saved: (usage) => `已保存。用 ${code(usage)} 运行。`,
    removed: (name) => `已删除 ${code(name)} 及其触发器。`,
    nowPaused: (name, paused) => `${code(name)} 的触发器已${paused ? "暂停" : "恢复"}。`,
  },
);
