import { Box, Center, Text, Title, useComputedColorScheme } from "@mantine/core";
import { Line } from "react-chartjs-2";
import { chartOptions, PALETTES } from "./chart-options.ts";
import { type Analytics, INPUT, type Lines } from "./series.ts";

interface Props {
  title: string;
  lines: Lines;
  format(value: number): string;
  /** The lowest top of the scale, so that noise does not look like a fault. */
  least: number;
  analytics: Analytics;
  /** An endpoint's place here gives it the same colour in every chart. */
  ids: string[];
  nameOf(id: string): string;
}

export function TimeChart({ title, lines, format, least, analytics, ids, nameOf }: Props) {
  const palette = PALETTES[useComputedColorScheme()];
  const datasets = [...lines].map(([id, data]) => {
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
      <Box h={200} pos="relative">
        {datasets.length > 0 ? (
          <Line
            aria-label={`${title} chart. Latest: ${latest.join(", ")}`}
            datasetIdKey="id"
            data={{ datasets }}
            options={chartOptions({ analytics, palette, format, least, lineCount: datasets.length })}
          />
        ) : (
          <Center h="100%" bg="var(--page)" bdrs="md">
            <Text size="sm" c="dimmed">
              Nothing measured in this period
            </Text>
          </Center>
        )}
      </Box>
    </Box>
  );
}
