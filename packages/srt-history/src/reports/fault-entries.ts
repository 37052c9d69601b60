import { count, duration, firstFew, isoTime, SECOND } from "@patchbay/wording";
import type { NameOf } from "../events/names.ts";
import type { IncidentQuery } from "../queries/incident-rows.ts";
import type { FaultKind, HistoryDb, SpanRow } from "../storage/tables.ts";
import { entry, quote } from "./incident-entries.ts";

/** Faults of one kind that begin and end this close together are one entry: a network failed, not 300 takers. */
const TOGETHER_MS = 10 * SECOND;
const MOST_READ = 20_000;
const MOST_NAMED = 3;

const STATES: Record<FaultKind | "unwatched", { noun: string; state: string }> = {
  taker_lost: { noun: "destination", state: "could not deliver" },
  no_receiver: { noun: "destination", state: "had no receiver" },
  backup_dead: { noun: "standby source", state: "could not have taken over" },
  source_impaired: { noun: "source", state: "was on air though impaired" },
  black: { noun: "", state: "The picture was black" },
  frozen: { noun: "", state: "The picture was frozen" },
  silent: { noun: "", state: "The sound was silent" },
  unwatched: { noun: "", state: "The picture and the sound were not watched" },
};

type Group = [SpanRow, ...SpanRow[]];

/** The faults that touch the range, oldest first, each with those that came and went with it. */
export async function readFaults(db: HistoryDb, { range, routeId }: IncidentQuery) {
  const query = db
    .selectFrom("history_spans")
    .where("cause", "is not", null)
    .where("at", "<=", range.to)
    .where((is) => is.or([is("ended_at", "is", null), is("ended_at", ">=", range.from)]))
    .$if(routeId !== null, (some) => some.where("route_id", "=", routeId));
  const totals = await query
    .select(({ fn }) => [fn.countAll().as("rows"), fn.sum("occurrences").as("count")])
    .executeTakeFirstOrThrow();
  const rows = await query.selectAll().orderBy("at", "desc").orderBy("id", "desc").limit(MOST_READ).execute();

  const groups: Group[] = [];
  const latest = new Map<string, Group[]>();
  for (const row of rows.toReversed()) {
    const key = `${row.route_id} ${row.kind}`;
    const near = (latest.get(key) ?? []).filter(([first]) => row.at - first.at <= TOGETHER_MS);
    const group = near.find(([first]) => endTogether(first, row));
    if (group) group.push(row);
    else near.push(groups[groups.push([row]) - 1] as Group);
    latest.set(key, near);
  }
  return { groups, total: groups.length + Number(totals.rows) - rows.length, count: Number(totals.count) };
}

function endTogether(a: SpanRow, b: SpanRow): boolean {
  const isAlike = a.endpoint_id !== b.endpoint_id && a.ended_by === b.ended_by;
  return isAlike && Math.abs((a.ended_at ?? 0) - (b.ended_at ?? 0)) <= TOGETHER_MS;
}

/** The endpoints whose names an entry needs. */
export const namedIn = (group: Group) => group.slice(0, MOST_NAMED).map(({ endpoint_id }) => endpoint_id);

function subjectOf(group: Group, noun: string, nameOf: NameOf): string {
  const names = namedIn(group).map((id) => quote(id, group[0].at, nameOf) ?? id);
  if (group.length === 1) return `The ${noun} ${names[0]}`;
  return `${count(group.length, noun)} (${firstFew(names, MOST_NAMED, group.length)})`;
}

export function faultEntry(group: Group, nameOf: NameOf) {
  const [first] = group;
  const { at, endpoint_id, ended_at, ended_by, cause, occurrences, well_ms } = first;
  const kind = first.kind as keyof typeof STATES;
  const { noun, state } = STATES[kind];
  const lastedMs = Math.max(0, (ended_at ?? Date.now()) - at - well_ms);
  const length =
    occurrences > 1 ? `${occurrences} times, for ${duration(lastedMs)} in all` : `for ${duration(lastedMs)}`;
  const ending = {
    recovered: "",
    stopped: ", until it was no longer watched",
    ongoing: ", and that goes on",
  }[ended_by ?? "ongoing"];
  const why = group.length > 1 ? `The first: ${cause}` : cause;
  return {
    ...entry("fault", first, nameOf),
    text: noun
      ? `${subjectOf(group, noun, nameOf)} ${state} ${length}${ending}. ${why}`
      : `${state} ${length}${ending}.${kind === "unwatched" ? ` ${cause}` : ""}`,
    kind,
    endpoint_id: endpoint_id || null,
    endpoint_name: nameOf(endpoint_id, at),
    endpoints: group.length,
    ended_at: ended_at === null ? null : isoTime(ended_at),
    ended_by,
    duration_ms: lastedMs,
    cause,
    occurrences,
  };
}
