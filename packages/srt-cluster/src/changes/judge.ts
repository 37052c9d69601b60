import { isDeepStrictEqual } from "node:util";
import { assertUnlimited, ControlError, partsOf, type Route } from "@patchbay/srt-control";
import {
  type Compose,
  type Draft,
  type Interruption,
  interruptionsOf,
} from "@patchbay/srt-control/placement";
import { Named, type Node, named } from "../nodes/node.ts";
import { Board } from "../placement/board.ts";
import { checkNodes, wholeOf } from "../placement/check.ts";
import { placeEdited } from "../placement/edits.ts";
import { byId } from "../placement/plans.ts";
import type { Layout } from "../store/layout.ts";
import { movesOn } from "./moves.ts";
import { grant, type WishingEdit } from "./wish.ts";

interface Sight {
  live: Draft["live"];
  /** Whether the route's node is up and has not said how the route is. */
  isUnseen(routeId: string): boolean;
}

/** Runs a command on a layout: where its routes go, whether every node's checks pass, and what it interrupts. */
export function judge(layout: Layout, compose: Compose, { live, isUnseen }: Sight) {
  const before = layout.config;
  const { after, edit, actor } = compose(before, live) as ReturnType<Compose> & { edit: WishingEdit };
  if (edit.wish && edit.wish.type !== "move") assertUnlimited(actor, "drain, resume or forget a node");
  const homeBefore = (routeId: string) => layout.nodes.get(layout.placements.get(routeId)?.node ?? "");
  const board = new Board(after, layout, layout.placements.values(), actor);
  placeEdited(board, before);
  const storeWish = grant(board, edit);
  const plans = checkNodes(board, before);

  const moves = movesOn(board, layout);
  const onAirMoves = moves.filter(
    ({ route }) => route.wanted.running && before.routes.get(route.id)?.wanted.running,
  );
  const [was, will] = wholeOf(plans);
  const changed = [...before.routes.values()].filter(
    (route) =>
      route !== after.routes.get(route.id) ||
      !isDeepStrictEqual(was.specs.get(route.id), will.specs.get(route.id)),
  );
  const interruptions = interruptionsOf({ ...was, config: { ...before, routes: byId(changed) } }, will, {
    live,
  }).map((one): Interruption => ({ ...one, noticed: one.noticed || isUnseen(one.route.id) }));
  for (const { route, from, to } of onAirMoves) {
    live(route.id);
    const effect = `move it ${from ? `from ${named(from.name)} ` : ""}to ${named(to.name)}, which reconnects its links`;
    interruptions.push({ route: before.routes.get(route.id) as Route, effect, noticed: true });
  }
  const subjects = partsOf<WishingEdit>(edit).map(({ routeId = "", act }) => ({ routeId, act }));
  // All are looked at, so that their nodes are asked in one round.
  const [unseen] = subjects.filter(({ routeId, act }) => act && act.type !== "start" && isUnseen(routeId));
  if (unseen) {
    const node = Named(homeBefore(unseen.routeId)?.name ?? "");
    const message = `${node} runs this route, and does not answer. Nothing was changed.`;
    throw new ControlError("node_unreachable", message, unseen.routeId);
  }

  const hasNewAliases = !isDeepStrictEqual(before.aliases, after.aliases);
  const touched = new Set<Node | undefined>([
    ...[...changed.map(({ id }) => id), ...subjects.map(({ routeId }) => routeId)].map(homeBefore),
    ...moves.flatMap(({ from, to }) => [from, to]),
    ...(hasNewAliases ? layout.nodes.values() : []),
  ]);
  return {
    after,
    edit,
    board,
    plans,
    moves,
    onAirMoves,
    interruptions,
    storeWish,
    touched: [...touched].filter((node) => node !== undefined),
  };
}
