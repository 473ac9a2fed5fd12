import { promisify } from "node:util";
import sqlite3 from "sqlite3";

/** Runs `exec` or `all` on a bot's SQLite file, beside the bot. */
export async function onDatabase(file, method, sql) {
  const database = new sqlite3.Database(file);
  database.configure("busyTimeout", 10_000);
  try {
    return await promisify(database[method].bind(database))(sql);
  } finally {
    await promisify(database.close.bind(database))();
  }
}
