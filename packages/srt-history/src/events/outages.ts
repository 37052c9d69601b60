import { MINUTE, SECOND } from "@patchbay/wording";
import type { OutageRow } from "../storage/tables.ts";
import type { StatusChange } from "./event-rows.ts";
import type { AirChange } from "./incidents.ts";
import type { OutageWrite } from "./journal.ts";
import { RateLimit } from "./throttle.ts";

const LONGEST_UNNOTICED = 6 * SECOND;
/** A stop that a start follows this soon is a restart: nobody meant the route to be off air. */
const RESTART_WITHIN = 2 * SECOND;
/** Up to this much later, a start goes on with the outage that the stop ended, or expects the feed that it cut. */
const SAME_SHOW_WITHIN = 5 * MINUTE;
/** How long an encoder may take to dial again. */
const RETURNS_WITHIN = 30 * SECOND;

interface Outage {
  row: OutageRow;
  /** The start and the cause of the latest of the outages that the row stands for. */
  since: number;
  cause: string;
  expected: boolean;
  /** It began with a failure of a route that was not on air. */
  hadNoFeed?: boolean;
}

/** What a stop interrupted. `startedAt` is set while a start waits for the feed to return. */
interface Stop {
  at: number;
  wasOnAir: boolean;
  outage?: Outage;
  startedAt?: number;
}

interface Sinks {
  save(outage: OutageWrite): void;
  tell(change: AirChange): void;
}

/**
 * Follows each route's status and notes when it is off air against its operator's wish: from the loss of
 * media, a failure or the gateway's end, until media flows again or someone stops the route. Reports and
 * alerts both go by it.
 */
export class Outages {
  readonly #latest = new Map<string, Outage>();
  readonly #lastStops = new Map<string, Stop>();
  readonly #limit = new RateLimit();
  readonly #sinks: Sinks;

  constructor(sinks: Sinks) {
    this.#sinks = sinks;
  }

