import { translated } from "./translated.ts";

export const workspace = translated(
  {
    noFile: (path: string) => `There is no file "${path}" inside this workspace.`,
    noFolder: (path: string) => `There is no folder "${path}" inside this workspace.`,
    onOtherNode: (address: string) => `This workspace is on the node at ${address}. Open the console there.`,
    tooManyTerminals: (most: number) => `${most} terminals are open already. End one with \`exit\`.`,
  },
  {
    noFile: (path) => `此工作区内没有文件“${path}”。`,
    noFolder: (path) => `此工作区内没有目录“${path}”。`,
    onOtherNode: (address) => `此工作区在节点 ${address} 上。请在那里打开控制台。`,
    tooManyTerminals: (most) => `已有 ${most} 个终端处于打开状态。请先用 \`exit\` 结束一个。`,
  },
);
