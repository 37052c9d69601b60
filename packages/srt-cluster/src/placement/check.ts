import type { Config } from "@patchbay/srt-control";
import { checkPlan, groupBy, isLoopback, type Plan } from "@patchbay/srt-control/placement";
import type { Node } from "../nodes/node.ts";
import type { Board } from "./board.ts";
import { merged, planOn } from "./plans.ts";

export type Plans = [before: Plan, after: Plan];

/**
 * Checks an edit on each node, as a single gateway would. Both of a node's plans have the routes that it has now,
 * since a move was checked when it was chosen.
 */
export function checkNodes(board: Board, before: Config): Map<Node | undefined, Plans> {
  const configs = [before, board.config];
  const shares = configs.map(({ routes }) => groupBy(routes.values(), (route) => board.homeOf(route)));
  const plans = new Map<Node | undefined, Plans>();
  for (const node of [...board.roll.nodes.values(), undefined]) {
    const both = configs.map((config, index) =>
      planOn(node, config, shares[index]?.get(node) ?? []),
    ) as Plans;
    if (node) checkPlan(...both, board.actor);
    plans.set(node, both);
  }
  checkPlan(...(wholeOf(plans).map(outputsOnly) as Plans), board.actor);
  return plans;
}

export function wholeOf(plans: Map<Node | undefined, Plans>): Plans {
  return ([0, 1] as const).map((side) => {
    const [first, ...others] = [...plans.values()].map((both) => both[side]);
    return merged(first as Plan, others);
  }) as Plans;
}

/** Ports and loopback are each node's own, but two nodes that send to one receiver double every datagram. */
function outputsOnly(plan: Plan): Plan {
  const outputs = [...plan.placed].filter(([, { target }]) => target && !isLoopback(target.host));
  const placed = new Map(outputs.map(([id, one]) => [id, { ...one, claim: undefined, tcpPort: undefined }]));
  return { ...plan, placed, unplaced: new Map() };
}
