import { code } from "../model/markdown.ts";
import { translated } from "./translated.ts";

export const operate = translated(
  {
    diskFull: "The disk is full, so this could not be stored. Nothing is damaged: make some room, then try again.",
    inUse: (dataDir?: string) =>
      `Another Deckhand is using ${dataDir ? `the data folder ${dataDir}` : "this PostgreSQL database"}. Stop it, or give this one its own.`,
    newer: (migration: string) =>
      `This data comes from a newer Deckhand (it has had the migration ${migration}), and was left as it is. Upgrade Deckhand, or restore the backup that the upgrade put in the data folder's backups/.`,
    fileExpired: (name: string) => `The file ${code(name)} is no longer kept. Send it again.`,
    backedUp: (file: string, rows: number, at: string) =>
      `Wrote ${file}: ${rows} rows as of ${at}, the keys and every branch. It holds secrets, so keep it private. config.yaml and .env are not in it.`,
    restored: (file: string, rows: number, at: string) =>
      `Restored ${file}: ${rows} rows as of ${at}, the keys and every branch. Stop the old instance before you start this one.`,
    nothingToBackUp: (dataDir: string) =>
      `There is nothing to back up: no Deckhand has run with ${dataDir} and this database. Name the server's settings with --config.`,
    inTheWay: (file: string) => `${file} exists and is not a backup, so it was left alone. Name another file.`,
    noFile: (file: string) => `There is no file ${file}. Check the path.`,
    damaged: (file: string, cause: string) =>
      `${file} is damaged, or is not a Deckhand backup (${cause}). Nothing was restored. Try another copy.`,
    folderHoldsData: (dataDir: string, name: string) =>
      `${dataDir} already holds data (${name}), and a restore overwrites nothing. Move that folder aside, or set dataDir to a new one.`,
    databaseHoldsData:
      "This PostgreSQL database already holds data, and a restore overwrites nothing. Set database.url to a new, empty one.",
  },
  {
    diskFull: "磁盘已满，未能保存。数据没有损坏：请腾出空间后重试。",
    inUse: (dataDir) =>
      `另一个 Deckhand 正在使用${dataDir ? `数据目录 ${dataDir}` : "这个 PostgreSQL 数据库"}。请先停止它，或为这个实例另设一个。`,
    newer: (migration) =>
      `这份数据来自更新版本的 Deckhand（已执行迁移 ${migration}），未做任何改动。请升级 Deckhand，或恢复升级时存入数据目录 backups/ 的备份。`,
    fileExpired: (name) => `文件 ${code(name)} 已不再保留，请重新发送。`,
    backedUp: (file, rows, at) =>
      `已写入 ${file}：截至 ${at} 的 ${rows} 行数据、密钥和所有分支。其中含有机密，请妥善保管。不含 config.yaml 和 .env。`,
    restored: (file, rows, at) =>
      `已恢复 ${file}：截至 ${at} 的 ${rows} 行数据、密钥和所有分支。启动之前，请先停止旧实例。`,
    nothingToBackUp: (dataDir) =>
      `没有可备份的内容：Deckhand 从未用 ${dataDir} 和这个数据库运行过。请用 --config 指定服务的配置文件。`,
    inTheWay: (file) => `${file} 已存在且不是备份，未做改动。请换一个文件名。`,
    noFile: (file) => `找不到文件 ${file}，请检查路径。`,
    damaged: (file, cause) => `${file} 已损坏，或不是 Deckhand 的备份（${cause}）。没有恢复任何内容，请换一份再试。`,
    folderHoldsData: (dataDir, name) =>
      `${dataDir} 中已有数据（${name}），恢复不会覆盖任何内容。请移走该目录，或把 dataDir 设为新目录。`,
    databaseHoldsData: "这个 PostgreSQL 数据库中已有数据，恢复不会覆盖任何内容。请把 database.url 设为新的空数据库。",
  },
);
