import type { StatusEvent, SwitchEvent } from "@patchbay/srt-engine";

/** Changes this close together are one alert, so a failover is not also an outage and a recovery. */
const SETTLE_MS = 1000;
const BURST = 5;
const REFILL_MS = 5 * 60_000;
/** A state that lasts this long is told even when the route has used up its alerts. */
const STEADY_MS = 60_000;

export interface Alert {
  type: "route.down" | "route.switched" | "route.recovered";
  routeId: string;
  at: number;
  /** Why the route went down, unless it only switched. */
  cause: string | null;
  /** How long the last outage lasted, for a recovery. */
  downMs: number | null;
  switch: SwitchEvent | null;
  /** How many outages, recoveries and switches this alert stands for. */
  changes: number;
  /** Whether the route has used up its alerts, so that the next may come late. */
  throttled: boolean;
}

interface RouteState {
  outage?: { since: number; until?: number; cause: string | null; switch?: SwitchEvent };
  toldDown: boolean;
  untold?: { since: number; latest: number; changes: number; switch?: SwitchEvent };
  /** When the allowance of alerts will be whole again. */
  refilledAt: number;
}

const isDown = ({ outage }: RouteState) => outage !== undefined && outage.until === undefined;

/** Decides which of the engine's events become alerts, and when. The last alert always tells the last state. */
export class AlertPolicy {
  readonly #routes = new Map<string, RouteState>();

  observe(event: StatusEvent | SwitchEvent): void {
    const route = this.#routes.get(event.routeId) ?? { toldDown: false, refilledAt: 0 };
    this.#routes.set(event.routeId, route);

    if (event.type === "switch") {
      if (event.fromSourceId === null) return;
      // During an outage a switch is no news by itself: the recovery will tell of it.
      if (route.outage && isDown(route)) route.outage.switch = event;
      else noteChange(route, event.at).switch = event;
    } else if (event.to === null) {
      // Stopped on purpose. An outage that was told is kept, to tell of its end after a restart.
      if (isDown(route) && !route.toldDown) this.#routes.delete(event.routeId);
    } else if (event.to === "processing") {
      if (!route.outage || !isDown(route)) return;
      route.outage.until = event.at;
      const untold = noteChange(route, event.at);
      untold.switch = route.outage.switch ?? untold.switch;
    } else if (
      !isDown(route) &&
      (event.to === "failed" || (event.from === "processing" && event.to !== "starting"))
    ) {
      route.outage = { since: event.at, cause: event.cause };
      noteChange(route, event.at);
    }
  }

  /** The alerts to send now. Each is returned once. */
  takeDue(now: number): Alert[] {
    const due: Alert[] = [];
    for (const [routeId, route] of this.#routes) {
      const { untold, outage } = route;
      if (!untold) {
        if (!isDown(route) && now >= route.refilledAt) this.#routes.delete(routeId);
        continue;
      }
      if (now - untold.since < SETTLE_MS) continue;
      if (hasAllowance(route, now)) route.refilledAt = Math.max(route.refilledAt, now) + REFILL_MS;
      else if (now - untold.latest < STEADY_MS) continue;

      const type = typeOf(route);
      due.push({
        type,
        routeId,
        at: untold.latest,
        cause: type === "route.switched" ? null : (outage?.cause ?? null),
        downMs: type === "route.recovered" && outage?.until ? outage.until - outage.since : null,
        switch: type === "route.down" ? null : (untold.switch ?? null),
        changes: untold.changes,
        throttled: !hasAllowance(route, now),
      });
      route.toldDown = isDown(route);
      route.untold = undefined;
    }
    return due;
  }
}

function noteChange(route: RouteState, at: number) {
  route.untold ??= { since: at, latest: at, changes: 0 };
  route.untold.latest = at;
  route.untold.changes++;
  return route.untold;
}

function hasAllowance({ refilledAt }: RouteState, now: number): boolean {
  return refilledAt - now <= (BURST - 1) * REFILL_MS;
}

function typeOf(route: RouteState): Alert["type"] {
  if (isDown(route)) return "route.down";
  return route.untold?.switch && !route.toldDown ? "route.switched" : "route.recovered";
}
