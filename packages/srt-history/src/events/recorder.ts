import type { KeptEvent } from "@patchbay/srt-engine";
import { duration } from "@patchbay/wording";
import type { Checkpoint } from "../storage/checkpoint.ts";
import type { OutageRow, SpanRow, Status } from "../storage/tables.ts";
import { Clock } from "./clock.ts";
import {
  MAX_MESSAGE_LENGTH,
  type NodeChange,
  nodeChangeEvent,
  noticeEvent,
  type ProbeFailure,
  probeEvent,
  type StatusChange,
  statusEvent,
  switchEvent,
} from "./event-rows.ts";
import { type Checkup, Faults } from "./faults.ts";
import type { Incident, Notice } from "./incidents.ts";
import type { Journal } from "./journal.ts";
import { Outages } from "./outages.ts";
import { Service } from "./service.ts";
import { Spans } from "./spans.ts";
import { Timeline } from "./timeline.ts";

/** The outage of a route that passes from a node that is shut down to another is no longer, and is no news. */
const HANDED_OVER_WITHIN_MS = 10_000;

const ENDINGS = {
  shut_down: "The gateway was shut down.",
  crashed: "The gateway ended without shutting down: it was killed, crashed or lost power.",
};

interface RecorderOptions {
  journal: Journal;
  engine: { readonly pid: number | undefined };
  running?: Checkpoint["running"];
  /** In a cluster, for what is said of the gateway itself. */
  node?: string;
  /** How many routes there are, running or not. */
  routeCount(): number;
  tell(incident: Incident): void;
}

/** Turns what the engine reports into incidents, and into rows for the journal. It never waits. */
export class Recorder {
  readonly running: Map<string, Status>;
  readonly outages: Outages;
  readonly spans: Spans;
  readonly faults: Faults;
  readonly clock = new Clock((ms) => {
    this.outages.shift(ms);
    this.spans.shift(ms);
  });
  readonly #service: Service;
  readonly #timeline: Timeline;
  readonly #options: RecorderOptions;

  constructor(options: RecorderOptions) {
    const { journal, running = {}, tell } = options;
    this.#options = options;
    this.running = new Map(Object.entries(running));
    this.#timeline = new Timeline({ journal, engine: options.engine, running: this.running });
    this.spans = new Spans(journal);
    this.#service = new Service(this.spans);
    this.faults = new Faults(this.spans, tell);
    this.outages = new Outages({
      save: (outage) => journal.add("outages", outage),
      tell: (change) => {
        this.#service.follow(change);
        tell(change);
      },
    });
  }

  /** Takes up what an earlier process left open, or another node, on which the route had the status `there`. */
  resume(outages: OutageRow[], spans: SpanRow[], there?: Status): void {
    for (const span of spans) {
      this.spans.resume(span);
      this.faults.retell(span, { toldElsewhere: there !== undefined });
    }
    for (const outage of outages) {
      const isPlanned = there === "starting" || outage.cause === ENDINGS.shut_down;
      const mayBeTold = there !== undefined && (!isPlanned || Date.now() - outage.at > HANDED_OVER_WITHIN_MS);
      const isTold = there === "reconnecting" || there === "failed";
      this.outages.resume(outage, isTold ? "surely" : mayBeTold ? "perhaps" : undefined);
    }
  }

  recordCheckup(checkup: Checkup): void {
    const { routeId, at, isOnAir, checks } = checkup;
    // One that was made just before the clock was set is a second away from the next.
    if (!this.running.has(routeId) || this.clock.correction(at) !== 0) return;
    if (!checkup.isPartial) {
      if (isOnAir) this.#service.follow({ type: "on_air", at, routeId });
      const destinationIds = checks.flatMap(({ kind, endpointId }) =>
        kind === "taker_lost" ? endpointId : [],
      );
      this.#service.serves(routeId, destinationIds, at);
    }
    this.faults.observe(checkup);
  }

  record(given: KeptEvent): void {
    const correction = this.clock.correction(given.at);
    const event = { ...given, at: given.at + correction };
    if (event.type === "log") this.#timeline.log(event);
    else if (event.type === "stall") {
      const text = `The gateway's own engine did not run for ${duration(event.durationMs)}, which held up every route. No sender is to blame: check the machine's load.`;
      this.notice("engine_stalled", text, {
        at: Math.round(event.at - event.durationMs),
        durationMs: event.durationMs,
      });
    } else if (event.type === "switch") {
      this.#timeline.offer(switchEvent(event));
      this.#options.tell(event);
    } else if (event.type === "status") {
      const lastDataAt = event.lastDataAt && event.lastDataAt + correction;
      this.changeStatus({ ...event, to: event.to ?? "stopped", lastDataAt });
    }
  }

  recordProbeFailure(probe: ProbeFailure): void {
    this.#timeline.offer(probeEvent(probe));
  }

  recordNodeChange(change: NodeChange): void {
    const { at, routeId, text: message, isLoss } = change;
    this.#timeline.add(nodeChangeEvent(change));
    this.#timeline.log({ at, routeId, level: isLoss ? "WARN" : "INFO", category: "route", message });
  }

  /** Leaves a route to another node, with no stop on record. */
  forget(routeId: string): void {
    this.#timeline.release(routeId);
    this.running.delete(routeId);
    this.spans.forget(routeId);
    this.faults.forget(routeId);
    this.outages.forget(routeId);
    this.#options.tell({ type: "left", routeId });
  }

  /** It goes into the timeline, and into the log of each running route. */
  notice(reason: Notice["reason"], text: string, { at = Date.now(), durationMs = 0 } = {}): void {
    const { node } = this.#options;
    const message = node && !text.startsWith("Node ") ? `Node "${node}": ${text}` : text;
    const notice = {
      type: "notice",
      at,
      reason,
      durationMs,
      text: message.slice(0, MAX_MESSAGE_LENGTH),
    } as const;
    this.#timeline.offer(noticeEvent(notice), reason);
    const level = reason === "reloaded" ? "INFO" : "WARN";
    this.#timeline.log({ at, routeId: null, level, category: "engine", message });
    this.#options.tell(notice);
  }

  changeStatus(to: Omit<StatusChange, "from">): void {
    const change = { ...to, from: this.running.get(to.routeId) ?? "stopped" };
    if (change.from === change.to) return;
    if (change.to === "stopped") this.running.delete(change.routeId);
    else this.running.set(change.routeId, change.to);
    this.countRoutes(change.at);
    this.spans.noteStatusChange(change.routeId, change.at);
    if (change.to === "stopped") this.faults.endAll(change.routeId, change.at);
    this.outages.follow(change);
    this.#timeline.offerStatus(statusEvent(change));
  }

  countRoutes(at: number): void {
    this.#options.journal.count(at, this.running, this.#options.routeCount());
  }

  /** Stops every running route, as the gateway has ended. */
  endAll(at: number, gatewayDown: keyof typeof ENDINGS): void {
    for (const routeId of this.running.keys())
      this.changeStatus({
        at,
        routeId,
        to: "stopped",
        cause: ENDINGS[gatewayDown],
        sourceId: null,
        gatewayDown,
      });
  }

  /** Passes on what the flood limits hold back, as far as it is due. */
  tick(): void {
    this.clock.check();
    this.#timeline.releaseDue();
    this.outages.tick();
    this.spans.forgetIdle();
  }

  releaseAll(): void {
    this.clock.check();
    this.#timeline.releaseAll();
  }
}
