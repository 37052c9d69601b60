import { Group, Text } from "@mantine/core";
import type { RouteSummary } from "@patchbay/srt-toolkit";
import { CalendarClock } from "lucide-react";
import { dayAndMonth, hourAndMinute } from "../format.ts";

function Line({ size, children }: { size: "xs" | "sm"; children: string }) {
  return (
    <Group gap={6} wrap="nowrap" align="start" c="dimmed">
      <CalendarClock
        size={14}
        role="img"
        aria-label="Schedule"
        style={{ flex: "none", marginTop: size === "sm" ? 3 : 1 }}
      />
      <Text size={size}>{children}</Text>
    </Group>
  );
}

/** The gateway's own sentences, in the schedule's zone. */
export function ScheduleLine({ route: { schedule_status } }: { route: RouteSummary }) {
  return schedule_status ? <Line size="sm">{schedule_status.text}</Line> : null;
}

/** Only what will change the route next, in the browser's zone. */
export function NextStep({ route }: { route: RouteSummary }) {
  const { next_start, next_stop } = route.schedule_status ?? {};
  const isStopped = route.status === "stopped";
  const at = isStopped ? next_start : next_stop;
  // A start that is overdue has its finding.
  if (!at || (isStopped && route.health === "down")) return null;
  const step = isStopped ? "Starts" : route.protected ? "Window ends" : "Stops";
  return <Line size="xs">{`${step} ${dayAndMonth(at)}, ${hourAndMinute(at)}`}</Line>;
}
