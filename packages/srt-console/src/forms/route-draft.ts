import type { ChangeEvent } from "react";
import type { Route } from "../api/types.ts";
import { isScheduleInput, type ScheduleDraft, scheduleDraftOf } from "../schedule/schedule-draft.ts";

export const FAILOVER_MODES = {
  passive: "Fail over, and stay on the backup",
  active: "Fail over, and return to the primary",
  merge: "Merge copies of one stream",
  disabled: "Switch only by hand",
};

export const NEW_ROUTE = {
  name: "",
  tags: [] as string[],
  nodes: [] as string[],
  enabled: false,
  protected: false,
  watch_picture: false,
  backup_mode: "passive",
  backup_switch_after_ms: "",
  backup_cooldown_ms: "",
  backup_primary_stable_ms: "",
  backup_merge_window_ms: "",
  splice: "auto",
  slate: "off",
  schedule: "" as ScheduleDraft,
};

/** A route's own fields as its form holds them. */
export type RouteDraft = typeof NEW_ROUTE;

export function routeDraftOf(route: Route): RouteDraft {
  return {
    name: route.name,
    tags: route.tags,
    nodes: route.nodes ?? [],
    enabled: route.enabled,
    protected: route.protected,
    watch_picture: route.watch_picture,
    backup_mode: route.backup_mode,
    backup_switch_after_ms: String(route.backup_switch_after_ms),
    backup_cooldown_ms: String(route.backup_cooldown_ms),
    backup_primary_stable_ms: String(route.backup_primary_stable_ms),
    backup_merge_window_ms: String(route.backup_merge_window_ms),
    splice: route.splice,
    slate: route.slate,
    schedule: scheduleDraftOf(route),
  };
}

export function routeInputFor(path: string, { slate }: RouteDraft, showsFailover = true): string | undefined {
  const [field = ""] = path.split(".");
  if (field === "schedule") return isScheduleInput(path) ? path : undefined;
  if (slate === "image" && ["slate", "image"].includes(field)) return "image";
  return field in NEW_ROUTE && (showsFailover || !field.startsWith("backup_")) ? field : undefined;
}

type Switch = "enabled" | "protected" | "watch_picture";

export interface RouteFieldProps {
  draft: RouteDraft;
  onChange(draft: RouteDraft): void;
  errors: Record<string, string>;
}

/** The props that tie an input to a field of the draft. */
export function binders({ draft, onChange, errors }: RouteFieldProps) {
  return {
    text: (field: Exclude<keyof RouteDraft, "tags" | "nodes" | "schedule" | Switch>) => ({
      value: draft[field],
      error: errors[field],
      onChange: (event: ChangeEvent<{ value: string }>) =>
        onChange({ ...draft, [field]: event.target.value }),
    }),
    check: (field: Switch) => ({
      checked: draft[field],
      error: errors[field],
      onChange: (event: ChangeEvent<HTMLInputElement>) =>
        onChange({ ...draft, [field]: event.target.checked }),
    }),
  };
}
