import type { SwitchEvent } from "@patchbay/srt-engine";
import { isLoss } from "@patchbay/srt-engine/model";
import { type EventRow, GATEWAY, type Status } from "../storage/tables.ts";
import type { Notice } from "./incidents.ts";

export interface StatusChange {
  at: number;
  routeId: string;
  from: Status;
  to: Status;
  cause: string | null;
  sourceId: string | null;
  /** When the active source last delivered. */
  lastDataAt?: number | null;
  /** How the gateway ended, where the route stopped because it did. */
  gatewayDown?: "shut_down" | "crashed";
}

export interface SwitchDetails {
  gap_ms: number;
  stall_ms: number;
  seamless: boolean;
  lost_packets: number | null;
  /** Unset where it is not known. */
  picture_gap_ms?: number;
  method?: SwitchEvent["method"];
}

export type NewEvent = Omit<EventRow, "id" | "details_json"> & {
  details: Partial<SwitchDetails> & { cause?: string };
};

export interface ProbeFailure {
  routeId: string;
  sourceId?: string;
  message: string;
}

export interface NodeChange {
  at: number;
  routeId: string;
  text: string;
  isLoss: boolean;
}

export const MAX_MESSAGE_LENGTH = 500;

const ENDING_SEVERITIES = { shut_down: "warning", crashed: "error" } as const;

export function statusEvent(change: StatusChange): NewEvent {
  return {
    route_id: change.routeId,
    at: change.at,
    event_type: "route_status_change",
    severity: change.gatewayDown ? ENDING_SEVERITIES[change.gatewayDown] : "info",
    message: "Route status changed",
    source_id: change.sourceId,
    reason: change.gatewayDown ? "gateway_down" : null,
    old_status: change.from,
    new_status: change.to,
    details: change.cause ? { cause: change.cause } : {},
    occurrences: 1,
  };
}

/** The warning or error that goes with a change of status, if any does. */
export function alarmFor(change: NewEvent): NewEvent | undefined {
  const alarm = { ...change, old_status: null, new_status: null, occurrences: 1 };
  if (change.new_status === "reconnecting") {
    return {
      ...alarm,
      event_type: "pipeline_reconnecting",
      severity: "warning",
      message: "Pipeline reconnecting",
    };
  }
  if (change.new_status === "failed" || change.new_status === "restarting") {
    const message = change.details.cause ?? "Pipeline failed";
    return { ...alarm, event_type: "pipeline_failed", severity: "error", message };
  }
  return undefined;
}

export function noticeEvent({ at, reason, text }: Notice): NewEvent {
  const severity = reason === "reloaded" ? "info" : "warning";
  return {
    route_id: GATEWAY,
    at,
    event_type: "gateway",
    severity,
    message: text,
    reason,
    details: {},
    occurrences: 1,
  };
}

export const probeEvent = ({ routeId, sourceId, message }: ProbeFailure): NewEvent => ({
  route_id: routeId,
  at: Date.now(),
  event_type: "source_probe_failed",
  severity: "warning",
  message: message.slice(0, MAX_MESSAGE_LENGTH),
  source_id: sourceId,
  details: {},
  occurrences: 1,
});

export const nodeChangeEvent = ({ at, routeId, text, isLoss }: NodeChange): NewEvent => ({
  route_id: routeId,
  at,
  event_type: "node_change",
  severity: isLoss ? "warning" : "info",
  message: text.slice(0, MAX_MESSAGE_LENGTH),
  details: {},
  occurrences: 1,
});

export function switchEvent(event: SwitchEvent): NewEvent {
  return {
    route_id: event.routeId,
    at: event.at,
    event_type: "source_switch",
    severity: isLoss(event.reason) ? "warning" : "info",
    message: "Source switched",
    source_id: event.toSourceId,
    from_source_id: event.fromSourceId,
    to_source_id: event.toSourceId,
    reason: event.reason,
    details: {
      gap_ms: Math.round(event.gapMs),
      stall_ms: Math.round(event.stallMs),
      seamless: event.seamless,
      lost_packets: event.lostPackets,
      picture_gap_ms: typeof event.pictureGapMs === "number" ? Math.round(event.pictureGapMs) : undefined,
      method: event.method,
    },
    occurrences: 1,
  };
}

/** One event that leads from where the earlier began to where the later ended. */
export function foldEvents(earlier: NewEvent, later: NewEvent): NewEvent {
  const { old_status, from_source_id } = earlier;
  const folded = {
    ...later,
    old_status,
    from_source_id,
    occurrences: earlier.occurrences + later.occurrences,
  };
  if (later.event_type !== "source_switch") return folded;
  const [first, second] = [earlier.details, later.details] as [SwitchDetails, SwitchDetails];
  const details = {
    gap_ms: first.gap_ms + second.gap_ms,
    stall_ms: first.stall_ms + second.stall_ms,
    picture_gap_ms: (first.picture_gap_ms ?? first.stall_ms) + (second.picture_gap_ms ?? second.stall_ms),
    method: second.method,
    seamless: first.seamless && second.seamless,
    lost_packets:
      first.lost_packets === null || second.lost_packets === null
        ? null
        : first.lost_packets + second.lost_packets,
  };
  return { ...folded, details };
}
