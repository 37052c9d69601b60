import {
  Chart,
  type ChartOptions,
  Filler,
  Legend,
  LinearScale,
  LineElement,
  PointElement,
  Tooltip,
} from "chart.js";
import annotations from "chartjs-plugin-annotation";
import { dateTime } from "../format.ts";
import type { Span } from "../period/period.ts";
import { theme } from "../ui/theme.ts";
import { type Analytics, tickLabel, timeTicks } from "./series.ts";

Chart.register(LinearScale, LineElement, PointElement, Filler, Legend, Tooltip, annotations);
Chart.defaults.font.family = theme.fontFamily;
Chart.defaults.font.size = 11;

/** No line is red or green, which mean health elsewhere on the page. */
export const PALETTES = {
  light: {
    text: "#596170",
    grid: "#e8ebf0",
    outage: "#c01f26",
    lines: ["#4263eb", "#0c8599", "#d9730d", "#ae3ec9", "#7a6a00", "#c2255c"],
  },
  dark: {
    text: "#9ba3b1",
    grid: "#262b35",
    outage: "#ff6b6b",
    lines: ["#748ffc", "#3bc9db", "#ffa94d", "#da77f2", "#e6d15a", "#f783ac"],
  },
};

const MOST_IN_LEGEND = 8;

interface Settings {
  analytics: Analytics;
  span: Span;
  palette: (typeof PALETTES)["light"];
  format(value: number): string;
  least: number;
  lineCount: number;
}

export function chartOptions({
  analytics,
  span,
  palette,
  format,
  least,
  lineCount,
}: Settings): ChartOptions<"line"> {
  const { text: color, grid } = palette;
  const axis = { type: "linear", grid: { color: grid }, border: { display: false } } as const;
  const switches = analytics.switches.map(({ ts }) => ({
    type: "line" as const,
    scaleID: "x",
    value: Date.parse(ts),
    borderColor: color,
    borderWidth: 1,
    borderDash: [4, 4],
  }));
  // The border keeps a short outage in sight on a long period.
  const outages = analytics.outages.map(({ from, to }) => ({
    type: "box" as const,
    xMin: from,
    xMax: to,
    backgroundColor: `${palette.outage}33`,
    borderColor: `${palette.outage}99`,
    borderWidth: 1,
    adjustScaleRange: false,
  }));
  return {
    animation: false,
    maintainAspectRatio: false,
    // A missing bucket is a time when nothing ran, so the line breaks there.
    spanGaps: analytics.meta.bucket_ms * 1.5,
    elements: {
      line: { borderWidth: 1.75 },
      point: { radius: analytics.points.length < 20 ? 2 : 0.9, borderWidth: 0, hoverRadius: 4 },
    },
    interaction: { mode: "nearest", axis: lineCount > MOST_IN_LEGEND ? "xy" : "x", intersect: false },
    scales: {
      x: {
        ...axis,
        min: span.from,
        max: span.to,
        afterBuildTicks(scale) {
          scale.ticks = timeTicks(scale.min, scale.max, Math.max(4, scale.chart.width / 100)).map(
            (value) => ({ value }),
          );
        },
        ticks: {
          color,
          maxRotation: 0,
          callback: (value, _, [first, second]) =>
            tickLabel(Number(value), Number(second?.value) - Number(first?.value)),
        },
      },
      y: {
        ...axis,
        min: 0,
        suggestedMax: least,
        grace: "5%",
        ticks: { color, maxTicksLimit: 5, callback: (value) => format(Number(value)) },
      },
    },
    plugins: {
      annotation: { annotations: [...outages, ...switches] },
      legend: {
        display: lineCount <= MOST_IN_LEGEND,
        position: "bottom",
        align: "start",
        labels: { color, boxWidth: 8, boxHeight: 8 },
      },
      tooltip: {
        callbacks: {
          title: ([item]) => dateTime(item?.parsed.x ?? 0),
          label: ({ dataset, parsed }) => ` ${dataset.label}: ${format(parsed.y ?? 0)}`,
        },
      },
    },
  };
}
