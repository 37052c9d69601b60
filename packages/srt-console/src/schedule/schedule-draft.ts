import type { Route } from "../api/types.ts";

export type WindowDraft = Record<"start" | "stop" | "days" | "from" | "until", string>;

/** Empty for a route with none, as an emptied input is, so that a save clears it. */
export type ScheduleDraft = { time_zone: string; windows: WindowDraft[] } | "";

/** As `days`, it has the gateway insist on a date. */
export const ONCE = "once";

export const newWindow = (days: string): WindowDraft => ({ start: "", stop: "", days, from: "", until: "" });

export function scheduleDraftOf({ schedule }: Route): ScheduleDraft {
  if (!schedule) return "";
  const windows = (schedule.windows ?? []).map((window) => Object.assign(newWindow(ONCE), window));
  return { time_zone: schedule.time_zone ?? "", windows };
}

/** The inputs are named as the gateway's fields are. */
export const isScheduleInput = (path: string) =>
  /^schedule\.(time_zone|windows\.\d+\.(start|stop|days|from|until))$/.test(path);
