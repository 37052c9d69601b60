import type { DestinationSpec, RouteSpec, SourceSpec } from "@patchbay/srt-engine";
import { linkType } from "../kinds/kinds.ts";
import type { Resolved } from "../kinds/shared/link-type.ts";
import type { Config } from "../model/config.ts";
import { attempt, InvalidError, type Mistake } from "../model/control-error.ts";
import { type Direction, type Endpoint, endpointsOf, type Route } from "../model/route.ts";
import { Network, type NetworkOptions } from "../network/network.ts";
import { otherStreamIds } from "./sharing.ts";

export interface Placed extends Resolved {
  route: Route;
  endpoint: Endpoint;
}

/** What a configuration means on this machine as it is now. */
export interface Plan {
  config: Config;
  network: Network;
  /** By endpoint id, whether or not it is enabled and running. */
  placed: Map<string, Placed>;
  /** By endpoint id, why one has no place: interfaces come and go. It holds up no other. */
  unplaced: Map<string, Mistake>;
  /** By route id, what the engine should be running. */
  specs: Map<string, RouteSpec>;
}

export function planOf(config: Config, options: NetworkOptions): Plan {
  const network = new Network(config.aliases.values(), options);
  const plan: Plan = { config, network, placed: new Map(), unplaced: new Map(), specs: new Map() };
  for (const route of config.routes.values()) {
    for (const endpoint of route.endpoints) {
      const { id, link } = endpoint;
      const resolved = attempt(() => linkType(link.type).resolve(link, id, network, route.id));
      if (resolved instanceof InvalidError) plan.unplaced.set(id, resolved.mistakes[0] as Mistake);
      else plan.placed.set(id, { ...resolved, route, endpoint });
    }
  }
  for (const route of config.routes.values()) {
    if (route.wanted.running) plan.specs.set(route.id, specOf(route, plan));
  }
  return plan;
}

function specOf(route: Route, { placed }: Plan): RouteSpec {
  const specsOf = (direction: Direction) =>
    endpointsOf(route, direction).flatMap(({ id, enabled, programNumber }) => {
      const link = enabled && placed.get(id);
      if (!link) return [];
      const others = otherStreamIds(link, placed);
      return {
        ...link.spec,
        ...(programNumber && { programNumber }),
        ...(others.length > 0 && { otherStreamIds: others }),
      };
    });
  // A type of link is admitted only in the directions for which the engine has its spec.
  const [sources, destinations] = [
    specsOf("source") as SourceSpec[],
    specsOf("destination") as DestinationSpec[],
  ];
  const { id, failover, splice, slate = "off" } = route;
  return {
    id,
    sources,
    destinations,
    failover,
    ...(splice === "off" && { splice }),
    ...(slate !== "off" && { slate: true }),
  };
}

/** Why an endpoint that is enabled was left out of its route's spec. */
export function whyLeftOut({ id, enabled }: Endpoint, plan: Plan): string | undefined {
  const mistake = enabled && plan.unplaced.get(id);
  if (!mistake) return undefined;
  if (mistake.field === "type") return `It ${mistake.message}.`;
  return `Its ${/Host$/.test(mistake.field) ? "local address" : "interface"} ${mistake.message}.`;
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export const isOpen = ({ route, endpoint }: Placed) => route.wanted.running && endpoint.enabled;
