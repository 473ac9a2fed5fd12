import { code } from "../model/markdown.ts";
import { translated } from "./translated.ts";

const some = (paths: string[]) => paths.slice(0, 10).map(code).join(", ") + (paths.length > 10 ? ", …" : "");

export const git = translated(
  {
    notInstalled: "Git is not installed where Deckhand runs. Install git 2.31 or later and put it on PATH.",
    badUrl: "That is not a git address. Use an https://, ssh://, git:// or user@host:path URL, or a local path.",
    noRemote: "This project works in place, so it has no remote to fetch from, push to or merge into.",
    notFound: (url: string) => `${code(url)} was not found. Check the address, and that the bot may read it.`,
    notRepository: (url: string) =>
      `${code(url)} is not a git repository. Check the address; a plain folder can be bound with \`--in-place\`.`,
    refused: (url: string) =>
      `Authentication failed for ${code(url)}. Check that the token or SSH key is valid and has access to the repository.`,
    unknownHostKey: (url: string) =>
      `The SSH host key of ${code(url)} is not trusted. Connect once with \`ssh\` as the user that runs Deckhand.`,
    certificate: (url: string) =>
      `The certificate of ${code(url)} is not trusted. Name its CA file in \`GIT_SSL_CAINFO\` or git's \`http.sslCAInfo\`.`,
    otherOwner: (url: string) =>
      `${code(url)} belongs to another user. Add it to git's \`safe.directory\` for the user that runs Deckhand.`,
    unreachable: (url: string, cause: string) =>
      `Could not reach ${code(url)}: ${code(cause)}. Check the address, the network and the proxy, then try again.`,
    stalled: (url: string) => `The transfer with ${code(url)} stalled and timed out. Check the network and try again.`,
    protectedBranch: (branch: string) =>
      `The branch ${code(branch)} is protected. Allow the bot to push to it, or use a merge request.`,
    moved: (branch: string) =>
      `The branch ${code(branch)} has moved on the remote, so it was left alone. Bring in its new commits and try again.`,
    checkedOut: (branch: string) =>
      `The branch ${code(branch)} is checked out in that repository. Switch it to another branch and try again.`,
    declined: (branch: string, cause: string) =>
      `The remote declined the push to ${code(branch)}: ${code(cause)}. Check its push rules and hooks.`,
    uncommitted: (folder: string, paths: string[]) =>
      `The merge would overwrite uncommitted work in ${code(folder)} (${some(paths)}). Commit or stash that work and try again.`,
    missingCommit: (sha: string) =>
      `The remote no longer has commit ${code(sha)}. It may have been force-pushed away; try again on the latest one.`,
    tooLargeToMove: (sha: string, mostMb: number) =>
      `This thread's work has a change of over ${mostMb} MB (${code(sha)}), which is kept only on the node that made it. Try again when that node is running.`,
    noFolder: (folder: string) => `${code(folder)} is not a folder. Restore it, or bind the project again.`,
    holdsData: (folder: string) =>
      `${code(folder)} holds Deckhand's own data or config, so no agent may work in it. Move them, or choose another folder.`,
    failed: (cause: string) => `Git failed: ${code(cause)}. Put that right and try again.`,
  },
  {
    notInstalled: "运行 Deckhand 的机器上没有 git。请安装 git 2.31 或更高版本，并加入 PATH。",
    badUrl: "这不是 git 地址。请使用 https://、ssh://、git://、user@host:path 形式的地址，或本地路径。",
    noRemote: "该项目在原目录中工作，没有可拉取、推送或合并的远端。",
    notFound: (url) => `找不到 ${code(url)}。请检查地址，并确认机器人有读取权限。`,
    notRepository: (url) => `${code(url)} 不是 git 仓库。请检查地址；普通目录可用 \`--in-place\` 绑定。`,
    refused: (url) => `${code(url)} 认证失败。请确认令牌或 SSH 密钥有效，且有权访问该仓库。`,
    unknownHostKey: (url) => `${code(url)} 的 SSH 主机密钥不受信任。请以运行 Deckhand 的用户先用 \`ssh\` 连接一次。`,
    certificate: (url) =>
      `${code(url)} 的证书不受信任。请在 \`GIT_SSL_CAINFO\` 或 git 的 \`http.sslCAInfo\` 中指定 CA 文件。`,
    otherOwner: (url) => `${code(url)} 属于其他用户。请为运行 Deckhand 的用户把它加入 git 的 \`safe.directory\`。`,
    unreachable: (url, cause) => `无法连接 ${code(url)}：${code(cause)}。请检查地址、网络和代理后重试。`,
    stalled: (url) => `与 ${code(url)} 的传输停滞并已超时。请检查网络后重试。`,
    protectedBranch: (branch) => `分支 ${code(branch)} 受保护。请允许机器人推送，或改用合并请求。`,
    moved: (branch) => `远端分支 ${code(branch)} 已有新提交，因此未作改动。请先合入新提交再重试。`,
    checkedOut: (branch) => `分支 ${code(branch)} 正在该仓库中检出。请切换到其他分支后重试。`,
    declined: (branch, cause) => `远端拒绝了对 ${code(branch)} 的推送：${code(cause)}。请检查其推送规则和钩子。`,
    uncommitted: (folder, paths) =>
      `合并会覆盖 ${code(folder)} 中未提交的改动（${some(paths)}）。请先提交或贮藏（stash）后重试。`,
    missingCommit: (sha) => `远端已没有提交 ${code(sha)}，可能已被强制推送覆盖。请基于最新提交重试。`,
    tooLargeToMove: (sha, mostMb) =>
      `该会话的工作中有一处超过 ${mostMb} MB 的改动（${code(sha)}），它只保存在产生它的节点上。请在该节点运行时重试。`,
    noFolder: (folder) => `${code(folder)} 不是目录。请恢复它，或重新绑定项目。`,
    holdsData: (folder) =>
      `${code(folder)} 中有 Deckhand 自己的数据或配置，智能体不能在其中工作。请移走它们，或另选目录。`,
    failed: (cause) => `Git 执行失败：${code(cause)}。请处理后重试。`,
  },
);
