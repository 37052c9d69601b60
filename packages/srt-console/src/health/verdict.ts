import type { RouteSummary } from "@patchbay/srt-toolkit";
import { capitalised } from "@patchbay/wording";
import type { EndpointHealth, Finding } from "../api/types.ts";

export type Tone = "good" | "warning" | "bad" | "neutral";

export interface Verdict {
  label: string;
  tone: Tone;
}

/** What everything shows while the gateway is lost. */
export const UNKNOWN: Verdict = { label: "Unknown", tone: "neutral" };

/** Worst first. */
export const HEALTHS: Record<string, Verdict> = {
  down: { label: "Down", tone: "bad" },
  degraded: { label: "Degraded", tone: "warning" },
  test: { label: "Test signal", tone: "warning" },
  ok: { label: "On air", tone: "good" },
  stopped: { label: "Stopped", tone: "neutral" },
};

export const SEVERITY_TONES: Record<Finding["severity"], Tone> = {
  error: "bad",
  warning: "warning",
  info: "neutral",
};

export const isOnAir = ({ status }: RouteSummary) => status === "processing";

/** A key of `HEALTHS`. */
export const stateOf = ({ test_signal, health }: RouteSummary): string => (test_signal ? "test" : health);

export function routeVerdict(route: RouteSummary, lost: boolean): Verdict {
  if (lost) return UNKNOWN;
  return HEALTHS[stateOf(route)] ?? UNKNOWN;
}

/** An endpoint's state, in the colour of the worst that the gateway found there. */
export function endpointVerdict({ state }: EndpointHealth, [worst]: Finding[]): Verdict {
  const untroubled = state === "flowing" ? "good" : "neutral";
  const tone = worst && worst.severity !== "info" ? SEVERITY_TONES[worst.severity] : untroubled;
  return { label: capitalised(state), tone };
}
