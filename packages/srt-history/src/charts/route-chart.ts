import { brief, clockTime, count, duration } from "@patchbay/wording";
import { readOutages, readSwitches } from "../queries/incident-rows.ts";
import { type Range, type RangeArgs, resolveRange } from "../queries/range.ts";
import type { Records } from "../queries/records.ts";
import { recordedRouteName } from "../queries/route-name.ts";
import { readRouteSeries } from "../queries/route-series.ts";
import { type ChartModel, chartLines, chooseEndpoints, peakOf } from "./chart-model.ts";

/** About two pixels a point. */
const MAX_POINTS = 480;
const MAX_MARKS = 200;

export async function routeChart(records: Records, args: RangeArgs & { route_id: string }) {
  const { model, data } = await prepareChart(records, args.route_id, resolveRange(args));
  const heading = `${model.title}, ${model.subtitle}.`;
  if (model.lines.length === 0)
    return { data, text: `${heading} Nothing was recorded: the route did not run.` };
  // The canvas is 35 MB of native code, which a gateway that draws no chart should not load.
  const { drawChart } = await import("./draw-chart.ts");
  return { data, text: `${heading} ${describe(data)}`, png: await drawChart(model) };
}

async function prepareChart(records: Records, routeId: string, range: Range) {
  const routeName = await recordedRouteName(records, routeId);
  const { samples, meta } = await readRouteSeries(records, routeId, range, MAX_POINTS);
  const outages = await readOutages(records.db, { range, routeId, limit: MAX_MARKS });
  const switches = await readSwitches(records.db, { range, routeId, limit: MAX_MARKS });
  const nameOf = await records.names.lookUp([
    ...samples.map(({ entity }) => entity),
    ...switches.rows.map((row) => row.to_source_id),
  ]);

  const now = Date.now();
  const lines = chartLines(samples, meta.bucket_ms, { from: range.from, to: Math.min(range.to, now) });
  const { shown, hidden } = chooseEndpoints(samples, lines, nameOf);
  const legend = [{ entity: "", label: "Active source" }, ...shown];
  const notes = [
    `${clockTime(range.from)} to ${clockTime(range.to)} UTC`,
    `averages over ${duration(meta.bucket_ms)}`,
    hidden > 0 && `${count(hidden, "more endpoint")} not drawn`,
    Math.max(outages.total, switches.total) > MAX_MARKS &&
      `only the last ${MAX_MARKS} switches and outages marked`,
  ];
  const model: ChartModel = {
    ...range,
    title: brief(routeName),
    subtitle: notes.filter(Boolean).join(", "),
    legend,
    lines: lines.filter((line) => legend.some(({ entity }) => entity === line.entity)),
    switches: switches.rows.reverse().map(({ at, to_source_id }) => {
      return { at, label: `to ${brief(nameOf(to_source_id) ?? "another source", 24)}` };
    }),
    outages: outages.rows.map(({ at, ended_at }) => ({
      from: Math.max(at, range.from),
      to: Math.min(ended_at ?? now, range.to),
    })),
  };
  const data = {
    route_id: routeId,
    route_name: routeName,
    peak_input_mbps: peakOf(lines, "bitrate", ""),
    peak_loss_percent: peakOf(lines, "loss"),
    peak_dropped_packets_per_sec: peakOf(lines, "dropped"),
    peak_rtt_ms: peakOf(lines, "rtt"),
    switches: switches.count,
    outages: outages.count,
    meta,
  };
  return { model, data };
}

function describe(data: Awaited<ReturnType<typeof prepareChart>>["data"]): string {
  const figure = (label: string, value: number | null, unit: string) =>
    value === null ? [] : `${label} ${Number(value.toPrecision(3))} ${unit}`;
  const peaks = [
    figure("input", data.peak_input_mbps, "Mbit/s"),
    figure("loss", data.peak_loss_percent, "%"),
    figure("not recovered", data.peak_dropped_packets_per_sec, "packets/s"),
    figure("round trip", data.peak_rtt_ms, "ms"),
  ];
  const marks = `${count(data.switches, "switch", "switches")}, ${count(data.outages, "outage")}.`;
  return [`Peaks: ${peaks.flat().join(", ")}.`, marks, data.meta.warning ?? []].flat().join(" ");
}
