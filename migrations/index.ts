import { ClusterSchema } from "./cluster.ts";
import { FirstSchema } from "./first-schema/index.ts";
import { HistoryIndexes } from "./indexes.ts";

/** Oldest first. Each runs on SQLite and on PostgreSQL, and none changes once it is released. */
export const migrations = [FirstSchema, ClusterSchema, HistoryIndexes];
