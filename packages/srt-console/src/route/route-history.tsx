import { lazy } from "react";
import { Activity } from "../activity/activity.tsx";
import type { Route } from "../api/types.ts";
import type { Preset } from "../period/period.ts";
import { PeriodPicker } from "../period/period-picker.tsx";
import { usePeriod } from "../period/use-period.ts";
import { LoadedLater } from "../ui/loaded-later.tsx";
import { Section } from "../ui/section.tsx";

const RouteCharts = lazy(async () => ({ default: (await import("../charts/route-charts.tsx")).RouteCharts }));
const PRESETS: Preset[] = ["30m", "1h", "6h", "24h", "7d", "30d"];

export function RouteHistory({ route }: { route: Route }) {
  const choice = usePeriod(PRESETS, "30m");
  return (
    <Section title="History" actions={<PeriodPicker {...choice} />}>
      <LoadedLater>
        <RouteCharts route={route} choice={choice} />
      </LoadedLater>
      <Activity route={route} period={choice.period} />
    </Section>
  );
}
