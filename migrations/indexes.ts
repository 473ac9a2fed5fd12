import type { MigrationInterface, QueryRunner } from "typeorm";

const indexes = {
  turns_of_run: "turns (run_id, seq)",
  runs_of_kind: "runs (project_id, kind, seq)",
  runs_unfinished: "runs (project_id, seq) WHERE finished_at IS NULL",
  audit_of_run: "audit (run_id, project_id, seq) WHERE run_id IS NOT NULL",
};

/** For the lists that would otherwise read a project's whole history. */
export class HistoryIndexes implements MigrationInterface {
  readonly name = "HistoryIndexes1799107200000";

  async up(runner: QueryRunner): Promise<void> {
    for (const [name, columns] of Object.entries(indexes)) await runner.query(`CREATE INDEX ${name} ON ${columns}`);
  }

  async down(runner: QueryRunner): Promise<void> {
    for (const name of Object.keys(indexes)) await runner.query(`DROP INDEX ${name}`);
  }
}
