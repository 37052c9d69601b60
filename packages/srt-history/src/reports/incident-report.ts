import { brief, clockTime, count, duration } from "@patchbay/wording";
import { bytesOf, firstThatFit, RESULT_BYTES } from "../queries/fit.ts";
import { type IncidentQuery, readOutages, readSwitches } from "../queries/incident-rows.ts";
import { readPage, resolvePage } from "../queries/paging.ts";
import { type RangeArgs, rangeMeta, resolveRange } from "../queries/range.ts";
import { type Records, warningOf } from "../queries/records.ts";
import { recordedRouteName } from "../queries/route-name.ts";
import { readServiceTimes } from "../queries/service-times.ts";
import { GATEWAY } from "../storage/tables.ts";
import { availabilityRecords, describeAvailability, withNames, worstOfMany } from "./availability-records.ts";
import { faultEntry, namedIn, readFaults } from "./fault-entries.ts";
import {
  changeEntry,
  endpointOf,
  moveEntry,
  noticeEntry,
  outageEntry,
  switchEntry,
} from "./incident-entries.ts";

const LIMITS = { usual: 200, cap: 1000 };
const LINES_SHOWN = 30;

type ReportArgs = RangeArgs & {
  route_id?: string;
  type?: "outage" | "fault" | "switch" | "change" | "gateway" | "availability";
  limit?: number;
};

export async function incidentReport(records: Records, args: ReportArgs) {
  const query = {
    range: resolveRange(args),
    routeId: args.route_id || null,
    limit: resolvePage(args, LIMITS).limit,
  };
  const subject = query.routeId
    ? `"${brief(await recordedRouteName(records, query.routeId))}"`
    : "All routes";
  const whole = await buildReport(records, query, args);
  // The text tells some of the entries again.
  const room = RESULT_BYTES - bytesOf([describe(subject, whole), whole.availability]);
  const timeline =
    (args.limit ?? 0) >= 1 ? whole.timeline : firstThatFit(whole.timeline.toReversed(), room).reverse();
  const limit = timeline.length < whole.timeline.length ? timeline.length : query.limit;
  const more = timeline.length < whole.meta.total && {
    more: `These are the newest ${timeline.length} entries. For earlier ones, send this from with to ${timeline[0]?.ts}, or choose a type or a route.`,
  };
  const data = { ...whole, timeline, meta: { ...whole.meta, limit, ...more } };
  return { data, text: describe(subject, data) };
}

async function buildReport(records: Records, query: IncidentQuery, args: ReportArgs) {
  const { type } = args;
  const { db, names } = records;
  const { range, routeId, limit } = query;
  const limitOf = (wanted: string) => (type === undefined || type === wanted ? limit : 0);
  const outages = await readOutages(db, { ...query, limit: limitOf("outage") });
  const switches = await readSwitches(db, { ...query, limit: limitOf("switch") });
  const faults = await readFaults(db, query);
  const faultGroups = limitOf("fault") > 0 ? faults.groups.slice(-limit) : [];
  const times = await readServiceTimes(db, range, routeId);
  const allAudit = db.selectFrom("history_audit").selectAll();
  const audit = await readPage(routeId ? allAudit.where("route_id", "=", routeId) : allAudit, range, {
    limit: limitOf("change"),
    offset: 0,
  });
  const allNotices = db.selectFrom("history_events").selectAll().where("route_id", "=", GATEWAY);
  const notices = await readPage(allNotices, range, { limit: limitOf("gateway"), offset: 0 });
  const allMoves = db.selectFrom("history_events").selectAll().where("event_type", "=", "node_change");
  const moves = await readPage(routeId ? allMoves.where("route_id", "=", routeId) : allMoves, range, {
    limit: limitOf("gateway"),
    offset: 0,
  });
  const elapsed = { from: range.from, to: Math.min(range.to, Date.now()) };
  const measured = availabilityRecords(times, [elapsed], await records.breaks?.(elapsed, routeId));
  // A spreadsheet needs every destination, however long the list.
  const wholeRoutes = type === "availability" ? Math.max(args.limit ?? 0, 0) : 0;
  const shown = wholeRoutes ? measured.slice(0, wholeRoutes) : worstOfMany(measured);
  const changes = audit.rows.map(({ details_json, ...row }) => ({
    ...row,
    details: JSON.parse(details_json),
  }));

  const nameOf = await names.lookUp([
    ...outages.rows.flatMap((row) => [row.route_id, row.source_id]),
    ...switches.rows.flatMap((row) => [row.route_id, row.from_source_id, row.to_source_id]),
    ...changes.flatMap((row) => [row.route_id, endpointOf(row)]),
    ...faultGroups.flatMap((group) => [group[0].route_id, ...namedIn(group)]),
    ...moves.rows.map((row) => row.route_id),
    ...shown.flatMap((route) => [route.route_id, ...route.destinations.map((one) => one.destination_id)]),
  ]);
  const timeline = [
    ...changes.reverse().map((row) => changeEntry(row, nameOf)),
    ...outages.rows.reverse().map((row) => outageEntry(row, nameOf)),
    ...switches.rows.reverse().map((row) => switchEntry(row, nameOf)),
    ...faultGroups.map((group) => faultEntry(group, nameOf)),
    ...moves.rows.reverse().map((row) => moveEntry(row, nameOf)),
    ...notices.rows.reverse().map(noticeEntry),
  ]
    .sort((a, b) => Number(a.ts > b.ts) - Number(a.ts < b.ts))
    .slice(-limit);
  const totals = Object.entries({
    outage: outages.total,
    switch: switches.total,
    change: audit.total,
    fault: faults.total,
    gateway: notices.total + moves.total,
  });
  const total = totals.reduce((sum, [kind, rows]) => sum + (limitOf(kind) > 0 ? rows : 0), 0);
  return {
    summary: {
      outages: outages.count,
      off_air_ms: outages.offAirMs,
      switches: switches.count,
      faults: faults.count,
      changes: audit.total,
      routes_in_service: measured.length,
    },
    availability: withNames(shown, nameOf, wholeRoutes ? Number.POSITIVE_INFINITY : undefined),
    timeline,
    meta: { ...rangeMeta(range), route_id: routeId, type: type ?? null, limit, total, ...warningOf(records) },
  };
}

function describe(
  subject: string,
  { summary, availability, timeline, meta }: Awaited<ReturnType<typeof buildReport>>,
): string {
  const offAir = summary.outages > 0 ? ` (${duration(summary.off_air_ms)} off air)` : "";
  const totals = [
    count(summary.outages, "outage") + offAir,
    count(summary.switches, "switch", "switches"),
    ...(summary.faults > 0 ? [count(summary.faults, "other fault")] : []),
    count(summary.changes, "change"),
  ];
  const shown = timeline.slice(-LINES_SHOWN);
  const lines = shown.map(({ ts, route_id, route_name, text }) => {
    const route = route_id && !meta.route_id ? `[${brief(route_name ?? route_id)}] ` : "";
    return `${clockTime(ts)}  ${route}${brief(text, 400)}`;
  });
  const leftOut = meta.total - shown.length;
  if (leftOut > 0)
    lines.unshift(
      `${count(leftOut, "earlier entry", "earlier entries")} not shown: narrow the range, or choose a type.`,
    );
  return [
    `${subject}, ${clockTime(meta.from)} to ${clockTime(meta.to)} UTC: ${totals.join(", ")}.`,
    ...(meta.warning ? [meta.warning] : []),
    ...describeAvailability(availability, summary.routes_in_service),
    ...lines,
  ].join("\n");
}
