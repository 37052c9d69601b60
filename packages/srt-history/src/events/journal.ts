import { randomInt } from "node:crypto";
import { sql } from "kysely";
import { type Checkpoint, writeCheckpoint } from "../storage/checkpoint.ts";
import { fleetRow, writeFleet } from "../storage/fleet.ts";
import { lockCheckpoints } from "../storage/moves.ts";
import { type SpanWrite, writeSpans } from "../storage/spans.ts";
import {
  type AuditRow,
  type EventRow,
  type FleetRow,
  type HistoryDb,
  inBatches,
  type LogRow,
  type OutageRow,
  type Status,
} from "../storage/tables.ts";

/** Of each kind, while the database refuses writes. */
const MAX_WAITING_ROWS = 10_000;

/** An outage that is `withdrawn` has been given another start, which is its key. */
export type OutageWrite = OutageRow & { withdrawn?: true };

export interface Rows {
  events: EventRow[];
  logs: LogRow[];
  audit: AuditRow[];
  outages: OutageWrite[];
  spans: SpanWrite[];
  fleet: FleetRow[];
}

const noRows = (): Rows => ({ events: [], logs: [], audit: [], outages: [], spans: [], fleet: [] });

const newest = <Row>(older: Row[], newer: Row[]) => older.concat(newer).slice(-MAX_WAITING_ROWS);

const joined = (older: Rows, newer: Rows): Rows => ({
  events: newest(older.events, newer.events),
  logs: newest(older.logs, newer.logs),
  audit: newest(older.audit, newer.audit),
  outages: newest(older.outages, newer.outages),
  spans: newest(older.spans, newer.spans),
  fleet: newest(older.fleet, newer.fleet),
});

/** Collects rows and writes them in one transaction, so that a storm of events costs one commit a second. */
export class Journal {
  readonly #db: HistoryDb;
  readonly #node: string;
  /** Keeps the ids of two nodes apart within a millisecond. */
  readonly #firstId = randomInt(900);
  /** Hears of each event and log line as it is added. */
  onRow: ((row: EventRow | LogRow) => void) | undefined;
  #rows: Rows;
  #writing = noRows();
  #lastId = 0;
  #counts = "";
  #savedState = "";

  constructor(db: HistoryDb, node = "", waiting = noRows()) {
    this.#db = db;
    this.#node = node;
    this.#rows = waiting;
  }

  /** The rows that the database is not known to have. */
  get waiting(): Rows {
    return joined(this.#writing, this.#rows);
  }

  /** Keeps to the limit. Call it when the database has failed. */
  trim(): void {
    this.#rows = joined(noRows(), this.#rows);
  }

  /** Rises within a run and from one run to the next, with no counter in the database. */
  nextId(): number {
    this.#lastId = Math.max(this.#lastId + 1, Date.now() * 1000 + this.#firstId);
    return this.#lastId;
  }

  add<Kind extends keyof Rows>(kind: Kind, row: Rows[Kind][number]): void {
    (this.#rows[kind] as unknown[]).push(row);
    if (kind === "events" || kind === "logs") this.onRow?.(row as EventRow | LogRow);
  }

  /** Drops what waits to be written of a route, from the time since when another node has written its history. */
  discard(routeId: string, since: number): void {
    const rows = this.#rows;
    rows.events = rows.events.filter(({ route_id, at }) => route_id !== routeId || at < since);
    const stays = ({ route_id, ended_at }: OutageRow | SpanWrite) =>
      route_id !== routeId || (ended_at ?? since) < since;
    [rows.outages, rows.spans] = [rows.outages.filter(stays), rows.spans.filter(stays)];
  }

  /** Notes how many routes are in each status from a time on. */
  count(time: number, running: Map<string, Status>, routeCount: number): void {
    const { at, ...counts } = fleetRow(time, running.values(), routeCount);
    if (JSON.stringify(counts) === this.#counts) return;
    this.#counts = JSON.stringify(counts);
    if (this.#rows.fleet.at(-1)?.at === at) this.#rows.fleet.pop();
    this.add("fleet", { ...counts, at });
  }

  /** Writes the rows and the checkpoint, if there is news or `always` is set. Rows that fail wait for the next call. */
  async write(checkpoint: Checkpoint, always: boolean): Promise<void> {
    const state = JSON.stringify(checkpoint.state);
    const rows = this.#rows;
    const hasRows = Object.values(rows).some(({ length }) => length > 0);
    if (!always && !hasRows && state === this.#savedState) return;
    [this.#writing, this.#rows] = [rows, noRows()];
    try {
      await this.#db.transaction().execute(async (trx) => {
        // First, as a node that takes a route does, so that neither waits for the other in a circle.
        await lockCheckpoints(trx, this.#node);
        await writeRows(trx, this.#node, rows);
        await writeCheckpoint(trx, this.#node, { ...checkpoint, state: JSON.parse(state) });
      });
      this.#savedState = state;
    } catch (error) {
      this.#rows = this.waiting;
      throw error;
    } finally {
      this.#writing = noRows();
    }
  }
}

/** The outages or spans that are open, once the rows that wait have been written over the stored ones. */
export function openAfter<Row extends OutageWrite | SpanWrite>(stored: Row[], waiting: Row[] = []): Row[] {
  const keyOf = (row: Row) => `${row.route_id} ${"id" in row ? row.id : row.at}`;
  const latestOfEach = new Map([...stored, ...waiting].map((row) => [keyOf(row), row]));
  return [...latestOfEach.values()].filter(({ ended_at, withdrawn }) => ended_at === null && !withdrawn);
}

async function writeRows(db: HistoryDb, node: string, rows: Rows): Promise<void> {
  for (const kind of ["events", "logs", "audit"] as const) {
    for (const batch of inBatches<Rows[typeof kind][number]>(rows[kind])) {
      // A clock that was set back can repeat a key, and that row must not hold up all others for good.
      const insert = db.insertInto(`history_${kind}`).values(batch);
      await insert.onConflict((conflict) => conflict.doNothing()).execute();
    }
  }
  for (const row of rows.fleet) await writeFleet(db, node, row);
  await writeSpans(db, node, rows.spans);
  const latestOfEach = [...new Map(rows.outages.map((row) => [`${row.at} ${row.route_id}`, row])).values()];
  for (const { at, route_id } of latestOfEach.filter(({ withdrawn }) => withdrawn))
    await db.deleteFrom("history_outages").where("at", "=", at).where("route_id", "=", route_id).execute();
  for (const batch of inBatches(latestOfEach.filter(({ withdrawn }) => !withdrawn))) {
    await db
      .insertInto("history_outages")
      .values(batch.map((row) => ({ ...row, node })))
      .onConflict((conflict) =>
        conflict.columns(["at", "route_id"]).doUpdateSet({
          ended_at: sql`excluded.ended_at`,
          ended_by: sql`excluded.ended_by`,
          occurrences: sql`excluded.occurrences`,
          on_air_ms: sql`excluded.on_air_ms`,
        }),
      )
      .execute();
  }
}
