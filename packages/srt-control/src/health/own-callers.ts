import type { EndpointSnapshot } from "@patchbay/srt-engine";
import { type Actor, maySee } from "../model/actor.ts";
import type { Endpoint, Route } from "../model/route.ts";
import type { RouteView } from "../model/view.ts";

const portOf = ({ link }: Endpoint) => (link.type === "srt-listener" ? link.listenPort : undefined);

export const hasUnknownCallers = ({ live }: RouteView): boolean =>
  [live?.sources ?? [], live?.destinations ?? []].flat().some(({ unknownCallers }) => unknownCallers?.length);

/** Takes out of views the unknown callers of a port that is shared with a hidden route, whose cameras they may be. */
export function withOwnCallers(actor: Actor | undefined, all: Iterable<Route>) {
  const hidden = actor?.tags ? [...all].filter((route) => !maySee(actor, route)) : [];
  const shared = new Set(hidden.flatMap(({ endpoints }) => endpoints.flatMap((one) => portOf(one) ?? [])));
  return <View extends RouteView>(view: View): View => {
    const { route, live } = view;
    if (!live || shared.size === 0) return view;
    const ids = new Set(route.endpoints.filter((one) => shared.has(portOf(one) ?? 0)).map(({ id }) => id));
    const strip = <One extends EndpointSnapshot>(one: One): One =>
      ids.has(one.id) ? { ...one, unknownCallers: [] } : one;
    return {
      ...view,
      live: { ...live, sources: live.sources.map(strip), destinations: live.destinations.map(strip) },
    };
  };
}
