import { isDeepStrictEqual } from "node:util";
import {
  assertNone,
  type Config,
  ControlError,
  InvalidError,
  type Mistake,
  type Route,
} from "@patchbay/srt-control";
import type { Node, Roll } from "../nodes/node.ts";
import type { Board } from "./board.ts";
import { mayRun, ranked, takesRoutes } from "./choose.ts";

export const knownNodes = ({ nodes }: Roll): string => `The nodes are: ${[...nodes.keys()].join(", ")}.`;

export function noNodeFor({ name, nodes }: Route): ControlError {
  const which = nodes?.length ? `Of its nodes (${nodes.join(", ")}), none` : "No node";
  const message = `Route ${JSON.stringify(name)} has nowhere to go. ${which} is up and taking routes: see list_nodes.`;
  return new ControlError("no_node", message);
}

/** Finds a node for each route that a command made, or that no longer suits its own. */
export function placeEdited(board: Board, before: Config): void {
  const mistakes: Mistake[] = [];
  for (const route of board.config.routes.values()) {
    const old = before.routes.get(route.id);
    try {
      if (route !== old) place(board, route, old);
    } catch (error) {
      if (error instanceof ControlError) error.routeId = route.id;
      if (!(error instanceof InvalidError)) throw error;
      mistakes.push(...error.all.map((mistake) => ({ ...mistake, routeId: route.id })));
    }
  }
  assertNone(mistakes);
}

function place(board: Board, route: Route, old: Route | undefined): void {
  const unknown = route.nodes?.find((name) => !board.roll.nodes.has(name) && !old?.nodes?.includes(name));
  if (unknown !== undefined) {
    const message = `names ${JSON.stringify(unknown)}, which is no node of this cluster`;
    throw new InvalidError({ field: "nodes", message, hint: knownNodes(board.roll) });
  }
  const last = board.homeOf(route);
  const home = last && mayRun(route, last) ? last : undefined;
  const isListed = !isDeepStrictEqual(old?.nodes, route.nodes);
  const { running } = route.wanted;
  const isStart = running && !old?.wanted.running;
  const isSettled = running ? !isStart : !isListed && route.endpoints === old?.endpoints;
  if (home && isSettled) return;

  // Crews may have been given its address, so a node that is only slow keeps it.
  const keeps = home?.state === "up" && !home.isDraining && !home.isOutdated ? home : undefined;
  const passes = (node: Node) => node === keeps || takesRoutes(board, node);
  const usable = ranked(board, route, passes, isListed && route.nodes?.length ? undefined : keeps);
  const nodes = usable.length > 0 || running ? usable : ranked(board, route, () => true, home);
  const whyNot = (node: Node) =>
    board.whyNot([route], node, {
      lenient: isStart && node === keeps,
      was: !running && node === home ? old : undefined,
    });
  const chosen = nodes.find((node) => !whyNot(node));
  if (chosen) board.assign(route, chosen);
  // One that stays is checked as on a single gateway: only the edit itself is held against it.
  else if (!home || running) throw (nodes[0] && whyNot(nodes[0])) ?? noNodeFor(route);
}
