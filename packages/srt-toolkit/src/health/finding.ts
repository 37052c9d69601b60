/** Something that an engineer should know about a route. */
export interface Finding {
  code: string;
  /** `error` harms what viewers see now, `warning` may soon, `info` needs no action. */
  severity: "error" | "warning" | "info";
  summary: string;
  evidence: string;
  fix: string | null;
  /** The value to give the endpoint's `latency`, where that is the fix. */
  advised_latency_ms?: number;
}

export function bitrate(bytesPerSecond: number): string {
  const kilobits = (bytesPerSecond * 8) / 1000;
  return kilobits < 1000 ? `${Math.round(kilobits)} kbit/s` : `${(kilobits / 1000).toFixed(1)} Mbit/s`;
}

export function duration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}
