import type { Actor } from "../model/actor.ts";
import { ControlError, type Mistake } from "../model/control-error.ts";
import { endpointLabel } from "../model/route.ts";
import { placeOf } from "../model/sight.ts";
import { claimsClash } from "./claims.ts";
import { isOpen, type Placed, type Plan } from "./plan.ts";
import type { FindRival } from "./rivals.ts";
import { listenerOf, whyNotShared } from "./sharing.ts";

export const PORT_IN_USE = "bind target is already in use";

/** The settings that are the port's, with their field and where to read them. */
const OF_THE_PORT = {
  tos: { field: "options.iptos", read: (link: Placed) => listenerOf(link)?.tuning?.tos },
  ttl: { field: "options.ipttl", read: (link: Placed) => listenerOf(link)?.tuning?.ttl },
  keyLength: { field: "keyLength", read: (link: Placed) => listenerOf(link)?.keyLength },
};
const HOW_TO_CHANGE = "To change it for all, stop their routes and edit each";

/** Whether two listeners differ only in what an edit of the second would mend. */
const couldShare = (one: Placed, other: Placed) =>
  !["kind", "streamId"].includes(whyNotShared(one, other) ?? "");

/** Whether `other` keeps `one` from its port. A disabled or stopped endpoint keeps its port too. */
export function blocks(other: Placed, one: Placed, before: Plan): boolean {
  if (!claimsClash(one, other)) return false;
  // Sharers are edited one at a time, so they may differ for as long as only one of them is open.
  const wasThere = (link: Placed) => {
    const old = before.placed.get(link.endpoint.id);
    return old !== undefined && listenerOf(old)?.bind.port === link.claim?.port;
  };
  return !(couldShare(one, other) && wasThere(one) && wasThere(other)) || (isOpen(one) && isOpen(other));
}

export function clashMistake(one: Placed, holder: Placed, reader: Actor | undefined): Mistake {
  const why = whyNotShared(one, holder) ?? "kind";
  const held = `port ${one.claim?.port} is held by ${placeOf(holder, reader).replace(/^the /, "")}`;
  if (why === "kind") return { field: "bind", message: PORT_IN_USE, hint: held };
  if (why === "streamId" || why === "address") {
    const hint =
      why === "streamId"
        ? `${held}. SRT listeners can share a port if each has a different streamid`
        : `${held}, on ${holder.claim?.host}. Listeners that share a port need the same address. ${HOW_TO_CHANGE}`;
    return { field: "bind", message: PORT_IN_USE, hint };
  }
  const { field, read } = OF_THE_PORT[why];
  const hint = `${held}, which has ${read(holder) ?? "none set"}. ${HOW_TO_CHANGE}`;
  return { field, message: "must be the same for all listeners on a port", hint };
}

/** Refuses to start a route whose listener was left differing from one that is open. */
export function checkStarts(
  before: Plan,
  after: Plan,
  findRival: FindRival,
  reader: Actor | undefined,
): void {
  for (const one of after.placed.values()) {
    if (!isOpen(one) || before.specs.has(one.route.id) || !listenerOf(one)) continue;
    const holder = findRival(
      one,
      (other) => isOpen(other) && couldShare(one, other) && claimsClash(one, other),
    );
    if (!holder) continue;
    const why = whyNotShared(one, holder);
    const setting = why === "keyLength" ? "key length" : why === "address" ? why : why?.toUpperCase();
    throw new ControlError(
      "port_settings_differ",
      `Its ${endpointLabel(one.endpoint)} cannot share port ${one.claim?.port} with ${placeOf(holder, reader)} until both have the same ${setting}.`,
      one.route.id,
    );
  }
}
