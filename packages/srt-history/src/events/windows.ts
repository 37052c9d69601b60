import { SECOND } from "@patchbay/wording";
import { WHOLE_ROUTE } from "../storage/tables.ts";
import type { ScheduleAlarm } from "./incidents.ts";
import type { Recorder } from "./recorder.ts";

/** A feed that is there this soon after its window opens was only connecting. */
const CONNECTS_WITHIN_MS = 5 * SECOND;
/** How much longer it has before its absence is an alert. */
const GRACE_MS = 5 * SECOND;
const NO_FEED = "Its scheduled window opened, and its feed was not there.";
const LATE = "It was not started when its scheduled window opened, since the gateway or its node was down.";

/** A route that its schedule has on air now. */
export interface Duty {
  routeId: string;
  since: number;
  isStarted: boolean;
  /** Why it could not be started, if that has been tried. */
  problem?: string | undefined;
}

export type ScheduleNews = { routeId: string } & (
  | { type: "spared"; at: number; text: string }
  | { type: "missed"; window: { from: number; to: number }; text: string }
  | { /** The route is not running, and has not had to since then. */ type: "closed"; at: number }
);

interface Watch {
  since: number;
  /** When an outage would begin. */
  from: number;
  isLate: boolean;
  /** Whether the route has come into service, by its media or by an outage. */
  isSettled: boolean;
  problem?: string | undefined;
}

interface Parts {
  recorder: Recorder;
  isElsewhere(routeId: string): boolean;
  tell(alarm: ScheduleAlarm): void;
}

/** Puts a scheduled route in service when its window opens, so that a feed which never comes is an outage too. */
export class Windows {
  readonly #parts: Parts;
  readonly #startedAt = Date.now();
  #watches = new Map<string, Watch>();
  /** By route, the start of the last duty that this process has recorded. */
  readonly #recorded = new Map<string, number>();
  /** Stops that came while their route's history was on its way from another node. */
  readonly #unclosed = new Map<string, number>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Whether a route is off air in its window with nothing running, which only the window's end ends. */
  awaitsStart(routeId: string): boolean {
    return this.#watches.has(routeId) && !this.#parts.recorder.running.has(routeId);
  }

  /** Takes every duty that there is now. */
  expect(duties: Duty[]): void {
    for (const [routeId, at] of this.#unclosed)
      if (!this.#parts.isElsewhere(routeId) && this.#unclosed.delete(routeId)) this.#close(routeId, at);
    const before = this.#watches;
    this.#watches = new Map();
    for (const duty of duties) {
      const last = before.get(duty.routeId);
      const watch = last?.since === duty.since ? last : this.#watch(duty);
      before.delete(duty.routeId);
      this.#watches.set(duty.routeId, watch);
      if (!this.#parts.isElsewhere(duty.routeId)) this.#judge(duty, watch);
    }
    for (const routeId of before.keys()) this.#close(routeId, Date.now());
  }

  hear(news: ScheduleNews): void {
    const { routeId } = news;
    if (news.type === "closed" && this.#parts.isElsewhere(routeId)) this.#unclosed.set(routeId, news.at);
    else if (news.type === "closed") this.#close(routeId, news.at);
    else if (news.type === "spared") this.#parts.tell({ ...news, type: "schedule", reason: "protected" });
    // A start that failed all through its window has been told as an outage.
    else if ((this.#recorded.get(routeId) ?? 0) < news.window.from) {
      this.#recordLoss(routeId, news.window, news.text, "stopped");
      this.#parts.tell({
        type: "schedule",
        reason: "missed",
        routeId,
        at: news.window.from,
        text: news.text,
      });
    }
  }

  #watch({ routeId, since, isStarted }: Duty): Watch {
    // The last window's stop was meant, however soon this start follows it.
    if (!isStarted) this.#parts.recorder.outages.forgetStop(routeId);
    // What a route did under an earlier process is on record, or is not known.
    const from = isStarted ? Math.max(since, this.#startedAt) : since;
    return { since, from, isLate: Date.now() - from > CONNECTS_WITHIN_MS, isSettled: false };
  }

  #judge({ routeId, problem }: Duty, watch: Watch): void {
    const { outages, spans, running } = this.#parts.recorder;
    const status = running.get(routeId);
    const service = spans.open({ route_id: routeId, endpoint_id: WHOLE_ROUTE, kind: "in_service" });
    const isOverdue = Date.now() - watch.from >= CONNECTS_WITHIN_MS;
    const hasNewProblem = problem !== undefined && problem !== watch.problem && status === undefined;
    const isAbsent = !watch.isSettled && !service && (status === undefined || status === "starting");
    if (isOverdue && (isAbsent || hasNewProblem)) {
      const isLate = watch.isLate || status === undefined;
      const cause = problem ? `Its scheduled start failed. ${problem}` : isLate ? LATE : NO_FEED;
      // After the gateway's own absence, an encoder has the usual time to dial again.
      outages.expect({ routeId, at: watch.from, cause }, watch.isLate && !problem ? undefined : GRACE_MS);
      watch.problem = problem;
    } else if (!service || watch.isSettled) return;
    // It was late, but on air before anybody looked.
    else if (service.at - watch.from > CONNECTS_WITHIN_MS && watch.from === watch.since)
      this.#recordLoss(
        routeId,
        { from: watch.from, to: service.at },
        watch.isLate ? LATE : NO_FEED,
        "recovered",
      );
    watch.isSettled = true;
    this.#recorded.set(routeId, watch.since);
  }

  #close(routeId: string, at: number): void {
    const { recorder, isElsewhere } = this.#parts;
    if (!recorder.running.has(routeId) && !isElsewhere(routeId)) recorder.outages.stop(routeId, at);
  }

  #recordLoss(
    routeId: string,
    { from, to }: { from: number; to: number },
    cause: string,
    ended_by: "stopped" | "recovered",
  ) {
    const { outages, spans } = this.#parts.recorder;
    const row = { route_id: routeId, at: from, ended_at: to, ended_by, occurrences: 1 };
    outages.recordPast({ ...row, cause, source_id: null, on_air_ms: 0 });
    spans.recordPast({
      ...row,
      endpoint_id: WHOLE_ROUTE,
      kind: "in_service",
      since: from,
      cause: null,
      well_ms: 0,
    });
  }
}
