import { useMemo } from "react";
import { useSearchParams } from "wouter";
import { type Period, type Preset, periodParams, readPeriod } from "./period.ts";

export interface PeriodChoice {
  period: Period;
  presets: Preset[];
  /** The address names a period that cannot be read, and the usual one is shown. */
  isUnreadable: boolean;
  choose(period: Period): void;
  reset(): void;
}

/** The period that a page shows. It lives in the address, so that it can be sent on, and Back undoes a zoom. */
export function usePeriod(presets: Preset[], usual: Preset): PeriodChoice {
  const [params, setParams] = useSearchParams();
  return useMemo(() => {
    const named = readPeriod(params, presets);
    const others = [...params].filter(([name]) => name !== "from" && name !== "to");
    return {
      period: named ?? usual,
      presets,
      isUnreadable: named === undefined,
      // A span leaves the preset in the address, for a reset to return to.
      choose: (period) => setParams({ ...Object.fromEntries(others), ...periodParams(period) }),
      reset: () => setParams(others),
    };
  }, [params, setParams, presets, usual]);
}
