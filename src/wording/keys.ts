import { translated } from "./translated.ts";

/** Why a node cannot start with the keys that it has. */
export const keys = translated(
  {
    otherPassword: (file: string) =>
      `This node needs the cluster's ${file}, which was shared under another database password. Restart a node that has the file, with the present password, or copy the file from one.`,
    notShared: (file: string) =>
      `This database was used with a key that this node does not have: ${file}. First start the node with the earlier data folder, or copy the file from that folder or from a backup.`,
  },
  {
    otherPassword: (file) =>
      `该节点需要集群的 ${file}，但它是用另一个数据库密码共享的。请用当前密码重启一个已有该文件的节点，或从该节点复制此文件。`,
    notShared: (file) =>
      `该数据库此前使用的密钥不在此节点上：${file}。请先启动使用原数据目录的节点，或从该目录或备份中复制此文件。`,
  },
);
