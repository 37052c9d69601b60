import { onlyRoutes } from "./only-routes.ts";
import type { OwnRoute, Records } from "./records.ts";

/** The records of some routes alone. History goes with a route as it is now, so a deleted one's is in nobody's. */
export function recordsWithin(records: Records, routes: OwnRoute[]): Records {
  const { db, names, metrics, failures, node, nodeName, breaks } = records;
  const own = new Map(routes.map((route) => [route.id, route]));
  const others = [...names.routes.values()].filter(({ id }) => !own.has(id));
  const hidden = new Set(others.flatMap((route) => [route, ...route.endpoints].map(({ id }) => id)));
  return {
    own,
    failures,
    node,
    nodeName,
    breaks:
      breaks && (async (...asked) => new Map([...(await breaks(...asked))].filter(([id]) => own.has(id)))),
    db: onlyRoutes(db, new Set(own.keys())),
    names: {
      routes: new Map([...names.routes].filter(([id]) => own.has(id))),
      async lookUp(ids) {
        const nameOf = await names.lookUp(ids);
        return (id, at) => (hidden.has(id ?? "") ? null : nameOf(id, at));
      },
    },
    metrics: {
      store: metrics.store,
      get failure() {
        return metrics.failure;
      },
      // The store is asked either way, so that one which is away fails for a hidden route as for any other.
      read: (query) => metrics.read(own.has(query.owner) ? query : { ...query, owner: "nobody" }),
    },
  };
}
