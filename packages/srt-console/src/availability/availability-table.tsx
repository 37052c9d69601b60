import { Anchor, Text } from "@mantine/core";
import { Link } from "wouter";
import { duration } from "../format.ts";
import { type Period, periodParams } from "../period/period.ts";
import { routePath } from "../route-path.ts";
import { DataTable } from "../tables/data-table.tsx";
import { useFirstFew } from "../ui/use-first-few.tsx";
import {
  type DestinationFigures,
  destinationName,
  type Figures,
  type RouteFigures,
  routeName,
} from "./report.ts";

const length = (ms: number) => (ms > 0 ? duration(ms / 1000) : "–");

function Percent({ percent }: Figures) {
  const tone = percent === 100 ? "good" : percent >= 99.9 ? "warning" : "bad";
  return (
    <Text span inherit fw={650} data-tone={tone} c="var(--tone)" style={{ whiteSpace: "nowrap" }}>
      {percent === 100 ? 100 : percent.toFixed(3)} %
    </Text>
  );
}

function Destinations({ destinations }: { destinations: DestinationFigures[] }) {
  const { shown, toggle } = useFirstFew(destinations, 3);
  return (
    <>
      {shown.map((one) => (
        <div key={one.destination_id}>
          <Percent {...one} /> {destinationName(one)}
          {one.no_receiver_ms >= 1000 && (
            <Text span inherit c="dimmed">
              , no receiver for {length(one.no_receiver_ms)}
            </Text>
          )}
        </div>
      ))}
      {toggle}
    </>
  );
}

/** `history` is the query that shows the same period on the route's page. */
type Row = RouteFigures & { history: URLSearchParams };

const COLUMNS = {
  Route: (route: Row) => (
    <Anchor component={Link} href={`${routePath({ id: route.route_id })}?${route.history}`} inherit>
      {routeName(route)}
    </Anchor>
  ),
  Availability: (route: Row) => <Percent {...route} />,
  "Off air": ({ lost_ms }: Row) => length(lost_ms),
  "In service": ({ expected_ms }: Row) => length(expected_ms),
  Destinations: ({ destinations }: Row) => <Destinations destinations={destinations} />,
};

export function AvailabilityTable({ routes, period }: { routes: RouteFigures[]; period: Period }) {
  const { shown, toggle } = useFirstFew(routes, 100);
  const history = new URLSearchParams(periodParams(period));
  return (
    <>
      <DataTable
        label="Availability"
        rows={shown.map((route) => ({ ...route, history }))}
        keyOf={({ route_id }) => route_id}
        empty="No route was in service in this period."
        columns={COLUMNS}
      />
      {toggle}
    </>
  );
}
