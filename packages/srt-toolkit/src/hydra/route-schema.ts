import { MAX_ENDPOINTS } from "@patchbay/srt-control";
import { MERGE_WINDOW_RANGE_MS } from "@patchbay/srt-engine";
import { Type } from "@sinclair/typebox";
import { Label, nullable, oneOf, record, undescribed } from "../define/fields.ts";
import { ENDPOINT_INPUTS } from "./endpoint-schema.ts";
import { SCHEDULE_HELP, ScheduleField } from "./schedule.ts";

const Milliseconds = Type.Integer({ minimum: 0, maximum: 86_400_000 });

export const RouteFields = record({
  name: nullable(Label, "Required."),
  enabled: nullable(Type.Boolean(), "Start whenever the gateway boots (false), not now."),
  protected: nullable(Type.Boolean(), "Refuse whatever would interrupt it. Only a person can clear this."),
  backup_mode: nullable(
    oneOf("active", "passive", "disabled", "merge"),
    "passive (default): fail over and stay. active: also return. disabled: never switch. merge: mend losses from copies (SMPTE 2022-7).",
  ),
  backup_switch_after_ms: nullable(Milliseconds, "Time without media before failing over (500)."),
  backup_cooldown_ms: nullable(Milliseconds, "Between automatic switches (10000)."),
  backup_primary_stable_ms: nullable(Milliseconds, "Primary's healthy time before a return (15000)."),
  backup_merge_window_ms: nullable(
    Type.Integer({ minimum: MERGE_WINDOW_RANGE_MS[0], maximum: MERGE_WINDOW_RANGE_MS[1] }),
    "merge: added delay, and most skew (200).",
  ),
  splice: nullable(oneOf("auto", "off"), "auto (default) keeps PIDs and clock over a switch."),
  slate: nullable(oneOf("off", "bars", "black", "image"), "Sent in an outage (off)."),
  backup_probe_interval_ms: nullable(Milliseconds, "Label only."),
  watch_picture: nullable(Type.Boolean(), "Report black, frozen and silent. Costs CPU."),
  gstDebug: nullable(Label, "Label only."),
  alias: nullable(Label, "Label only."),
  node: nullable(Label, "Label only."),
  nodes: nullable(Type.Array(Label, { maxItems: 100 }), "Cluster nodes that may run it, best first."),
  schedule: nullable(ScheduleField, SCHEDULE_HELP),
  tags: nullable(Type.Array(Label, { maxItems: 100 }), "Names; replaces the set."),
});

export const NewRouteInput = record({
  ...RouteFields.properties,
  sources: nullable(
    Type.Array(undescribed(ENDPOINT_INPUTS.source, "As for create_source."), {
      maxItems: MAX_ENDPOINTS.source,
    }),
    "The primary first, then backups.",
  ),
  destinations: nullable(
    Type.Array(undescribed(ENDPOINT_INPUTS.destination, "As for create_destination."), {
      maxItems: MAX_ENDPOINTS.destination,
    }),
  ),
});

const Unchanged = nullable(Type.Array(Type.Record(Type.String(), Type.Unknown())), "Only as they were read.");

export const RouteUpdate = record(
  {
    ...undescribed(RouteFields, "").properties,
    updated_at: nullable(Label),
    sources: Unchanged,
    destinations: Unchanged,
  },
  "As for create_route. Fields left out, null or empty stay.",
);
