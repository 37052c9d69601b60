import { beyondLimit, ControlError, maySee, type Route } from "@patchbay/srt-control";
import { Named, type Node, named } from "../nodes/node.ts";
import type { Board } from "./board.ts";
import { mayRun, neediestFirst, placeAll, ranked, takesRoutes } from "./choose.ts";
import { knownNodes, noNodeFor } from "./edits.ts";

export function requireNode({ roll }: Board, typed: string): Node {
  const node = roll.nodes.get(
    typed
      .trim()
      .toLowerCase()
      .replace(/^patchbay@/, ""),
  );
  if (node) return node;
  throw new ControlError("not_found", `No node is named ${JSON.stringify(typed)}. ${knownNodes(roll)}`);
}

function whyNotTo(board: Board, routes: Route[], node: Node): ControlError | undefined {
  const barred = routes.find((route) => !mayRun(route, node));
  const reason =
    (barred && `it is not among the nodes of ${JSON.stringify(barred.name)} (${barred.nodes?.join(", ")})`) ??
    (node.isDraining ? "it is draining" : undefined) ??
    (node.isOutdated ? "it must be upgraded first" : undefined) ??
    (takesRoutes(board, node) ? board.whyNot(routes, node)?.message : "it is not up");
  if (reason === undefined) return undefined;
  const what = routes.map(({ name }) => JSON.stringify(name)).join(" with ");
  return new ControlError(
    "no_node",
    `${Named(node.name)} cannot take ${what}: ${reason.replace(/\.$/, "")}.`,
  );
}

/** Moves a route to a node, or to the best other one. The routes that it is tied to go with it. */
export function placeMove(board: Board, route: Route, to: Node | undefined): void {
  const home = board.homeOf(route);
  if (to && to === home) return;
  const tied = new Set([route]);
  for (const one of tied)
    for (const partner of board.partnersOf(one)) if (board.homeOf(partner) === home) tied.add(partner);
  const routes = [...tied];
  if (!routes.every((one) => maySee(board.actor, one)))
    throw beyondLimit("move this route, which is tied to something outside them");
  const nodes = to ? [to] : ranked(board, route, (node) => node !== home && takesRoutes(board, node));
  // A stopped route goes along, but holds no running one back.
  const needed = routes.filter((one) => one === route || one.wanted.running);
  const chosen = nodes.find((node) => !whyNotTo(board, needed, node));
  if (!chosen) throw (nodes[0] && whyNotTo(board, needed, nodes[0])) ?? noNodeFor(route);
  for (const one of needed) board.assign(one, chosen);
  placeAll(
    board,
    routes.filter((one) => !needed.includes(one)),
    (node) => node === chosen,
  );
}

/** Moves all of a node's running routes, or refuses. Stopped ones go where they fit, and otherwise at their start. */
export function placeDrain(board: Board, drained: Node): void {
  const routes = neediestFirst(
    [...board.config.routes.values()].filter((one) => board.homeOf(one) === drained),
  );
  const passes = (node: Node) => node !== drained && takesRoutes(board, node);
  const [stuck] = placeAll(
    board,
    routes.filter(({ wanted }) => wanted.running),
    passes,
  );
  if (stuck) {
    const [best] = ranked(board, stuck, passes);
    const why = (best && whyNotTo(board, [stuck], best)) ?? noNodeFor(stuck);
    const fix = `Stop or change that route, then drain ${named(drained.name)} again. Nothing was changed.`;
    throw new ControlError("no_node", `${why.message} ${fix}`);
  }
  placeAll(
    board,
    routes.filter(({ wanted }) => !wanted.running),
    passes,
  );
}