  /** For the checkpoint: a restart of the control plane may fall between a stop and a start. */
  get state(): unknown {
    return [...this.#lastStops];
  }

  restore(state: unknown = []): void {
    for (const [routeId, stop] of state as [string, Stop][]) this.#lastStops.set(routeId, stop);
  }

  /** Takes up an outage that an earlier process left. */
  resume(row: OutageRow, toldElsewhere?: "surely" | "perhaps"): void {
    const outage = { row, since: row.at + row.on_air_ms, cause: row.cause, expected: true };
    this.#latest.set(row.route_id, outage);
    this.#tellOffAir(outage, toldElsewhere && { toldElsewhere });
  }

  /** When a route that has been on air lost its feed, while it lacks it. */
  feedLostAt(routeId: string): number | undefined {
    const [outage, stop] = [this.#latest.get(routeId), this.#lastStops.get(routeId)];
    if (outage?.row.ended_at === null) return outage.hadNoFeed ? undefined : outage.since;
    return stop?.wasOnAir ? stop.at : undefined;
  }

  follow(change: StatusChange): void {
    const { at, routeId, to } = change;
    this.#noteMissingFeed(routeId, at);
    const latest = this.#latest.get(routeId);
    const ongoing = latest?.row.ended_at === null ? latest : undefined;
    const isStopped = to === "stopped" && !change.gatewayDown;

    if (to === "processing") {
      const outage = ongoing ?? this.#restarted(latest, change);
      const offAirMs = outage ? this.#end(outage, at, "recovered") : null;
      this.#lastStops.delete(routeId);
      this.#sinks.tell({ type: "on_air", at, routeId, offAirMs });
    } else if (isStopped) {
      if (ongoing) this.#end(ongoing, at, "stopped");
      const wasOnAir = change.from === "processing";
      if (ongoing || wasOnAir || this.#lastStops.has(routeId))
        this.#lastStops.set(routeId, { at, wasOnAir, outage: ongoing });
      this.#sinks.tell({ type: "stopped", at, routeId });
    } else {
      const outage = ongoing ?? this.#restarted(latest, change) ?? this.#begun(latest, change);
      if (outage && to === "failed") Object.assign(outage, { cause: causeOf(change), expected: false });
      if (outage) this.#lastStops.delete(routeId);
      if (outage && !ongoing) this.#keep(outage);
      if (outage && (!ongoing || to === "failed")) this.#tellOffAir(outage);
    }
  }

  /** A route should have been on air since then, and has not been. An outage that goes on gets the new cause. */
  expect({ routeId, at, cause }: { routeId: string; at: number; cause: string }, graceMs?: number): void {
    const latest = this.#latest.get(routeId);
    const outage =
      latest?.row.ended_at === null
        ? { ...latest, cause, row: { ...latest.row, cause } }
        : (this.#begun(latest, { routeId, ...lossAt(at, cause) }) as Outage);
    this.forgetStop(routeId);
    this.#keep(outage);
    this.#tellOffAir(outage, { graceMs });
  }

  /** The route's next start is a new show, and no restart. */
  forgetStop(routeId: string): void {
    this.#lastStops.delete(routeId);
  }

  /** Records an outage that was over before it was known. */
  recordPast(row: OutageRow): void {
    this.#sinks.save(row);
  }

  /** The system clock was set. Outages that go on are dated by the new one, which keeps their length true. */
  shift(ms: number): void {
    this.#lastStops.clear();
    for (const [routeId, outage] of [...this.#latest]) {
      this.#latest.delete(routeId);
      const { row, since } = outage;
      if (row.ended_at !== null) continue;
      this.#sinks.save({ ...row, withdrawn: true });
      this.#keep({ ...outage, row: { ...row, at: row.at + ms }, since: since + ms });
    }
  }

  /** Ends a stored outage whose end was missed, at the time from which it is known to have been over. */
  endMissed(row: OutageRow, at: number, isRunning: boolean): void {
    const latest = this.#latest.get(row.route_id);
    if (latest?.row.at !== row.at) {
      const ended_by = isRunning ? "recovered" : "stopped";
      this.#sinks.save({ ...row, ended_at: Math.max(at, row.at), ended_by });
    } else if (!isRunning && latest.row.ended_at === null) {
      this.#end(latest, at, "stopped");
      this.#sinks.tell({ type: "stopped", at, routeId: row.route_id });
    }
  }

  /** Ends the outage of a route that is not running and will not be started. */
  stop(routeId: string, at: number): void {
    const row = this.#latest.get(routeId)?.row;
    if (row) this.endMissed(row, at, false);
  }

  /** Another node follows the route now, and tells of it. */
  forget(routeId: string): void {
    this.#latest.delete(routeId);
    this.#lastStops.delete(routeId);
    this.#sinks.tell({ type: "stopped", at: Date.now(), routeId });
  }

  tick(): void {
    const [now, longAgo] = [Date.now(), Date.now() - MINUTE];
    this.#limit.forgetIdle();
    for (const [routeId, { at, startedAt }] of this.#lastStops) {
      if (startedAt !== undefined) this.#noteMissingFeed(routeId, now);
      else if (now - at >= SAME_SHOW_WITHIN) this.#lastStops.delete(routeId);
    }
    for (const [routeId, { row }] of this.#latest) {
      if (row.ended_at !== null && row.ended_at < longAgo) this.#latest.delete(routeId);
    }
  }

  #keep(outage: Outage): void {
    this.#latest.set(outage.row.route_id, outage);
    this.#sinks.save(outage.row);
  }

  #tellOffAir({ row, since, cause, expected }: Outage, more?: object): void {
    this.#sinks.tell({ type: "off_air", at: since, routeId: row.route_id, cause, expected, ...more });
  }

  /** Returns how long it lasted. */
  #end(outage: Outage, at: number, ended_by: OutageRow["ended_by"]): number {
    const ended_at = Math.max(at, outage.since);
    this.#keep({ ...outage, row: { ...outage.row, ended_at, ended_by } });
    return ended_at - outage.since;
  }

  #restarted(latest: Outage | undefined, change: StatusChange): Outage | undefined {
    const { routeId, from, at } = change;
    const stop = this.#lastStops.get(routeId);
    if (from !== "stopped" || !stop || at - stop.at >= SAME_SHOW_WITHIN) return undefined;
    // One restart after another must not keep putting off the alert.
    if (stop.outage)
      return { ...stop.outage, expected: stop.outage.expected && at - stop.outage.since < RETURNS_WITHIN };
    if (stop.wasOnAir && at - stop.at < RESTART_WITHIN)
      return this.#begun(latest, { routeId, ...lossAt(stop.at, "The route was restarted.") });
    stop.startedAt ??= at;
    return undefined;
  }

  /** A route that was on air until it was stopped, and whose feed has not followed its start, is off air. */
  #noteMissingFeed(routeId: string, now: number): void {
    const startedAt = this.#lastStops.get(routeId)?.startedAt;
    if (startedAt === undefined || now - startedAt < RETURNS_WITHIN) return;
    this.#lastStops.delete(routeId);
    const loss = lossAt(startedAt, "The route was stopped and started, and its feed did not come back.");
    const outage = {
      ...(this.#begun(this.#latest.get(routeId), { routeId, ...loss }) as Outage),
      expected: false,
    };
    this.#keep(outage);
    this.#tellOffAir(outage);
  }

  #begun(latest: Outage | undefined, change: StatusChange): Outage | undefined {
    const { routeId, from, to, gatewayDown } = change;
    if (from !== "processing" && to !== "failed") return undefined;
    const last = latest?.row;
    const at = Math.max(startOf(change), last?.ended_at ?? 0);
    const cause = causeOf(change);
    const expected = to === "starting" || gatewayDown === "shut_down";
    const begun = { since: at, cause, expected, hadNoFeed: from !== "processing" };
    const ongoing = { ended_at: null, ended_by: null };
    const allowed = this.#limit.spend(routeId);
    // Past the flood limit the last outage is reopened, which keeps the count and the time off air exact.
    if (last && (at === last.at || (!allowed && !gatewayDown))) {
      const on_air_ms = last.on_air_ms + at - (last.ended_at ?? at);
      return { ...begun, row: { ...last, ...ongoing, occurrences: last.occurrences + 1, on_air_ms } };
    }
    const source_id = to === "reconnecting" || to === "failed" ? change.sourceId : null;
    return {
      ...begun,
      row: { route_id: routeId, at, ...ongoing, cause, source_id, occurrences: 1, on_air_ms: 0 },
    };
  }
}

const lossAt = (at: number, cause: string) =>
  ({ at, cause, from: "processing", to: "starting", sourceId: null }) as const;

const causeOf = ({ cause, to }: StatusChange) => cause ?? `The route's status became ${to}.`;

/** The engine reports a loss of media only after a moment of silence, which was off air too. */
function startOf({ at, to, lastDataAt }: StatusChange): number {
  const silence = at - (lastDataAt ?? at);
  // A longer silence is that of a source which was dead before it was put on air.
  return to !== "stopped" && silence > 0 && silence < LONGEST_UNNOTICED ? at - silence : at;
}
