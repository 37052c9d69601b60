/** A time for which a route is on air, as the clocks of its schedule's zone show it. */
export interface ScheduleWindow {
  /** `18:00` for one that repeats, and `2030-03-01 18:00` for one that does not. */
  start: string;
  /** In the same form. A time of day that is before the start is on the next day. */
  stop: string;
  /** The days on which it starts, such as `daily` or `mon-wed,sat`. Only one that repeats has them. */
  days?: string;
  /** The first and the last date on which it may start. */
  from?: string;
  until?: string;
}

export interface Schedule {
  /** An IANA name. */
  timeZone: string;
  windows: ScheduleWindow[];
}

/** How far a route has followed its schedule. */
export interface ScheduleMark {
  /** When its wanted state was last decided, by the schedule or by anyone. Only a later boundary changes it. */
  at: number;
  /** An edit has opened a window, whose start is due though it is no later than `at`. */
  isOwed?: true;
}

export const MAX_WINDOWS = 100;
