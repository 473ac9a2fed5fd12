import type { Usage } from "../model/index.ts";
import type { Store } from "./store.ts";
import { usage } from "./tables/index.ts";

/** What one person used of one backend in one project on one day. */
export interface UsageSum extends Usage {
  day: string;
  projectId: string;
  personId: string | null;
  backend: string;
  /** Null for the calls that had no price, which are summed apart. */
  costUsd: number | null;
}

const figures = ["inputTokens", "cachedTokens", "outputTokens", "costUsd"];

/** From `firstDay` on. The days before `today` are summed as one, under the last of them. */
export function sumUsage(store: Store, today: string, firstDay = today, projectId?: string): Promise<UsageSum[]> {
  return store.query((manager) => {
    // The index `usage_by_day` has these groups in order and every column, so this reads no row and sorts nothing.
    const days = manager
      .createQueryBuilder(usage.entity, "u")
      .select("u.day", "day")
      .where("u.day >= :firstDay")
      // With `=`, SQLite no longer sees that the index is in the groups' order.
      .andWhere(projectId ? "u.projectId BETWEEN :projectId AND :projectId" : "1 = 1")
      .groupBy("u.day, u.projectId, u.personId, u.backend, (u.costUsd IS NULL)");
    const sums = manager.createQueryBuilder().select("MAX(d.day)", "day");
    for (const name of ["projectId", "personId", "backend"]) {
      days.addSelect(`u.${name}`, name);
      sums.addSelect(`d."${name}"`, name).addGroupBy(`d."${name}"`);
    }
    for (const name of figures) {
      days.addSelect(`SUM(u.${name})`, name);
      sums.addSelect(`CAST(SUM(d."${name}") AS double precision)`, name);
    }
    return sums
      .from(`(${days.getQuery()})`, "d")
      .addGroupBy(`(d."costUsd" IS NULL), (d.day = :today)`)
      .setParameters({ today, firstDay, ...(projectId && { projectId }) })
      .getRawMany<UsageSum>();
  });
}
