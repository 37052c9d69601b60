import { Box, Center, Text, Title, useComputedColorScheme } from "@mantine/core";
import { count } from "@patchbay/wording";
import type { Chart } from "chart.js";
import { useRef } from "react";
import { Line } from "react-chartjs-2";
import type { Span } from "../period/period.ts";
import { chartOptions, PALETTES } from "./chart-options.ts";
import { type Analytics, INPUT, type Lines } from "./series.ts";
import { type Zoom, ZoomArea } from "./zoom-area.tsx";

interface Props {
  title: string;
  lines: Lines;
  format(value: number): string;
  /** The lowest top of the scale, so that noise does not look like a fault. */
  least: number;
  analytics: Analytics;
  span: Span;
  zoom: Zoom;
  /** An endpoint's place here gives it the same colour in every chart. */
  ids: string[];
  nameOf(id: string): string;
}

export function TimeChart({ title, lines, format, least, analytics, span, zoom, ids, nameOf }: Props) {
  const chart = useRef<Chart<"line">>(null);
  const palette = PALETTES[useComputedColorScheme()];
  const { bucket_ms, to } = analytics.meta;
  const datasets = [...lines].map(([id, points]) => {
    // An average belongs in the middle of its time, or a dip would come before its outage.
    const data = points.map(({ x, y }) => ({
      x: Math.min(x + bucket_ms / 2, Math.max(x, Date.parse(to))),
      y,
    }));
    const color = palette.lines[ids.indexOf(id) % palette.lines.length] ?? palette.text;
    const isInput = id === INPUT;
    // Outputs mostly equal the input, so it is drawn as an area behind them.
    const area = isInput && { fill: true, backgroundColor: `${color}26`, order: 1 };
    return { id, label: nameOf(id), data, borderColor: color, backgroundColor: color, ...area };
  });
  const latest = datasets.slice(0, 8).map(({ label, data }) => `${label} ${format(data.at(-1)?.y ?? 0)}`);

  return (
    <Box miw={0}>
      <Title order={3} mb={6}>
        {title}
      </Title>
      <ZoomArea label={title} zoom={zoom} plot={() => chart.current?.chartArea}>
        <Line
          ref={chart}
          aria-label={`${title} chart, with ${count(analytics.outages.length, "outage")}. Latest: ${latest.join(", ")}`}
          datasetIdKey="id"
          data={{ datasets }}
          options={chartOptions({ analytics, span, palette, format, least, lineCount: datasets.length })}
        />
        {datasets.length === 0 && (
          <Center pos="absolute" inset={0}>
            <Text size="sm" c="dimmed" bg="var(--mantine-color-body)" px="xs">
              Nothing measured in this period
            </Text>
          </Center>
        )}
      </ZoomArea>
    </Box>
  );
}
