import { isoTime } from "@patchbay/wording";
import type { EventRow, Status } from "../storage/tables.ts";
import { fitPage, type Page, readPage, resolvePage } from "./paging.ts";
import { type RangeArgs, rangeMeta, resolveRange } from "./range.ts";
import { type Records, warningOf } from "./records.ts";

export const EVENT_LIMITS = { usual: 100, cap: 5000 };
export const STATUS_LIMITS = { usual: 50, cap: 200 };

type EventArgs = RangeArgs & Partial<Page> & { route_id: string; type?: string };
type StatusArgs = RangeArgs & Partial<Page> & { route_id?: string; status?: string };

export async function readEvents(records: Records, args: EventArgs) {
  const { db } = records;
  const [range, page, type] = [resolveRange(args), resolvePage(args, EVENT_LIMITS), args.type || null];
  let query = db.selectFrom("history_events").selectAll().where("route_id", "=", args.route_id);
  if (type) query = query.where("event_type", "=", type as EventRow["event_type"]);
  const { rows, total } = await readPage(query, range, page);
  const events = rows.map(({ at, id: _id, occurrences: _n, ...event }) => ({
    ts: isoTime(at),
    ...event,
  }));
  const fitted = fitPage(events, args, page, total);
  return { events: fitted.rows, meta: { ...rangeMeta(range), ...fitted.meta, type, ...warningOf(records) } };
}

export async function readStatusChanges(records: Records, args: StatusArgs) {
  const { db, names } = records;
  const [range, page] = [resolveRange(args), resolvePage(args, STATUS_LIMITS)];
  const [route_id, status] = [args.route_id || null, args.status || null];
  let query = db
    .selectFrom("history_events")
    .select(["at", "route_id", "old_status", "new_status"])
    .where("event_type", "=", "route_status_change");
  if (route_id) query = query.where("route_id", "=", route_id);
  if (status) query = query.where("new_status", "=", status as Status);
  const { rows, total } = await readPage(query, range, page);
  const events = rows.map(({ at, ...change }) => ({
    ts: isoTime(at),
    route_name: names.routes.get(change.route_id)?.name ?? null,
    ...change,
  }));
  const fitted = fitPage(events, args, page, total);
  return {
    events: fitted.rows,
    meta: { ...rangeMeta(range), ...fitted.meta, route_id, status, ...warningOf(records) },
  };
}
