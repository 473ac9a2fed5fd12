import type { Announcement } from "./cluster.ts";
import { toFrames } from "./frames.ts";

/** A node that has been silent for this long is put out, and its work goes to the others. */
export const leaseMs = 12_000;

const now = "extract(epoch FROM clock_timestamp()) * 1000";
const lockOn = (name: string) => `hashtextextended('deckhand ' || ${name}, 0)`;

/** PostgreSQL's name for each of a node's connections, by which they are all ended when it is put out. */
export const connectionName = (id: string) => `deckhand ${id}`;

export const nodes = "SELECT id, machine, address, ready FROM nodes ORDER BY id";

/** A restore, and a release that knows of no cluster, hold this lock alone. */
export const shareDatabase = "SELECT pg_try_advisory_lock_shared(hashtext('deckhand')) AS taken";

export const tryLock = `SELECT pg_try_advisory_lock(${lockOn("$1")}) AS taken`;
export const unlock = `SELECT pg_advisory_unlock(${lockOn("$1")})`;

export const join = `
  INSERT INTO nodes (id, machine, address, ready, seen_at) VALUES ($1, $2, $3, false, ${now}) ON CONFLICT DO NOTHING`;
export const beat = `UPDATE nodes SET seen_at = ${now}, address = $2, ready = $3 WHERE id = $1`;
export const leave = "DELETE FROM nodes WHERE id = $1";

/**
 * A node holds a lock on its id for as long as its session lasts, so one that was killed is found at once. One that is
 * frozen or cut off is found by its silence, and ending its connections frees every lock that it held.
 */
export const putOutTheDead = `
  WITH gone AS (
    DELETE FROM nodes WHERE id <> $1 AND (seen_at < ${now} - ${leaseMs} OR pg_try_advisory_xact_lock(${lockOn("id")}))
    RETURNING id)
  SELECT pg_terminate_backend(pid) FROM gone LEFT JOIN pg_stat_activity ON application_name = 'deckhand ' || gone.id`;

/** All nodes' writes take turns, as one process's do, so each sees all that came before it. */
export const begin = `BEGIN; SELECT pg_advisory_xact_lock(${lockOn("'writes'")}); ${nodes}`;

export const listen = "SET synchronous_commit = off; LISTEN deckhand";

export function notify(sender: string, news: Announcement[]): string {
  return (news.length > 0 ? toFrames(sender, news) : []).map((frame) => `NOTIFY deckhand, '${frame}';`).join("");
}
