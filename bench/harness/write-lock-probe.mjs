// Loaded into a node of a cluster, to add to its usage its write transactions and how long they held the write lock.
import pg from "pg";
import { counters } from "./probe.mjs";

Object.assign(counters, { transactions: 0, lockedMs: 0 });
const lockedAt = new WeakMap();
const { query } = pg.Client.prototype;

pg.Client.prototype.query = function (text, ...rest) {
  const reply = query.call(this, text, ...rest);
  const locked = () => lockedAt.set(this, performance.now());
  const unlocked = () => {
    if (!lockedAt.has(this)) return;
    counters.transactions++;
    counters.lockedMs += performance.now() - lockedAt.get(this);
    lockedAt.delete(this);
  };
  if (typeof text !== "string") return reply;
  if (text.startsWith("BEGIN; SELECT pg_advisory_xact_lock")) reply.then(locked, () => {});
  else if (text.endsWith("COMMIT") || text === "ROLLBACK") reply?.then(unlocked, unlocked);
  return reply;
};
