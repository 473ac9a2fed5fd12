import { bullets, code, literal, paragraphs } from "../model/markdown.ts";
import { translated } from "./translated.ts";

const kinds = {
  commands: "command",
  tools: "tool",
  backends: "backend",
  adapters: "platform",
  automations: "automation",
};
const zhKinds = { commands: "命令", tools: "工具", backends: "后端", adapters: "平台", automations: "自动化" };
const all = (words: string[], between = ", ") => words.map(code).join(between);

export const plugin = translated(
  {
    summary: {
      list: "List the plugins",
      reload: "Load every plugin again",
      enable: "Turn a plugin on in this project",
      disable: "Turn a plugin off in this project",
    },
    title: "Plugins",
    reloaded: "Plugins reloaded",
    none: "There are no plugins. List some under `plugins` in config.yaml, then send `/plugin reload`.",
    /** `provides` and `why` are Markdown. */
    line: (name: string, on: boolean, provides: string[]) =>
      `${code(name)}: ${on ? "on" : "off"} here. ${provides.join(", ")}`.trim(),
    broken: (name: string, why: string) => `${code(name)} could not be loaded. ${why}`,
    rolledBack: (causes: string[]) =>
      paragraphs("Nothing was reloaded, and the plugins are as they were. Fix this, then reload:", bullets(causes)),
    notEverywhere: (nodes: { address: string; refusal: string }[]) =>
      paragraphs(
        "The plugins were reloaded here, but not on every node.",
        ...nodes.map(({ address, refusal }) => `${code(address)}: ${refusal}`),
      ),
    turned: (name: string, on: boolean, project: string) =>
      `${code(name)} is ${on ? "on" : "off"} in ${literal(project)}.`,
    unknown: (name: string, names: string[]) =>
      `No plugin named ${code(name)} is loaded.${names.length > 0 ? ` These are: ${all(names)}.` : ""}`,
    setInFile: (name: string) =>
      `config.yaml lists the \`projects\` of ${code(name)}. Change them there, then send \`/plugin reload\`.`,
    backendOff: (backend: string, name: string) =>
      `The backend ${code(backend)} comes from the plugin ${code(name)}, which is off in this project. An admin can turn it on, or \`/thread new --backend B\` uses another.`,

    threw: (cause: string) => code(cause),
    noFile: "There is no such file. A path under `plugins` starts at the folder of config.yaml.",
    noDefaultExport: "It has no default export. Write `export default definePlugin({ name, setup(bot) { … } })`.",
    notAModule:
      "It must be an ES module. Use `import` and `export default`, in place of `require` and `module.exports`.",
    syntax: (cause: string, file: string) =>
      `${code(cause)}. To find the line, run ${code(`node --check --input-type=module < ${file}`)}.`,
    badConfig: (flaws: string[]) => `Correct its entry in config.yaml: ${all(flaws)}`,
    malformed: (flaws: string[]) => `Correct its code: ${all(flaws)}`,
    twice: (name: string) => `An earlier plugin is also named ${code(name)}. Keep one.`,
    taken: (kind: keyof typeof kinds, name: string, owner?: string) =>
      `The ${kinds[kind]} name ${code(name)} is taken by ${owner ? `the plugin ${code(owner)}` : "Deckhand"}. Choose another.`,
    tooSlow: (seconds: number) => `It was not ready in ${seconds} seconds. Do slow work after \`setup\` has returned.`,
    tooLate: (name: string) => `The plugin ${code(name)} can add things only while its \`setup\` runs.`,
    tooLarge: (key: number, value: number) =>
      `A plugin's storage takes keys of up to ${key} characters, and values of up to ${value} as JSON.`,
    badReply:
      "That was done, but its plugin's reply cannot be shown. It must be text or a View, with text in each part.",

    needsMaintainer: "A maintainer must approve it. It then runs once.",
    interrupted: (line: string) =>
      `Deckhand stopped while ${code(line)} was running, and has not run it again. Check how far it got before you repeat it.`,
  },
  {
    summary: {
      list: "列出插件",
      reload: "重新加载所有插件",
      enable: "在本项目中启用插件",
      disable: "在本项目中停用插件",
    },
    title: "插件",
    reloaded: "插件已重新加载",
    none: "没有插件。请在 config.yaml 的 `plugins` 下添加，然后发送 `/plugin reload`。",
    line: (name, on, provides) => `${code(name)}：在此${on ? "已启用" : "未启用"}。${provides.join("、")}`,
    broken: (name, why) => `无法加载 ${code(name)}。${why}`,
    rolledBack: (causes) => paragraphs("未重新加载，插件保持原样。请修复以下问题后重试：", bullets(causes)),
    notEverywhere: (nodes) =>
      paragraphs(
        "插件已在本节点重新加载，但并非所有节点都成功。",
        ...nodes.map(({ address, refusal }) => `${code(address)}：${refusal}`),
      ),
    turned: (name, on, project) => `${code(name)} 已在 ${literal(project)} 中${on ? "启用" : "停用"}。`,
    unknown: (name, names) =>
      `没有已加载的插件名为 ${code(name)}。${names.length > 0 ? `现有：${all(names, "、")}。` : ""}`,
    setInFile: (name) =>
      `${code(name)} 的 \`projects\` 由 config.yaml 指定。请在那里修改，然后发送 \`/plugin reload\`。`,
    backendOff: (backend, name) =>
      `后端 ${code(backend)} 来自插件 ${code(name)}，该插件在本项目中未启用。可请管理员启用，或用 \`/thread new --backend B\` 换一个后端。`,

    threw: (cause) => code(cause),
    noFile: "没有这个文件。`plugins` 中的路径从 config.yaml 所在目录算起。",
    noDefaultExport: "它没有默认导出。请写成 `export default definePlugin({ name, setup(bot) { … } })`。",
    notAModule: "它必须是 ES 模块。请用 `import` 和 `export default`，不要用 `require` 和 `module.exports`。",
    syntax: (cause, file) =>
      `${code(cause)}。运行 ${code(`node --check --input-type=module < ${file}`)} 可找到出错的行。`,
    badConfig: (flaws) => `请修正它在 config.yaml 中的配置：${all(flaws, "、")}`,
    malformed: (flaws) => `请修正它的代码：${all(flaws, "、")}`,
    twice: (name) => `前面已有名为 ${code(name)} 的插件，请只保留一个。`,
    taken: (kind, name, owner) =>
      `${zhKinds[kind]}名 ${code(name)} 已被${owner ? `插件 ${code(owner)}` : " Deckhand"} 占用，请换一个。`,
    tooSlow: (seconds) => `它在 ${seconds} 秒内未就绪。请在 \`setup\` 返回之后再做耗时的工作。`,
    tooLate: (name) => `插件 ${code(name)} 只能在其 \`setup\` 运行期间添加内容。`,
    tooLarge: (key, value) => `插件存储的键最多 ${key} 个字符，值的 JSON 最多 ${value} 个字符。`,
    badReply: "已执行，但插件的回复无法显示。回复必须是文本，或各部分均为文本的 View。",

    needsMaintainer: "需要维护者批准，批准后只运行一次。",
    interrupted: (line) =>
      `Deckhand 在 ${code(line)} 运行期间停止，且没有再次运行它。重试之前请先确认它执行到了哪一步。`,
  },
);
