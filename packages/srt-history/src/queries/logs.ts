import { isoTime } from "@patchbay/wording";
import { fitPage, type Page, readPage, resolvePage } from "./paging.ts";
import { type RangeArgs, rangeMeta, resolveRange } from "./range.ts";
import { type Records, warningOf } from "./records.ts";

export const LOG_LIMITS = { usual: 50, cap: 200 };

type LogArgs = RangeArgs & Partial<Page> & { route_id: string; levels?: string[]; categories?: string[] };

export async function readLogs(records: Records, { levels = [], categories = [], ...args }: LogArgs) {
  const [range, page] = [resolveRange(args), resolvePage(args, LOG_LIMITS)];
  let query = records.db.selectFrom("history_logs").selectAll().where("route_id", "=", args.route_id);
  if (levels.length > 0) query = query.where("level", "in", levels);
  if (categories.length > 0) query = query.where("category", "in", categories);
  const { rows, total } = await readPage(query, range, page);
  const logs = rows.map(({ at, id: _id, ...line }) => ({ ts: isoTime(at), ...line }));
  const fitted = fitPage(logs, args, page, total);
  return {
    logs: fitted.rows,
    meta: { ...rangeMeta(range), ...fitted.meta, levels, categories, ...warningOf(records) },
  };
}

export async function readLogValues(
  { db }: Records,
  args: { route_id: string; column: "level" | "category" },
) {
  const lines = db.selectFrom("history_logs").where("route_id", "=", args.route_id);
  return (await lines.select(args.column).distinct().execute()).map((row) => row[args.column]).sort();
}
