import type { SwitchEvent } from "@patchbay/srt-engine";
import { MINUTE } from "@patchbay/wording";
import type { FaultKind } from "../storage/tables.ts";
import { steadyNow } from "./clock.ts";

/** A route's passage into or out of an outage. */
export type AirChange = { at: number; routeId: string } & (
  | {
      /** Told again when the route fails within the outage. */
      type: "off_air";
      cause: string;
      /** Someone restarted or edited the route, or it was off air before this start. */
      expected: boolean;
      /** How long an expected outage is no news, where that is not the usual time. */
      graceMs?: number | undefined;
      /** For an outage that began on another node: whether that one has told of it. */
      toldElsewhere?: "surely" | "perhaps" | undefined;
    }
  | { type: "on_air" /** Null where no outage ended. */; offAirMs: number | null }
  | { type: "stopped" }
);

/** A change in something that goes wrong on a route without taking it off air. */
export type FaultChange = {
  at: number;
  routeId: string;
  endpointId: string;
  kind: FaultKind;
  /** How long ago it would have been told, had the control plane been there. */
  lateMs?: number;
} & (
  | {
      /** Told again by the next process, while it lasts. */ type: "fault";
      cause: string;
      toldElsewhere?: boolean;
    }
  | { type: "mended" /** Null where no fault had been told. */; lastedMs: number | null }
  | { /** The route was stopped, or the endpoint is no longer in use. */ type: "unwatched" }
);

/** Something that befell the gateway itself, and no one route. */
export interface Notice {
  type: "notice";
  at: number;
  reason: "reloaded" | "control_crashed" | "engine_stalled" | "events_lost" | "other";
  text: string;
  /** 0 for what has no length. */
  durationMs: number;
}

/** Another node has taken the route, and tells how whatever is wrong with it ends. */
interface Departure {
  type: "left";
  routeId: string;
}

/** A schedule has left a protected route running, or has missed a whole window. */
export interface ScheduleAlarm {
  type: "schedule";
  reason: "protected" | "missed";
  at: number;
  routeId: string;
  text: string;
}

export type Incident = ScheduleAlarm | AirChange | FaultChange | SwitchEvent | Notice | Departure;

export interface Follower {
  observe(incident: Incident): void;
  /** JSON, stored with the history's own place among the events, so that a restart repeats and skips none. */
  state(): unknown;
}

/** Hands incidents to one follower as they happen, from memory. Those of the start wait a minute for it. */
export class IncidentFeed {
  readonly #waitsUntil = steadyNow() + MINUTE;
  #waiting: Incident[];
  #follower: Follower | undefined;
  #state: unknown;

  constructor(savedState: unknown, untold: unknown = []) {
    this.#state = savedState;
    this.#waiting = untold as Incident[];
  }

  /** What waits for a follower that has been there before. It is stored too, as a crash may come first. */
  get untold(): Incident[] {
    return this.#state === undefined || steadyNow() >= this.#waitsUntil ? [] : this.#waiting;
  }

  get state(): unknown {
    return this.#follower ? this.#follower.state() : this.#state;
  }

  tell(incident: Incident): void {
    if (this.#follower) this.#follower.observe(incident);
    else if (steadyNow() < this.#waitsUntil) this.#waiting.push(incident);
    // Nobody follows, and the state would be out of date for one who did later.
    else [this.#waiting, this.#state] = [[], undefined];
  }

  follow(create: (savedState: unknown) => Follower): () => void {
    this.#follower = create(this.#state);
    for (const incident of this.#waiting.splice(0)) this.tell(incident);
    return () => {
      this.#state = this.state;
      this.#follower = undefined;
    };
  }
}
