import { brief, duration, SECOND } from "@patchbay/wording";
import type { NameOf } from "../events/names.ts";
import { bytesOf, firstThatFit, RESULT_BYTES } from "../queries/fit.ts";
import type { RouteTimes } from "../queries/service-times.ts";
import { availability } from "./availability.ts";
import { stretchesOf, type Window, without } from "./stretches.ts";

const NAMED_IN_TEXT = 5;
const MOST = { routes: 100, destinations: 150, destinationsOfEach: 5, bytes: RESULT_BYTES / 2 };

/** Worst first, since a long list is cut short. A route is as bad as its worst destination. */
export function availabilityRecords(
  routes: Map<string, RouteTimes>,
  windows: readonly Window[],
  breaks?: Map<string, Window[]>,
) {
  const records = [...routes].flatMap(([route_id, times]) => {
    const route = availability(
      times,
      without(stretchesOf(windows), stretchesOf(breaks?.get(route_id) ?? [])),
    );
    route?.destinations.sort((a, b) => a.percent - b.percent);
    return route ? { route_id, ...route, destinations_total: route.destinations.length } : [];
  });
  const worstOf = (route: (typeof records)[number]) =>
    Math.min(route.percent, route.destinations[0]?.percent ?? 100);
  return records.sort((a, b) => worstOf(a) - worstOf(b));
}

type Measured = ReturnType<typeof availabilityRecords>;

export function worstOfMany(routes: Measured): Measured {
  const most = Math.max(MOST.destinationsOfEach, Math.floor(MOST.destinations / routes.length));
  return routes
    .slice(0, MOST.routes)
    .map((route) => ({ ...route, destinations: route.destinations.slice(0, most) }));
}

export function withNames(routes: Measured, nameOf: NameOf, bytes = MOST.bytes) {
  const named = routes.map(({ route_id, destinations, ...route }) => {
    const record = { route_id, route_name: nameOf(route_id), ...route };
    const all = destinations.map((one) => ({ ...one, destination_name: nameOf(one.destination_id) }));
    return { ...record, destinations: firstThatFit(all, bytes - 2 * bytesOf(record)) };
  });
  return firstThatFit(named, bytes);
}

/** One line for each of the worst routes. */
export function describeAvailability(routes: ReturnType<typeof withNames>, total: number): string[] {
  const lines = routes.slice(0, NAMED_IN_TEXT).map((route) => {
    const named = route.destinations.slice(0, NAMED_IN_TEXT).map((one) => {
      const idle = one.no_receiver_ms >= SECOND ? ` (no receiver for ${duration(one.no_receiver_ms)})` : "";
      return `"${brief(one.destination_name ?? one.destination_id)}" ${one.percent}%${idle}`;
    });
    const unnamed = route.destinations_total - named.length;
    const more = unnamed > 0 ? `, and ${unnamed} more that did no worse` : "";
    const destinations = named.length > 0 ? ` Destinations: ${named.join(", ")}${more}.` : "";
    return `Availability of "${brief(route.route_name ?? route.route_id)}": ${route.percent}% of ${duration(route.expected_ms)}.${destinations}`;
  });
  return total > lines.length
    ? [...lines, `The other routes in service, ${total - lines.length}, did no worse.`]
    : lines;
}
