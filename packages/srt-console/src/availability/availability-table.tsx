import { Anchor, Text } from "@mantine/core";
import { Link } from "wouter";
import { duration } from "../format.ts";
import { type Period, periodParams } from "../period/period.ts";
import { plainWords } from "../plain-words.ts";
import { routePath } from "../route-path.ts";
import { DataTable } from "../tables/data-table.tsx";
import { useFirstFew } from "../ui/use-first-few.tsx";
import { type DestinationFigures, destinationName, type Figures, type RouteFigures, routeName } from "./report.ts";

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
          <Percent {...one} /> {plainWords(destinationName(one))}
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

export function AvailabilityTable({ routes, period }: { routes: RouteFigures[]; period: Period }) {
  const { shown, toggle } = useFirstFew(routes, 100);
  const history = new URLSearchParams(periodParams(period));
  return (
    <>
      <DataTable
        label="Availability"
        rows={shown}
        keyOf={({ route_id }) => route_id}
        empty="No route was in service in this period."
        columns={{
          Route: (route) => (
            <Anchor component={Link} href={`${routePath({ id: route.route_id })}?${history}`} inherit>
              {routeName(route)}
            </Anchor>
          ),
          Availability: (route) => <Percent {...route} />,
          "Off air": ({ lost_ms }) => length(lost_ms),
          "In service": ({ expected_ms }) => length(expected_ms),
          Destinations: ({ destinations }) => <Destinations destinations={destinations} />,
        }}
      />
      {toggle}
    </>
  );
}
