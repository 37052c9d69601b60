import type { RouteSnapshot, RouteStatus, SplicePlan } from "./snapshot.ts";

/** Why a source that was on air stopped delivering, or was too sick to stay. */
const LOSS_REASONS = [
  "zero_bitrate",
  "reconnecting",
  "failed",
  "no_media",
  "missing_track",
  "damaged",
] as const;

export type LossReason = (typeof LOSS_REASONS)[number];
export type SwitchReason = LossReason | "manual" | "primary_recovered" | "reordered" | "source_removed";

/** Whether a switch left a source because it had failed. */
export const isLoss = (reason: SwitchReason): boolean => LOSS_REASONS.some((loss) => loss === reason);

/** Every route's snapshot, once a second and at once after a change of state. */
export interface SnapshotsEvent {
  type: "snapshots";
  routes: RouteSnapshot[];
}

export interface StatusEvent {
  type: "status";
  at: number;
  routeId: string;
  /** Null for a route that was not running. */
  from: RouteStatus | null;
  /** Null for a route that was removed. */
  to: RouteStatus | null;
  /** Why media stopped or the route failed, in one sentence. */
  cause: string | null;
  /** The active source at that moment, and when its audio or video last advanced. */
  sourceId: string | null;
  lastDataAt: number | null;
}

/** It comes once the new picture is on air, so up to a keyframe interval after `at`. */
export interface SwitchEvent {
  type: "switch";
  at: number;
  routeId: string;
  fromSourceId: string | null;
  toSourceId: string;
  reason: SwitchReason;
  /** How long nothing was forwarded. */
  gapMs: number;
  /** How much of the gap the outputs' latency could not hide. */
  stallMs: number;
  /** Whether the new source continued at the very next packet. */
  seamless: boolean;
  /** Null where the sources differ, so that the loss cannot be counted. */
  lostPackets: number | null;
  /** How the sources were joined. Null where the new one did not come on air, or nothing came before it. */
  method: "same_stream" | SplicePlan["method"] | null;
  /** How long takers had no picture from a source. Null after a cut, and where a side has no video. */
  pictureGapMs: number | null;
}

export interface LogEvent {
  type: "log";
  at: number;
  /** Null for a line about the engine as a whole. */
  routeId: string | null;
  endpointId: string | null;
  level: "ERROR" | "WARN" | "INFO" | "DEBUG";
  /** `srt_access` is for callers admitted and refused. */
  category: "engine" | "route" | "srt" | "srt_access" | "udp" | "rtmp";
  /** It holds no passphrase and no stream id. */
  message: string;
  /** Lines like this one that the rate limit left out since the last. */
  droppedCount: number;
}

/** The engine itself did not run for a quarter of a second or more. No sender is to blame for that gap. */
export interface StallEvent {
  type: "stall";
  /** When it ended. */
  at: number;
  routeId: null;
  durationMs: number;
}

/** Some endpoints have changed their state. Unlike a snapshot, this is kept for a listener that is away. */
export interface EndpointsEvent {
  type: "endpoints";
  at: number;
  routeId: string;
  count: number;
  /** The route just before, if it ran, and then after. Each has only those endpoints, and no `stream`. */
  snapshots: RouteSnapshot[];
}

export type NewEvent = StatusEvent | SwitchEvent | LogEvent | StallEvent | EndpointsEvent;

/** An event that the engine keeps for a while. `cursor` is its place among them, for `eventsSince`. */
export type KeptEvent = NewEvent & { cursor: string };

export type EngineEvent = SnapshotsEvent | KeptEvent;

export interface MissedEvents {
  /** False for a cursor of another engine, or none. `events` then starts at this engine's start. */
  continues: boolean;
  /** Oldest first. */
  events: KeptEvent[];
  /** How many more there were, which are no longer kept. */
  lost: number;
}
