import { Group, SimpleGrid, Text } from "@mantine/core";
import { bitrate, count } from "@patchbay/wording";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { memo } from "react";
import type { Route } from "../api/types.ts";
import { endpointNames } from "../endpoint-names.ts";
import { duration, milliseconds } from "../format.ts";
import { isSpan, refreshMs } from "../period/period.ts";
import type { PeriodChoice } from "../period/use-period.ts";
import { Pending } from "../ui/pending.tsx";
import { readHistory } from "./read-history.ts";
import { bitrateLines, INPUT, linkLines, timeSpan } from "./series.ts";
import { TimeChart } from "./time-chart.tsx";
import { bounded, partOf } from "./zoom.ts";
import type { Zoom } from "./zoom-area.tsx";
import { ZoomButtons } from "./zoom-buttons.tsx";

const percent = (value: number) => `${Number(value.toFixed(2))} %`;

export const RouteCharts = memo(({ route, choice }: { route: Route; choice: PeriodChoice }) => {
  const { period } = choice;
  const { data, error } = useQuery({
    queryKey: ["analytics", route.id, period],
    queryFn: () => readHistory(route.id, period),
    placeholderData: keepPreviousData,
    refetchInterval: refreshMs(period, 5000),
  });
  if (!data || error) return <Pending error={error} />;

  const span = isSpan(period) ? period : timeSpan(data);
  const now = () => Math.max(Date.now(), span.to);
  const zoom: Zoom = {
    to: (start, end) => choice.choose(bounded(partOf(span, start, end), now())),
    reset: () => isSpan(period) && choice.reset(),
  };
  const nameOf = endpointNames(route);
  const ids = [INPUT, ...[...route.sources, ...route.destinations].map(({ id }) => id)];
  const shared = {
    analytics: data,
    span,
    zoom,
    ids,
    nameOf: (id: string) => (id === INPUT ? "Input" : nameOf(id)),
  };
  const [loss, roundTrip] = [linkLines(data, "packet_loss_percent"), linkLines(data, "rtt_ms")];
  const { outages, off_air_ms } = data.summary;
  return (
    <>
      <Group justify="space-between" gap="xs">
        <Text size="sm" fw={600} c={outages > 0 ? "var(--bad)" : "dimmed"}>
          {outages > 0
            ? `${count(outages, "outage")}, ${duration(off_air_ms / 1000)} off air`
            : "No outage in this period"}
        </Text>
        <ZoomButtons zoom={zoom} />
      </Group>
      <TimeChart title="Bitrate" lines={bitrateLines(data)} format={bitrate} least={100_000} {...shared} />
      {roundTrip.size > 0 && (
        <SimpleGrid cols={{ base: 1, md: 2 }} spacing="lg">
          <TimeChart title="Packet loss" lines={loss} format={percent} least={1} {...shared} />
          <TimeChart title="Round trip" lines={roundTrip} format={milliseconds} least={1} {...shared} />
        </SimpleGrid>
      )}
      <Text size="xs" c="dimmed">
        Averages over {duration(data.meta.bucket_ms / 1000)}. Red marks an outage, and a dashed line a switch
        of source. Drag across a chart to zoom. Loss and round trip are measured on SRT links.
      </Text>
    </>
  );
});
