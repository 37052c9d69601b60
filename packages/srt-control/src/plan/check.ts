import { isDeepStrictEqual } from "node:util";
import { capitalised } from "@patchbay/wording";
import { type Actor, maySee } from "../model/actor.ts";
import { assertNone, ControlError, InvalidError, type Mistake, TAKEN } from "../model/control-error.ts";
import { type Endpoint, endpointLabel } from "../model/route.ts";
import { placeOf, UNSEEN } from "../model/sight.ts";
import { aimsAt } from "./claims.ts";
import { blameFor, findLoop } from "./loops.ts";
import type { Placed, Plan } from "./plan.ts";
import { blocks, checkStarts, clashMistake } from "./ports.ts";
import { rivalFinder } from "./rivals.ts";
import { otherStreamIds } from "./sharing.ts";
import { describeTwin, twinsOf } from "./twins.ts";

/**
 * Refuses a change by which an endpoint names an unknown interface, claims a port that another holds, doubles an
 * output, or makes a route feed itself. What was so before the change is not held against it. The refusal names
 * only the routes that exist for `reader`.
 */
export function checkPlan(before: Plan, after: Plan, reader: Actor | undefined): void {
  const edited = [...after.placed.values()].filter(({ endpoint, spec }) => {
    const old = before.placed.get(endpoint.id);
    return !old || (endpoint.enabled && !old.endpoint.enabled) || !isDeepStrictEqual(old.spec, spec);
  });
  assertNone([
    ...unplacedMistakes(before, after, reader),
    ...portMistakes(edited, before, after, reader),
    ...twinMistakes(edited, before, after, reader),
  ]);

  // A listener with no stream id, or a shorter one, gets the callers of one that has left its port.
  const inherits = (one: Placed) =>
    otherStreamIds(one, before.placed).join() !== otherStreamIds(one, after.placed).join();
  const feeding = [...edited, ...[...after.placed.values()].filter(inherits)]
    .filter(({ endpoint }) => endpoint.enabled)
    .map(({ route }) => route);
  const loop = feeding.length > 0 ? findLoop(new Set(feeding), after) : undefined;
  if (!loop) return;
  const names = loop
    .flatMap(({ giver, taker }, at) => (at === 0 ? [giver, taker] : [taker]))
    .map(({ route }) => (maySee(reader, route) ? JSON.stringify(route.name) : UNSEEN))
    .filter((name, at, all) => name !== UNSEEN || all[at - 1] !== UNSEEN);
  const [blamed, chain] = [blameFor(loop, edited), names.join(" -> ")];
  if (blamed) throw new InvalidError({ ...blamed, message: "would make the route feed itself", hint: chain });
  throw new ControlError("route_loop", `The route would feed itself: ${chain}`);
}

function unplacedMistakes(before: Plan, { config, unplaced }: Plan, reader: Actor | undefined): Mistake[] {
  return [...config.routes.values()].flatMap((route) =>
    route.endpoints.flatMap((endpoint) => {
      const mistake = unplaced.get(endpoint.id);
      if (!mistake) return [];
      const old = before.config.routes.get(route.id)?.endpoints.find(({ id }) => id === endpoint.id);
      if (!isDeepStrictEqual(old?.link, endpoint.link)) return [{ ...mistake, endpointId: endpoint.id }];
      if (!before.placed.has(endpoint.id)) return [];
      throw new ControlError(
        "in_use",
        `${capitalised(placeOf({ endpoint, route }, reader))} uses this interface. Change that endpoint first.`,
      );
    }),
  );
}

/** Of two edited endpoints, the later is blamed. */
function isAhead(edited: Placed[]) {
  const order = new Map(edited.map((one, index) => [one, index]));
  return (other: Placed, one: Placed) => (order.get(other) ?? -1) < (order.get(one) ?? 0);
}

function portMistakes(edited: Placed[], before: Plan, after: Plan, reader: Actor | undefined): Mistake[] {
  const findRival = rivalFinder(after);
  const ahead = isAhead(edited);
  const mistakes = edited.flatMap((one): Mistake[] => {
    const endpointId = one.endpoint.id;
    if (aimsAt(one, one, after.network))
      return [
        { endpointId, field: "localPort", message: "must differ from port when the peer is this machine" },
      ];
    const holder = findRival(one, (other) => ahead(other, one) && blocks(other, one, before));
    return holder ? [{ ...clashMistake(one, holder, reader), endpointId }] : [];
  });
  if (mistakes.length === 0) checkStarts(before, after, findRival, reader);
  return mistakes;
}

/** Routes that take turns may share an output, so one of another route counts only while both run. */
function twinMistakes(edited: Placed[], before: Plan, after: Plan, reader: Actor | undefined): Mistake[] {
  const together =
    ({ route }: Placed) =>
    (twin: Placed) =>
      twin.route === route || route.wanted.running;
  const why = (twin: Placed) =>
    `${describeTwin(twin, reader)}, and two outputs ${twin.streamKey ? "cannot share a stream key" : "would double every datagram"}`;

  // Of two that start together, the newer is blamed.
  for (const route of [...after.config.routes.values()].reverse()) {
    if (!route.wanted.running || before.specs.has(route.id)) continue;
    for (const endpoint of route.endpoints) {
      const twin = twinsOf(endpoint.id, after).find((other) => other.route !== route);
      if (twin)
        throw new ControlError(
          "duplicate_output",
          `Its ${endpointLabel(endpoint)} cannot be opened: ${why(twin)}. Stop that route, or change or disable one of the two.`,
          route.id,
        );
    }
  }
  const ahead = isAhead(edited);
  const wasTwin = ({ id }: Endpoint, twin: Placed) =>
    twinsOf(id, before).some(({ endpoint }) => endpoint.id === twin.endpoint.id);
  return edited.flatMap((one) => {
    const twin = twinsOf(one.endpoint.id, after)
      .filter(together(one))
      .find((other) => ahead(other, one) && !wasTwin(one.endpoint, other));
    const field = one.streamKey ? "location" : "peerPort";
    return twin ? [{ endpointId: one.endpoint.id, field, message: TAKEN, hint: why(twin) }] : [];
  });
}
