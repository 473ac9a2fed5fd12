import type { MigrationInterface, QueryRunner } from "typeorm";

const added = {
  inbox: ["conversation", "owner"],
  outbox: ["owner"],
  projects: ["machine"],
  workspaces: ["machine", "draft_sha"],
  browsers: ["machine"],
};

const schema = `
  CREATE TABLE nodes (
    id text PRIMARY KEY NOT NULL, machine text NOT NULL UNIQUE, address text NOT NULL, ready boolean NOT NULL,
    seen_at double precision NOT NULL);
  CREATE TABLE bundles (
    project_id text NOT NULL, sha text NOT NULL, parents text NOT NULL, draft_of text, base64 text,
    PRIMARY KEY (project_id, sha));
  CREATE INDEX bundles_of_draft ON bundles (draft_of) WHERE draft_of IS NOT NULL;
  CREATE TABLE shared_keys (name text PRIMARY KEY NOT NULL, sealed text NOT NULL);
  CREATE INDEX threads_leased ON threads (lease_owner) WHERE lease_owner IS NOT NULL`;

/** What several nodes need to share one database: who is there, who has what, and the commits that nobody has pushed. */
export class ClusterSchema implements MigrationInterface {
  readonly name = "ClusterSchema1799020800000";

  async up(runner: QueryRunner): Promise<void> {
    for (const [table, columns] of Object.entries(added))
      for (const column of columns) await runner.query(`ALTER TABLE ${table} ADD COLUMN ${column} text`);
    for (const statement of schema.split(";")) await runner.query(statement);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query("DROP INDEX threads_leased");
    for (const [, name] of schema.matchAll(/CREATE TABLE (\w+)/g)) await runner.query(`DROP TABLE ${name}`);
    for (const [table, columns] of Object.entries(added))
      for (const column of columns) await runner.query(`ALTER TABLE ${table} DROP COLUMN ${column}`);
  }
}
