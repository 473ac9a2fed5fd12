import { LRUCache } from "lru-cache";
import sqlite3, { type RunResult, type Statement } from "sqlite3";

type Done = (this: RunResult, error: Error | null, rows?: unknown[]) => void;

/** Those that TypeORM builds for every event. A long one is an insert of many rows, whose like seldom comes again. */
const worthKeeping = /^(?:SELECT|INSERT|UPDATE|DELETE|BEGIN|COMMIT)\b[^]{0,2000}$/;

/** A statement holds on to its last values. */
const longestKept = 50_000;

/** sqlite3 prepares each statement anew, in a trip to the thread pool of its own. This keeps the prepared ones. */
class Database extends sqlite3.Database {
  private readonly prepared = new LRUCache<string, Statement>({
    max: 300,
    dispose: (statement) => statement.finalize(),
  });

  private closing = false;

  override run(sql: string, ...rest: unknown[]): this {
    return this.execute("run", sql, rest) ?? super.run(sql, ...rest);
  }

  override all(sql: string, ...rest: unknown[]): this {
    return this.execute("all", sql, rest) ?? super.all(sql, ...rest);
  }

  override close(done?: (error: Error | null) => void): void {
    this.closing = true;
    this.prepared.clear();
    super.close(done);
  }

  private execute(method: "run" | "all", sql: string, rest: unknown[]): this | undefined {
    if (rest.length !== 2 || !worthKeeping.test(sql)) return undefined;
    const [values = [], done] = rest as [unknown[] | undefined, Done];
    if (this.closing || values.some((value) => typeof value === "string" && value.length > longestKept))
      return undefined;
    const known = this.prepared.get(sql);
    if (known) {
      known[method](values, done);
      return this;
    }
    const statement = this.prepare(sql, (error) => {
      if (error) return done.call(statement as RunResult, error);
      statement[method](values, done);
      if (this.closing) statement.finalize();
      else this.prepared.set(sql, statement);
    });
    return this;
  }
}

/** TypeORM always asks for the verbose driver, which records a stack trace for every statement. */
export const driver = { verbose: () => ({ ...sqlite3, Database }) };
