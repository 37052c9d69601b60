import type { AuditRow, EventRow, LogRow } from "@patchbay/srt-history";

/** One entry, in the fields of VictoriaLogs' data model. */
export interface LogLine {
  _time: string;
  _msg: string;
  kind: "event" | "log" | "audit";
  level: string;
  route_id?: string | null;
  [field: string]: unknown;
}

const timeOf = (at: number) => new Date(at).toISOString();

export function lineOf(row: EventRow | LogRow): LogLine {
  const { at, id: _, message: _msg, ...fields } = row;
  if ("category" in fields)
    return { _time: timeOf(at), _msg, kind: "log", ...fields, level: fields.level.toLowerCase() };
  const { severity, details_json, route_id, ...event } = fields;
  return {
    _time: timeOf(at),
    _msg,
    kind: "event",
    level: severity === "warning" ? "warn" : severity,
    route_id: route_id === "*" ? null : route_id,
    ...event,
    details: JSON.parse(details_json),
  };
}

/** The details stay one field: their keys are a caller's, and each new key would become a column. */
export function auditLine({
  at,
  actor,
  actor_id,
  actor_kind,
  action,
  route_id,
  details_json,
}: AuditRow): LogLine {
  const who = { actor, actor_id, actor_kind };
  return {
    _time: timeOf(at),
    _msg: `${actor}: ${action}`,
    kind: "audit",
    level: "info",
    ...who,
    action,
    route_id,
    details_json,
  };
}
