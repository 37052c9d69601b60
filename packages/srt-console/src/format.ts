const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const shortClock = new Intl.DateTimeFormat(undefined, { timeStyle: "short", hourCycle: "h23" });
const day = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const shortDay = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short" });

type Time = string | number;

export const clockTime = (time: Time) => clock.format(new Date(time));
export const hourAndMinute = (time: Time) => shortClock.format(new Date(time));
export const dayAndMonth = (time: Time) => shortDay.format(new Date(time));
export const dayAndMinute = (time: Time) => `${day.format(new Date(time))}, ${hourAndMinute(time)}`;

/** Today's times leave out the date. */
export function dateTime(time: Time): string {
  const date = day.format(new Date(time));
  return date === day.format() ? clockTime(time) : `${date}, ${clockTime(time)}`;
}

export const milliseconds = (value: number) =>
  `${value < 10 ? Number(value.toFixed(2)) : Math.round(value)} ms`;

const UNITS = { d: 86_400, h: 3600, min: 60, s: 1 };

/** In its two largest units, such as "2 h 5 min". */
export function duration(seconds: number): string {
  if (seconds < 10) return `${Number(seconds.toFixed(seconds < 1 ? 3 : 1))} s`;
  let left = Math.round(seconds);
  const parts = Object.entries(UNITS).map(([unit, length]) => {
    const count = Math.floor(left / length);
    left -= count * length;
    return count > 0 && `${count} ${unit}`;
  });
  const first = parts.findIndex(Boolean);
  return parts
    .slice(first, first + 2)
    .filter(Boolean)
    .join(" ");
}

export function size(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${(bytes / 1000 ** power).toFixed(power < 2 ? 0 : 1)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

export const hostAndPort = (host: string, port: string | number) =>
  `${host.includes(":") ? `[${host}]` : host}:${port}`;

/** A key of the gateway's, such as `latency_ms`, as words. */
export const words = (key: string) => key.replaceAll("_", " ");
