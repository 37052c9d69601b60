import { UNPAGED } from "../api/routes.ts";
import { read } from "../api/tools.ts";
import { type Period, rangeArgs } from "../period/period.ts";
import { toCsv } from "./csv.ts";

export interface Figures {
  percent: number;
  expected_ms: number;
  lost_ms: number;
}

export interface DestinationFigures extends Figures {
  destination_id: string;
  destination_name: string | null;
  no_receiver_ms: number;
}

export interface RouteFigures extends Figures {
  route_id: string;
  route_name: string | null;
  destinations: DestinationFigures[];
}

export interface Report {
  summary: { outages: number; off_air_ms: number; switches: number };
  availability: RouteFigures[];
  meta: { from: string; to: string; warning?: string };
}

export const readReport = (period: Period) =>
  read<Report>("get_incident_report", { ...rangeArgs(period), type: "availability", ...UNPAGED });

export const routeName = ({ route_name }: RouteFigures) => route_name ?? "A deleted route";
export const destinationName = ({ destination_name }: DestinationFigures) =>
  destination_name ?? "A deleted destination";

const HEADINGS = [
  ...["Route", "Destination", "Availability (%)", "In service (s)", "Lost (s)", "No receiver (s)"],
  ...["From (UTC)", "To (UTC)", "Route id", "Destination id"],
];

/** A row for each route, followed by one for each of its destinations. */
export function reportFile({ availability, meta }: Report): File {
  const times = [meta.from, meta.to].map((time) => time.slice(0, 19).replace("T", " "));
  const rowOf = (route: RouteFigures, destination?: DestinationFigures) => {
    const { percent, expected_ms, lost_ms } = destination ?? route;
    return [
      routeName(route),
      destination ? destinationName(destination) : null,
      ...[percent, expected_ms / 1000, lost_ms / 1000],
      destination ? destination.no_receiver_ms / 1000 : null,
      ...times,
      route.route_id,
      destination?.destination_id ?? null,
    ];
  };
  const rows = availability.flatMap((route) => [
    rowOf(route),
    ...route.destinations.map((one) => rowOf(route, one)),
  ]);
  const name = `availability_${meta.from.slice(0, 10)}_${meta.to.slice(0, 10)}.csv`;
  return new File([toCsv([HEADINGS, ...rows])], name, { type: "text/csv;charset=utf-8" });
}
