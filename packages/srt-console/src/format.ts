const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const shortClock = new Intl.DateTimeFormat(undefined, { timeStyle: "short", hourCycle: "h23" });
const day = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

type Time = string | number;

export const clockTime = (time: Time) => clock.format(new Date(time));
export const hourAndMinute = (time: Time) => shortClock.format(new Date(time));
export const dayAndMinute = (time: Time) => `${day.format(new Date(time))}, ${hourAndMinute(time)}`;

/** Today's times leave out the date. */
export function dateTime(time: Time): string {
  const date = day.format(new Date(time));
  return date === day.format() ? clockTime(time) : `${date}, ${clockTime(time)}`;
}

export function bitrate(bitsPerSecond: number): string {
  const kilobits = Math.round(bitsPerSecond / 1000);
  return kilobits < 1000 ? `${kilobits} kbit/s` : `${(kilobits / 1000).toFixed(1)} Mbit/s`;
}

export const milliseconds = (value: number) =>
  `${value < 10 ? Number(value.toFixed(2)) : Math.round(value)} ms`;

export function duration(seconds: number): string {
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7200 ? `${Math.floor(seconds / 60)} min` : `${Math.floor(seconds / 3600)} h`;
}

export const hostAndPort = (host: string, port: string | number) =>
  `${host.includes(":") ? `[${host}]` : host}:${port}`;

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** A key of the gateway's, such as `latency_ms`, as words. */
export const words = (key: string) => key.replaceAll("_", " ");
