import type { Alias } from "@patchbay/srt-control";
import { Network, type RouteSummary, type RouteView } from "@patchbay/srt-control";
import type { PlacedView } from "@patchbay/srt-control/placement";
import type { RouteSnapshot } from "@patchbay/srt-engine";
import { Named, type Node } from "../nodes/node.ts";
import type { Sighting } from "../peers/calls.ts";

/** Stands in where no engine has said how a running route is, which must not read as stopped. */
const blank = (id: string, status: RouteSnapshot["status"]) =>
  ({
    id,
    status,
    at: Date.now(),
    activeSourceId: null,
    sources: [],
    destinations: [],
    injecting: false,
    overloaded: false,
    shedPackets: 0,
    setAside: null,
  }) as unknown as RouteSnapshot;

function whyUnseen(node: Node | undefined): RouteSummary["findings"][number] {
  const ofRoute = { severity: "error", endpoint_id: null, endpoint: null } as const;
  if (node?.state === "up") {
    return {
      ...ofRoute,
      code: "node_unreachable",
      summary: `${Named(node.name)} runs the route and does not answer, so it may or may not be on air.`,
      evidence: "The node has died, is cut off, or is restarting its control plane.",
      fix: "Ask again in a few seconds. If the node has died, another takes the route over.",
    };
  }
  return {
    ...ofRoute,
    code: "no_node",
    summary: "No node runs the route.",
    evidence: node ? `${Named(node.name)} is down, and no other has taken it.` : "It has not been placed.",
    fix: "Start one of its nodes, or add to its nodes. Try a move (move_route) to learn why a node cannot take it.",
  };
}

/** A route as its node sees it. `sighting` is undefined where that has not answered. */
export function placedView(
  view: RouteView,
  node: Node | undefined,
  sighting: Sighting | undefined,
  aliases: Iterable<Alias>,
): PlacedView {
  const { id, wanted } = view.route;
  const network = new Network(aliases, node?.network ?? {});
  const placed = { ...view, node: node?.name ?? null };
  if (sighting?.live || (sighting && !wanted.running))
    return { ...placed, live: sighting.live, elsewhere: { network, summary: sighting.summary } };
  if (!wanted.running) return { ...placed, live: undefined, elsewhere: { network } };
  // Its node is about to open it.
  if (sighting)
    return { ...placed, live: blank(id, "starting"), elsewhere: { network, summary: { findings: [] } } };
  const live = blank(id, node?.state === "up" ? "restarting" : "failed");
  return { ...placed, live, elsewhere: { network, summary: { findings: [whyUnseen(node)] } } };
}
