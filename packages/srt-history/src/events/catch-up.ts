import type { Engine } from "@patchbay/srt-engine";
import { count } from "@patchbay/wording";
import type { Checkpoint } from "../storage/checkpoint.ts";
import type { Recorder } from "./recorder.ts";

type Past = Pick<Engine, "eventsSince" | "snapshot">;

/** How the process that had this engine before came to its end. */
export type Predecessor = "reloaded" | "crashed";

/** Records what became of the routes between the last checkpoint and now. */
export function catchUp(
  recorder: Recorder,
  engine: Past,
  last: Checkpoint | undefined,
  routeIds: Iterable<string>,
  predecessor: Predecessor | undefined,
): void {
  // With no checkpoint nobody knows which events are on record, and none may be there twice.
  const byCheckpoint = last && replay(recorder, engine, last);
  // A locked or full database keeps an old checkpoint, so the host's word comes first.
  const ending = predecessor ?? byCheckpoint;
  if (ending === "reloaded") {
    recorder.notice("reloaded", "The control plane was reloaded. The routes ran on.");
  } else if (ending === "crashed") {
    const text =
      "The control plane crashed or was killed, and has been restarted. The routes ran on without it.";
    recorder.notice("control_crashed", text);
  }
  // The engine keeps only so many events, but it knows the present.
  for (const routeId of new Set([...routeIds, ...recorder.running.keys()])) {
    const live = engine.snapshot(routeId);
    const cause = live?.sources.find(({ problem }) => problem)?.problem?.message ?? null;
    const sourceId = live?.activeSourceId ?? null;
    recorder.changeStatus({ at: Date.now(), routeId, to: live?.status ?? "stopped", cause, sourceId });
  }
}

function replay(recorder: Recorder, engine: Past, { at, state }: Checkpoint): Predecessor | undefined {
  const { continues, events, lost } = engine.eventsSince(state.cursor);
  // Only an engine that lived on proves that the steady clock did. Otherwise all that is known is that the
  // checkpoint is not from the future.
  const unproven = recorder.clock.state.skew + Math.max(0, at - Date.now());
  const skew = continues && state.clock ? state.clock.skew : unproven;
  const lastSeen = at + recorder.clock.resume({ skew, stepped: state.clock?.stepped ?? 0 });

  if (continues) recorder.faults.restore(state.faults);
  else recorder.endAll(lastSeen, state.ending ? "shut_down" : "crashed");
  for (const routeId of recorder.running.keys()) recorder.faults.noteAway(routeId, lastSeen);
  for (const event of events) {
    recorder.record(event);
    if (event.type === "status" && event.to) recorder.faults.noteAway(event.routeId, event.at);
  }
  if (lost > 0) {
    const events = count(lost, "event or log line", "events and log lines");
    recorder.notice("events_lost", `${events} went unrecorded while the control plane was away.`);
  }
  if (!continues || state.ending === "shut_down") return undefined;
  return state.ending ? "reloaded" : "crashed";
}
