import { MINUTE } from "@patchbay/wording";
import type { SpanWrite } from "../storage/spans.ts";
import type { SpanRow } from "../storage/tables.ts";
import type { Journal } from "./journal.ts";

/** A fault that returns this soon after it first began joins the same row, so that flapping costs a row a minute. */
const FOLD_WITHIN_MS = MINUTE;
/** Availability lays these over the outages, and a joined row no longer says when each of its faults was. */
const SET_AGAINST_OUTAGES: SpanRow["kind"][] = ["taker_lost", "no_receiver"];

export type Subject = Pick<SpanRow, "route_id" | "endpoint_id" | "kind">;

export const keyOf = ({ endpoint_id, kind }: Omit<Subject, "route_id">) => `${kind} ${endpoint_id}`;

/** Holds the latest span of each subject, and writes every change to the journal. */
export class Spans {
  readonly #byRoute = new Map<string, Map<string, SpanRow>>();
  readonly #statusSince = new Map<string, number>();
  readonly #journal: Pick<Journal, "add" | "nextId">;

  constructor(journal: Pick<Journal, "add" | "nextId">) {
    this.#journal = journal;
  }

  /** Takes up a span that an earlier process left open. */
  resume(row: SpanRow): void {
    const earlier = this.open(row);
    if (earlier) this.end(earlier, row.at, "stopped");
    this.#hold(row);
  }

  open(subject: Subject): SpanRow | undefined {
    const row = this.#latest(subject);
    return row?.ended_at === null ? row : undefined;
  }

  allOpen(routeId: string): SpanRow[] {
    return [...(this.#byRoute.get(routeId)?.values() ?? [])].filter(({ ended_at }) => ended_at === null);
  }

  begin(subject: Subject, start: number, cause: string | null = null): SpanRow {
    const last = subject.kind === "in_service" ? undefined : this.#latest(subject);
    const at = Math.round(Math.max(start, last?.ended_at ?? start));
    const begun = { since: at, ended_at: null, ended_by: null, cause };
    if (last && this.#mayJoin(last, at) && (last.cause === null) === (cause === null)) {
      const well_ms = last.well_ms + at - (last.ended_at ?? at);
      return this.keep({ ...last, ...begun, occurrences: last.occurrences + 1, well_ms });
    }
    return this.keep({ ...subject, id: this.#journal.nextId(), at, ...begun, occurrences: 1, well_ms: 0 });
  }

  noteStatusChange(routeId: string, at: number): void {
    this.#statusSince.set(routeId, at);
  }

  /** Makes news of an open span. What came and went before it was none, and stays a row of its own. */
  blame(row: SpanRow, cause: string | null): SpanRow {
    if (row.occurrences === 1) return this.keep({ ...row, cause });
    const { route_id, endpoint_id, kind, since, occurrences } = row;
    this.keep({ ...row, ended_at: since, ended_by: "recovered", occurrences: occurrences - 1 });
    return this.begin({ route_id, endpoint_id, kind }, since, cause);
  }

  /** Returns how long it has lasted since it last began. */
  end(row: SpanRow, at: number, ended_by: SpanRow["ended_by"]): number {
    const ended_at = Math.round(Math.max(at, row.since));
    this.keep({ ...row, ended_at, ended_by });
    return ended_at - row.since;
  }

  /** Ends a stored span that nobody here has taken up. */
  endMissed(row: SpanRow, at: number): void {
    if (this.#latest(row)?.id !== row.id)
      this.#save({ ...row, ended_at: Math.max(at, row.since), ended_by: "stopped" });
  }

  /** Records a span that was over before it was known. */
  recordPast(row: Omit<SpanRow, "id">): void {
    this.#save({ ...row, id: this.#journal.nextId() });
  }

  keep(row: SpanRow): SpanRow {
    this.#hold(row);
    this.#save(row);
    return row;
  }

  /** The system clock was set. A fault keeps its length; time in service is split, to stay over its past outages. */
  shift(ms: number): void {
    const open = [...this.#byRoute.keys()].flatMap((routeId) => this.allOpen(routeId));
    const now = Date.now();
    this.#byRoute.clear();
    this.#statusSince.clear();
    for (const row of open) {
      const isSplit = row.kind === "in_service";
      this.#save(
        isSplit
          ? { ...row, ended_at: Math.max(now - ms, row.at), ended_by: "stopped" }
          : { ...row, withdrawn: true },
      );
      const [at, since] = isSplit ? [now, now] : [row.at + ms, row.since + ms];
      this.keep({ ...row, id: this.#journal.nextId(), at, since });
    }
  }

  forget(routeId: string): void {
    this.#byRoute.delete(routeId);
  }

  forgetIdle(): void {
    const longAgo = Date.now() - FOLD_WITHIN_MS;
    for (const [routeId, rows] of this.#byRoute) {
      for (const [key, { ended_at }] of rows) if (ended_at !== null && ended_at < longAgo) rows.delete(key);
      if (rows.size === 0) this.#byRoute.delete(routeId);
    }
    for (const [routeId, at] of this.#statusSince) if (at < longAgo) this.#statusSince.delete(routeId);
  }

  #mayJoin(last: SpanRow, at: number): boolean {
    const spansChange = last.at < (this.#statusSince.get(last.route_id) ?? 0);
    return at - last.at < FOLD_WITHIN_MS && !(spansChange && SET_AGAINST_OUTAGES.includes(last.kind));
  }

  #latest(subject: Subject): SpanRow | undefined {
    return this.#byRoute.get(subject.route_id)?.get(keyOf(subject));
  }

  #hold(row: SpanRow): void {
    const rows = this.#byRoute.get(row.route_id) ?? new Map<string, SpanRow>();
    this.#byRoute.set(row.route_id, rows.set(keyOf(row), row));
  }

  #save(row: SpanWrite): void {
    this.#journal.add("spans", row);
  }
}
