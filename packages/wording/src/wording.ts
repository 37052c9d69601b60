import { HOUR, MINUTE, SECOND } from "./time.ts";

export function duration(ms: number): string {
  if (ms < SECOND) return `${Math.round(ms)} ms`;
  if (ms < 10 * SECOND) return `${Number((ms / SECOND).toFixed(1))} s`;
  const seconds = Math.round(ms / SECOND);
  const minutes = Math.round(ms / MINUTE);
  if (seconds < 60) return `${seconds} s`;
  if (seconds < HOUR / SECOND) return twoUnits(seconds, "min", "s");
  return twoUnits(minutes, "h", "min");
}

function twoUnits(count: number, large: string, small: string): string {
  const whole = `${Math.floor(count / 60)} ${large}`;
  return count % 60 === 0 ? whole : `${whole} ${count % 60} ${small}`;
}

/** Such as `2026-03-01 19:30:05`, in UTC. */
export const clockTime = (time: number | string): string =>
  new Date(time).toISOString().slice(0, 19).replace("T", " ");

export const count = (n: number, one: string, many = `${one}s`): string => `${n} ${n === 1 ? one : many}`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Such as `a, b and 3 more`. Give the `total` where there are more than `names` holds. */
export function firstFew(names: string[], most: number, total = names.length): string {
  const named = names.slice(0, most);
  return named.join(", ") + (total > named.length ? ` and ${total - named.length} more` : "");
}

/** A user's text on one line and of bounded length, so that it cannot pass for another entry. */
export function brief(text: string, maxLength = 60): string {
  const characters = [...text.replace(/[\s\p{Cc}]+/gu, " ").trim()];
  return characters.length > maxLength
    ? `${characters.slice(0, maxLength - 1).join("")}…`
    : characters.join("");
}

export function bitrate(bitsPerSecond: number): string {
  const kilobits = Math.round(bitsPerSecond / 1000);
  return kilobits < 1000 ? `${kilobits} kbit/s` : `${(kilobits / 1000).toFixed(1)} Mbit/s`;
}
