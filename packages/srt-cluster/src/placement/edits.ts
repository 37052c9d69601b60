import { isDeepStrictEqual } from "node:util";
import {
  assertNone,
  type Config,
  ControlError,
  InvalidError,
  type Mistake,
  type Route,
} from "@patchbay/srt-control";
import { groupBy } from "@patchbay/srt-control/placement";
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
  function placeSome(routes: Route[]): void {
    const [only] = routes;
    if (routes.length > 1) {
      // Checking each against the others on its port would take too long, so it is done only where some clash.
      if (placeTogether(board, routes, before)) return;
      const half = Math.ceil(routes.length / 2);
      for (const some of [routes.slice(0, half), routes.slice(half)]) placeSome(some);
    } else if (only) {
      try {
        place(board, only, before.routes.get(only.id));
      } catch (error) {
        if (error instanceof ControlError) error.routeId = only.id;
        if (!(error instanceof InvalidError)) throw error;
        mistakes.push(...error.all.map((mistake) => ({ ...mistake, routeId: only.id })));
      }
    }
  }
  placeSome([...board.config.routes.values()].filter((route) => route !== before.routes.get(route.id)));
  assertNone(mistakes);
}

const unknownNode = ({ roll }: Board, route: Route, old: Route | undefined) =>
  route.nodes?.find((name) => !roll.nodes.has(name) && !old?.nodes?.includes(name));

/** Puts each route on its best node, or none if any would be refused there. */
function placeTogether(board: Board, routes: Route[], before: Config): boolean {
  if (routes.some((route) => unknownNode(board, route, before.routes.get(route.id)) !== undefined))
    return false;
  const homes = routes.map((route) => board.homeOf(route));
  const byNode = groupBy(routes, (route) => {
    const choice = choiceFor(board, route, before.routes.get(route.id));
    if (choice?.nodes[0]) board.assign(route, choice.nodes[0]);
    return choice ? choice.nodes[0] : "settled";
  });
  // Running routes and stopped ones are held to different rules.
  const fits = (some: Route[], node: Node) =>
    [...groupBy(some, ({ wanted }) => wanted.running).values()].every((alike) => !board.whyNot(alike, node));
  if ([...byNode].every(([node, some]) => node === "settled" || (node && fits(some, node)))) return true;
  for (const [index, route] of routes.entries()) board.assign(route, homes[index]);
  return false;
}

/** The nodes to try, best first. Undefined for a route that stays where it is. */
function choiceFor(board: Board, route: Route, old: Route | undefined) {
  const last = board.homeOf(route);
  const home = last && mayRun(route, last) ? last : undefined;
  const isListed = !isDeepStrictEqual(old?.nodes, route.nodes);
  const { running } = route.wanted;
  const isStart = running && !old?.wanted.running;
  const isSettled = running ? !isStart : !isListed && route.endpoints === old?.endpoints;
  if (home && isSettled) return undefined;

  // Crews may have been given its address, so a node that is only slow keeps it.
  const keeps = home?.state === "up" && !home.isDraining && !home.isOutdated ? home : undefined;
  const passes = (node: Node) => node === keeps || takesRoutes(board, node);
  const usable = ranked(board, route, passes, isListed && route.nodes?.length ? undefined : keeps);
  const nodes = usable.length > 0 || running ? usable : ranked(board, route, () => true, home);
  return { nodes, home, lenientOn: isStart ? keeps : undefined };
}

function place(board: Board, route: Route, old: Route | undefined): void {
  const unknown = unknownNode(board, route, old);
  if (unknown !== undefined) {
    const message = `names ${JSON.stringify(unknown)}, which is no node of this cluster`;
    throw new InvalidError({ field: "nodes", message, hint: knownNodes(board.roll) });
  }
  const choice = choiceFor(board, route, old);
  if (!choice) return;
  const [{ nodes, home, lenientOn }, { running }] = [choice, route.wanted];
  const whyNot = (node: Node) =>
    board.whyNot([route], node, {
      lenient: node === lenientOn,
      was: !running && node === home ? old : undefined,
    });
  const chosen = nodes.find((node) => !whyNot(node));
  if (chosen) board.assign(route, chosen);
  // One that stays is checked as on a single gateway: only the edit itself is held against it.
  else if (!home || running) throw (nodes[0] && whyNot(nodes[0])) ?? noNodeFor(route);
}
