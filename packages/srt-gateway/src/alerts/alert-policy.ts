import type { SwitchEvent } from "@patchbay/srt-engine";
import type { AirChange } from "@patchbay/srt-history";
import { DAY, MINUTE, SECOND } from "@patchbay/wording";
import { allowance } from "./allowance.ts";

/** Changes this close together are one alert, so a failover is not also an outage and a recovery. */
const SETTLE_MS = SECOND;
/** After a restart, an encoder has this long to come back before its absence is news. */
const GRACE_MS = 30 * SECOND;
const ALERTS = allowance(5, 5 * MINUTE);
/** A state that lasts this long is told even when the route has used up its alerts. */
const STEADY_MS = MINUTE;

export interface Alert {
  type: "route.down" | "route.switched" | "route.recovered";
  routeId: string;
  at: number;
  /** Why the route went down, unless it only switched. */
  cause: string | null;
  /** Whether the outage began as a restart, and is news for lasting. */
  isOverdue: boolean;
  /** How long the last outage lasted, for a recovery. */
  downMs: number | null;
  switch: SwitchEvent | null;
  /** How many outages, recoveries and switches this alert stands for. */
  changes: number;
  /** Whether the route has used up its alerts, so that the next may come late. */
  throttled: boolean;
}

type OffAir = Extract<AirChange, { type: "off_air" }>;

/** Each `at` is a time of day. All other times are on the clock that the policy is given. */
interface RouteState {
  outage?: {
    since: number;
    at?: number;
    cause: string;
    isOverdue?: boolean;
    downMs?: number;
    switch?: SwitchEvent;
    forgetAt?: number;
  };
  /** An expected outage, which is no news yet. */
  awaited?: { until: number; outage: OffAir };
  toldDown: boolean;
  hasLeft?: boolean;
  untold?: { since: number; latest: number; at: number; changes: number; switch?: SwitchEvent };
  /** When the route will have its whole burst of alerts again. */
  refilledAt: number;
}

export type PolicyState = [routeId: string, RouteState][];

const isDown = ({ outage }: RouteState) => outage !== undefined && outage.downMs === undefined;

/** Decides which of the history's incidents become alerts, and when. The last alert always tells the last state. */
export class AlertPolicy {
  readonly #routes: Map<string, RouteState>;

  constructor(state: PolicyState = []) {
    this.#routes = new Map(state);
  }

  get state(): PolicyState {
    return [...this.#routes];
  }

  observe(incident: AirChange | SwitchEvent, now: number): void {
    const route = this.#routes.get(incident.routeId) ?? { toldDown: false, refilledAt: 0 };
    this.#routes.set(incident.routeId, route);
    route.hasLeft = undefined;
    // An outage that another node may have told has its end told in any case.
    if (incident.type === "on_air" && route.awaited?.outage.toldElsewhere)
      goDown(route, route.awaited.outage, now);
    const outage = isDown(route) ? route.outage : undefined;

    if (incident.type === "switch") {
      if (incident.fromSourceId === null) return;
      // During an outage a switch is no news by itself: the recovery will tell of it.
      if (outage) outage.switch = incident;
      else noteChange(route, incident.at, now).switch = incident;
      return;
    }
    route.awaited = undefined;
    if (incident.type === "off_air" && incident.toldElsewhere === "surely") {
      route.outage = { since: now, at: incident.at, cause: incident.cause };
      route.toldDown = true;
    } else if (incident.type === "off_air") {
      // After a stop, only the same outage has been told already.
      if (outage && (outage.forgetAt === undefined || outage.at === incident.at)) outage.forgetAt = undefined;
      else if (incident.expected)
        route.awaited = { until: now + (incident.graceMs ?? GRACE_MS) - SETTLE_MS, outage: incident };
      else goDown(route, incident, now);
    } else if (outage && incident.type === "on_air") {
      outage.downMs = incident.offAirMs ?? now - outage.since;
      const untold = noteChange(route, incident.at, now);
      untold.switch = outage.switch ?? untold.switch;
    } else if (outage && route.toldDown) {
      // Stopped on purpose. An outage that was told is kept for a while, to tell of its end after a start.
      outage.forgetAt = now + DAY;
    } else if (outage) this.#routes.delete(incident.routeId);
  }

  /** Another node has the route now. What is untold is still told, and nothing is kept for its return. */
  letGo(routeId: string): void {
    const route = this.#routes.get(routeId);
    if (route?.untold) Object.assign(route, { hasLeft: true, awaited: undefined });
    else this.#routes.delete(routeId);
  }

  /** The alerts to send now. Each is returned once. */
  takeDue(now: number): Alert[] {
    const due: Alert[] = [];
    for (const [routeId, route] of this.#routes) {
      if (route.awaited && now >= route.awaited.until) goDown(route, route.awaited.outage, now);
      const { untold, outage } = route;
      if (!untold) {
        const keptUntil = isDown(route) ? outage?.forgetAt : route.refilledAt;
        if (!route.awaited && keptUntil !== undefined && now >= keptUntil) this.#routes.delete(routeId);
        continue;
      }
      if (now - untold.since < SETTLE_MS) continue;
      if (ALERTS.has(route.refilledAt, now)) route.refilledAt = ALERTS.spend(route.refilledAt, now);
      else if (now - untold.latest < STEADY_MS) continue;

      const type = typeOf(route);
      due.push({
        type,
        routeId,
        at: untold.at,
        cause: type === "route.switched" ? null : (outage?.cause ?? null),
        isOverdue: outage?.isOverdue ?? false,
        downMs: type === "route.recovered" ? (outage?.downMs ?? null) : null,
        switch: type === "route.down" ? null : (untold.switch ?? null),
        changes: untold.changes,
        throttled: !ALERTS.has(route.refilledAt, now),
      });
      route.toldDown = isDown(route);
      route.untold = undefined;
      if (route.hasLeft) this.#routes.delete(routeId);
    }
    return due;
  }
}

function goDown(route: RouteState, { at, cause, expected, graceMs }: OffAir, now: number): void {
  route.awaited = undefined;
  route.outage = { since: now, at, cause, isOverdue: expected && graceMs === undefined };
  noteChange(route, at, now);
}

function noteChange(route: RouteState, at: number, now: number) {
  const { since = now, changes = 0 } = route.untold ?? {};
  route.untold = { ...route.untold, since, latest: now, at, changes: changes + 1 };
  return route.untold;
}

function typeOf(route: RouteState): Alert["type"] {
  if (isDown(route)) return "route.down";
  return route.untold?.switch && !route.toldDown ? "route.switched" : "route.recovered";
}
