import { translated } from "./translated.ts";

/** What is said when it matters which node has something. */
export const cluster = translated(
  {
    machineDown: "This project's folder is on a machine where Deckhand is not running now. Try again once it is back.",
    databaseDown: "This node has lost its database, and is joining again.",
    databaseFix: "Try again in a moment, or on another node.",
  },
  {
    machineDown: "该项目的目录所在的机器上，Deckhand 目前没有运行。请等它恢复后再试。",
    databaseDown: "该节点与数据库断开，正在重新加入。",
    databaseFix: "请稍后再试，或改用其他节点。",
  },
);
