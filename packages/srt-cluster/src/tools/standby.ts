import { attempt, type Endpoint, InvalidError, linkType, Network } from "@patchbay/srt-control";
import { hostAndPort } from "@patchbay/srt-engine/model";
import type { Middleware } from "@patchbay/tool-registry";
import { isForwarded } from "../here/own-calls.ts";
import { Named, type Node, named } from "../nodes/node.ts";
import { Board } from "../placement/board.ts";
import { standbyOf } from "../placement/orphans.ts";
import type { Layout } from "../store/layout.ts";

interface ConnectInfo {
  route_id: string;
  /** A recording has no address. */
  endpoints: { endpoint_id: string; host: string | null; port: number | null }[];
}

/** Adds to `get_connect_info` the route's node, and where each endpoint would be after a takeover. */
export function namingStandby(readLayout: () => Promise<Layout>): Middleware {
  return async ({ tool, context }, next) => {
    const outcome = await next();
    if (!outcome.ok || tool.name !== "get_connect_info" || isForwarded(context.caller)) return outcome;
    const { data: info, ...envelope } = outcome.data as { data: ConnectInfo };
    const layout = await readLayout();
    const route = layout.config.routes.get(info.route_id);
    if (!route) return outcome;
    const board = new Board(layout.config, layout, layout.placements.values());
    const [home, standby] = [board.homeOf(route), standbyOf(board, route)];

    function standbyEnd({ link, direction }: Endpoint, node: Node) {
      const network = new Network(layout.config.aliases.values(), node.network ?? {});
      const end = attempt(() => linkType(link.type).farEnd(link, direction, network));
      if (end instanceof InvalidError || !end.host) return null;
      return { node: node.name, host: end.host, port: end.port };
    }
    const endpoints = info.endpoints.map((shown) => {
      const endpoint = route.endpoints.find(({ id }) => id === shown.endpoint_id);
      return { ...shown, standby: endpoint && standby ? standbyEnd(endpoint, standby) : null };
    });
    const changes = endpoints.flatMap(({ standby: end, host, port }) => {
      if (!end || !host || !port) return [];
      const [now, then] = [hostAndPort({ host, port }), hostAndPort(end)];
      return now === then ? [] : [`${now} then becomes ${then}.`];
    });
    const isLeaving = home && !route.wanted.running && (home.state !== "up" || home.isDraining);
    const sentences = [
      home && `The route is on ${named(home.name)}.`,
      isLeaving && "That node takes no routes now, so it will start on its standby.",
      standby ? `${Named(standby.name)} is its standby.` : "No other node could take it over now.",
      ...changes,
    ];
    const data = { ...info, node: home?.name ?? null, standby_node: standby?.name ?? null, endpoints };
    const text = { type: "text", text: sentences.filter(Boolean).join(" ") } as const;
    return { ...outcome, data: { ...envelope, data }, display: [...(outcome.display ?? []), text] };
  };
}
