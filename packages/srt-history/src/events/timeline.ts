import type { LogEvent } from "@patchbay/srt-engine";
import { EVENT_TYPES, type LogRow, type Status } from "../storage/tables.ts";
import { alarmFor, foldEvents, MAX_MESSAGE_LENGTH, type NewEvent } from "./event-rows.ts";
import type { Journal } from "./journal.ts";
import { Retries } from "./retries.ts";
import { Throttle } from "./throttle.ts";

type Line = Pick<LogEvent, "at" | "routeId" | "level" | "category" | "message"> & Partial<LogEvent>;

interface Parts {
  journal: Journal;
  engine: { readonly pid: number | undefined };
  running: ReadonlyMap<string, Status>;
}

const throttleKey = (event: Pick<NewEvent, "route_id" | "event_type">) =>
  `${event.route_id} ${event.event_type}`;

/** Puts events and log lines into the journal, within the flood limits. */
export class Timeline {
  readonly #parts: Parts;
  readonly #retries = new Retries((event) => this.#passStatus(event));
  readonly #events = new Throttle<NewEvent>({ fold: foldEvents, pass: (event) => this.add(event) });
  readonly #logs = new Throttle<Omit<LogRow, "id">>({
    fold: (earlier, later) => ({ ...later, dropped_count: earlier.dropped_count + 1 + later.dropped_count }),
    pass: (line) => this.#parts.journal.add("logs", { ...line, id: this.#parts.journal.nextId() }),
  });

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Whatever the limits. */
  add(event: NewEvent): void {
    const { journal } = this.#parts;
    const { details, ...row } = event;
    const folded = row.occurrences > 1 && { occurrences: row.occurrences };
    const details_json = JSON.stringify({ ...details, ...folded });
    journal.add("events", { ...row, id: journal.nextId(), details_json });
    const alarm = alarmFor(event);
    if (alarm) this.add(alarm);
  }

  offer(event: NewEvent, key = throttleKey(event)): void {
    this.#events.offer(key, event);
  }

  offerStatus(event: NewEvent): void {
    this.#retries.offer(event);
  }

  log({ at, routeId, endpointId = null, level, category, message, droppedCount = 0 }: Line): void {
    // A line about the whole engine concerns every route that it runs.
    for (const route_id of routeId === null ? this.#parts.running.keys() : [routeId]) {
      // Each level has its own limit, so that a flood of refused callers hides no error.
      this.#logs.offer(`${route_id} ${level}`, {
        route_id,
        at,
        level,
        category,
        message: message.slice(0, MAX_MESSAGE_LENGTH),
        element: endpointId,
        pid: this.#parts.engine.pid ?? null,
        dropped_count: droppedCount,
      });
    }
  }

  /** Passes on the events that are held back of one route. */
  release(route_id: string): void {
    for (const event_type of EVENT_TYPES) this.#events.release(throttleKey({ route_id, event_type }));
  }

  releaseDue(): void {
    this.#retries.releaseDue();
    this.#events.releaseDue();
    this.#logs.releaseDue();
  }

  releaseAll(): void {
    this.#retries.releaseDue(Number.POSITIVE_INFINITY);
    this.#events.releaseAll();
    this.#logs.releaseAll();
  }

  #passStatus(event: NewEvent): void {
    if (event.old_status === "stopped" || event.new_status === "stopped") {
      // Starts and stops are an operator's doing, and are never folded.
      this.#events.release(throttleKey(event));
      this.add(event);
    } else this.offer(event);
  }
}
