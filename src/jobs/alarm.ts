import type { JobRow, Tx } from "../store/index.ts";

/** Which try of which job is due. */
export type Ring = (due: Pick<JobRow, "id" | "stamp">) => void;

/** Wakes some node when a job is due. A job's row is what lasts, so an alarm that is lost can be set again. */
export interface Alarm {
  /** An earlier alarm of the same job may still ring, with the stamp that it had then. */
  set(tx: Tx, job: JobRow): void;
  start(): Promise<void>;
  stop(): Promise<void>;
}
