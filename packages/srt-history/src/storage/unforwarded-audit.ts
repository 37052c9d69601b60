import { DAY } from "@patchbay/wording";
import { sql } from "kysely";
import type { AuditRow, HistoryDb } from "./tables.ts";

/**
 * Marks and returns the last day's audit entries that no node has taken yet, oldest first. A mark, unlike a cursor,
 * misses no entry that is committed after a later one.
 */
export async function takeUnforwardedAudit(db: HistoryDb, most: number): Promise<AuditRow[]> {
  const oldest = db
    .selectFrom("history_audit")
    .select("at")
    .where("at", ">", Date.now() - DAY);
  // Reading first spares SQLite's write lock when there is nothing to take.
  const times = await oldest.where("forwarded", "is", null).orderBy("at").limit(most).execute();
  const [first, last] = [times[0], times.at(-1)];
  if (!first || !last) return [];
  const rows = await db
    .updateTable("history_audit")
    .set({ forwarded: 1 })
    .where(({ between }) => between("at", first.at, last.at))
    .where("forwarded", "is", null)
    .returningAll()
    .execute();
  return rows.sort((a, b) => a.at - b.at || a.id - b.id);
}

/** For entries that were taken and could not be sent. */
export async function putBackAudit(db: HistoryDb, rows: AuditRow[]): Promise<void> {
  if (rows.length === 0) return;
  const keys = rows.map(({ at, id }) => sql`(${at}, ${id})`);
  await db
    .updateTable("history_audit")
    .set({ forwarded: null })
    .where(sql<boolean>`(at, id) in (${sql.join(keys)})`)
    .execute();
}
