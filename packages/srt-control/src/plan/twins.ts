import { hostAndPort } from "@patchbay/srt-engine/model";
import { linkType } from "../kinds/kinds.ts";
import type { Actor } from "../model/actor.ts";
import { placeOf } from "../model/sight.ts";
import { canonicalHost } from "../network/hosts.ts";
import { groupBy, type Placed, type Plan } from "./plan.ts";

interface Sink {
  output: Placed;
  host: string;
  /** The machine's own name may stand for any of its addresses. */
  isOwnName: boolean;
  key: string;
}

/** Where each enabled output sends whether or not anybody listens, or publishes under a key. Two cannot share that. */
function sinksOf({ placed, network }: Plan) {
  const sinks = [...placed.values()].flatMap((output): Sink[] => {
    const { endpoint, target, streamKey } = output;
    const pushes = streamKey ? endpoint.direction === "destination" : !linkType(endpoint.link.type).connects;
    if (!target || !endpoint.enabled || !pushes) return [];
    const host = canonicalHost(target.host);
    const key = `${network.isLocal(host) ? "" : host} ${target.port} ${streamKey}`;
    return [{ output, host, isOwnName: network.isOwnName(host), key }];
  });
  return {
    byId: groupBy(sinks, ({ output }) => output.endpoint.id),
    byKey: groupBy(sinks, ({ key }) => key),
  };
}

/** Whether `other` doubles what `one` sends, whenever the route of `one` runs. */
function doubles(one: Sink, other: Sink): boolean {
  if (one === other || (one.host !== other.host && !one.isOwnName && !other.isOwnName)) return false;
  const [via, otherVia] = [one.output.target?.via, other.output.target?.via];
  // One group on two networks is how a stream is sent by two paths.
  if (via && otherVia && via !== otherVia) return false;
  return one.output.route === other.output.route || other.output.route.wanted.running;
}

const indexes = new WeakMap<Plan, ReturnType<typeof sinksOf>>();

/** The outputs that would double an endpoint's. */
export function twinsOf(endpointId: string, plan: Plan): Placed[] {
  const index = indexes.get(plan) ?? sinksOf(plan);
  indexes.set(plan, index);
  const [one] = index.byId.get(endpointId) ?? [];
  const near = (one && index.byKey.get(one.key)) ?? [];
  return near.filter((other) => one && doubles(one, other)).map(({ output }) => output);
}

export const describeTwin = (twin: Placed, reader: Actor | undefined): string =>
  `${placeOf(twin, reader)} also sends to ${twin.target && hostAndPort(twin.target)}`;
