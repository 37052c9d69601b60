import { describeSwitchReason, type SwitchReason } from "@patchbay/srt-engine/model";
import { brief, count, duration, isoTime } from "@patchbay/wording";
import type { SwitchDetails } from "../events/event-rows.ts";
import type { NameOf } from "../events/names.ts";
import type { AuditRow, EventRow, OutageRow } from "../storage/tables.ts";

const PAST_TENSE: Record<string, string> = {
  move: "moved",
  drain: "drained",
  resume: "resumed",
  forget: "forgot",
  create: "created",
  change: "changed",
  update: "updated",
  delete: "deleted",
  start: "started",
  stop: "stopped",
  restart: "restarted",
  switch: "switched",
  reorder: "reordered",
  test: "tested",
  disconnect: "disconnected",
  rename: "renamed",
  reveal: "revealed",
  revoke: "revoked",
  restore: "restored",
  clear: "cleared",
  set: "set",
  spare: "did not stop the",
  login: "logged in",
  logout: "logged out",
};

const PREPOSITIONS = new Map([
  ["switch", " to"],
  ["reveal", " of"],
  ["revoke", " of"],
]);

export function entry<Type extends string>(
  type: Type,
  row: { at: number; route_id: string | null },
  nameOf: NameOf,
) {
  return { ts: isoTime(row.at), type, route_id: row.route_id, route_name: nameOf(row.route_id) };
}

/** An endpoint by the name that it had then, since names that were swapped later would tell the story backwards. */
export function quote(id: string | null | undefined, at: number, nameOf: NameOf): string | null {
  const [then, now] = [nameOf(id, at), nameOf(id)];
  return then && `"${brief(then)}"${now && now !== then ? ` (now "${brief(now)}")` : ""}`;
}

export function outageEntry(row: OutageRow & { offAirMs: number }, nameOf: NameOf) {
  const { ended_at, ended_by, cause, source_id, occurrences, offAirMs } = row;
  const source = quote(source_id, row.at, nameOf);
  const length = duration(offAirMs);
  const offAir =
    occurrences > 1 ? `Off air ${occurrences} times, for ${length} in all` : `Off air for ${length}`;
  const ending = { recovered: "", stopped: ", until it was stopped", ongoing: ", and still is" }[
    ended_by ?? "ongoing"
  ];
  return {
    ...entry("outage", row, nameOf),
    text: `${offAir}${ending}. ${source ? `${source}: ` : ""}${cause}`,
    ended_at: ended_at === null ? null : isoTime(ended_at),
    ended_by,
    duration_ms: offAirMs,
    cause,
    source_id,
    source_name: nameOf(source_id, row.at),
    occurrences,
  };
}

const CAVEATS: Record<string, string> = {
  new_tables: " The tracks changed, and a receiver that does not follow new tables has to reconnect.",
  cut: " The streams were cut and not spliced, so the picture may have been gone for longer, or not have come back.",
};

const pictureGap = (ms: number) =>
  ms > 0 ? `The picture was gone for ${duration(ms)}` : "The picture had no gap";

export function switchEntry(row: EventRow, nameOf: NameOf) {
  const { from_source_id = null, to_source_id = null, reason = null, occurrences } = row;
  const details: SwitchDetails = JSON.parse(row.details_json);
  const { gap_ms, stall_ms, seamless, lost_packets, picture_gap_ms = null, method = null } = details;
  const label = (id: string | null) => quote(id, row.at, nameOf) ?? `"${brief(id ?? "no source")}"`;
  const move =
    occurrences > 1
      ? `Switched ${occurrences} times, last to ${label(to_source_id)}`
      : `Switched to ${label(to_source_id)} from ${label(from_source_id)}, ${describeSwitchReason(reason as SwitchReason)}`;
  const effects = [
    picture_gap_ms === null || seamless ? `Gap ${duration(gap_ms)}` : pictureGap(picture_gap_ms),
    seamless && "nothing lost",
    !seamless && lost_packets && `${count(lost_packets, "packet")} lost`,
    (picture_gap_ms === null || seamless) && stall_ms > 0 && `receivers stalled for ${duration(stall_ms)}`,
  ];
  return {
    ...entry("switch", row, nameOf),
    text: `${move}. ${effects.filter(Boolean).join(", ")}.${CAVEATS[method ?? ""] ?? ""}`,
    from_source_id,
    from_source_name: nameOf(from_source_id, row.at),
    to_source_id,
    to_source_name: nameOf(to_source_id, row.at),
    reason,
    gap_ms,
    stall_ms,
    picture_gap_ms,
    method,
    seamless,
    lost_packets,
    occurrences,
  };
}

export function noticeEntry({ at, message, reason = null, occurrences }: EventRow) {
  const text = occurrences > 1 ? `${message} It was the last of ${occurrences} like it.` : message;
  return {
    ts: isoTime(at),
    type: "gateway",
    route_id: null,
    route_name: null,
    text,
    reason,
    occurrences,
  } as const;
}

/** A route's move from one node to another. */
export function moveEntry(row: EventRow, nameOf: NameOf) {
  return { ...entry("gateway", row, nameOf), text: row.message, reason: "node_change", occurrences: 1 };
}

export type Change = Omit<AuditRow, "details_json"> & { details: Record<string, unknown> };

export function endpointOf({ details }: Change): string | undefined {
  const id = details.source_id ?? details.destination_id ?? details.endpoint_id;
  return typeof id === "string" ? id : undefined;
}

export function changeEntry(row: Change, nameOf: NameOf) {
  const { actor, actor_id, actor_kind, action, details } = row;
  const [verb = "", ...nouns] = action.split("_");
  const deed = Object.hasOwn(PAST_TENSE, verb) ? [PAST_TENSE[verb], ...nouns].join(" ") : `did ${action}`;
  const endpoint = quote(endpointOf(row), row.at, nameOf);
  const target = endpoint ? `${PREPOSITIONS.get(verb) ?? ""} ${endpoint}` : "";
  const fields = brief(describeFields(details).join(", "), 160);
  const story =
    typeof details.failed === "string"
      ? `tried to ${action.replaceAll("_", " ")}${target}: ${brief(details.failed, 160)}`
      : `${deed}${target}${fields && ` (${fields})`}.`;
  return {
    ...entry("change", row, nameOf),
    text: `${actor_kind === "token" ? `Token ${JSON.stringify(brief(actor))}` : brief(actor)} ${story}`,
    actor,
    actor_id,
    actor_kind,
    action,
    endpoint_name: nameOf(endpointOf(row), row.at),
    details,
  };
}

/** What was set, without the ids that the entry already gives as names. */
function describeFields(details: object): string[] {
  return Object.entries(details).flatMap(([key, value]) => {
    if (/^(route|source|destination|endpoint)_ids?$/.test(key)) return [];
    if (Array.isArray(value) && value.some((item) => typeof item === "object"))
      return `${key}: ${value.length}`;
    if (typeof value === "object" && value !== null && !Array.isArray(value)) return describeFields(value);
    return `${key}: ${JSON.stringify(value)}`;
  });
}
