import { isoTime } from "@patchbay/wording";
import type { HistoryDb } from "../storage/tables.ts";
import type { Range } from "./range.ts";

const MAX_ROWS = 2000;

/** A route's switches, oldest first, and which source it was on while it ran. Past the limit, the newest. */
export async function readSourceHistory(db: HistoryDb, routeId: string, range: Range, most = MAX_ROWS) {
  const turns = db
    .selectFrom("history_events")
    .select(["at", "event_type", "source_id", "from_source_id", "to_source_id", "reason", "new_status"])
    .where("route_id", "=", routeId)
    .where((eb) =>
      eb.or([
        eb("event_type", "=", "source_switch"),
        eb("old_status", "in", ["stopped", "starting"]),
        eb("new_status", "=", "stopped"),
      ]),
    )
    .orderBy("at", "desc")
    .orderBy("id", "desc");
  const newest = await turns
    .where("at", ">=", range.from)
    .where("at", "<=", range.to)
    .limit(most + 1)
    .execute();
  const truncated = newest.length > most;
  const before = truncated
    ? newest.pop()
    : await turns.where("at", "<", range.from).limit(1).executeTakeFirst();
  const rows = newest.reverse();
  const switches = rows.filter(({ event_type }) => event_type === "source_switch");

  const onRecord =
    switches.length > 0 ||
    (await turns
      .where("at", "<", range.from)
      .where("event_type", "=", "source_switch")
      .limit(1)
      .executeTakeFirst());
  const sourceAfter = (row: typeof before) =>
    row?.new_status === "stopped" ? null : (row?.source_id ?? null);
  const changes = [
    { at: Math.max(range.from, before?.at ?? 0), sourceId: sourceAfter(before) },
    ...rows.map((row) => ({ at: row.at, sourceId: sourceAfter(row) })),
  ];
  return { switches, timeline: onRecord ? timeline(changes, Math.min(range.to, Date.now())) : [], truncated };
}

function timeline(changes: { at: number; sourceId: string | null }[], end: number) {
  const distinct = changes.filter(({ sourceId }, index) => sourceId !== changes[index - 1]?.sourceId);
  return distinct.flatMap(({ at, sourceId }, index) => {
    const until = distinct[index + 1]?.at ?? end;
    return sourceId && until > at ? { from: isoTime(at), to: isoTime(until), source_id: sourceId } : [];
  });
}
