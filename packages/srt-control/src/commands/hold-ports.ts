import type { Reservation, RouteSpec } from "@patchbay/srt-engine";
import { assertNone } from "../model/control-error.ts";
import { groupBy, isOpen, type Plan } from "../plan/plan.ts";
import { PORT_IN_USE } from "../plan/ports.ts";
import type { Reconciler } from "../reconcile/reconciler.ts";

function localEnd({ placed }: Plan, id: string): string {
  const { spec, endpoint } = placed.get(id) ?? {};
  const { bind, multicastInterface } = { bind: undefined, multicastInterface: undefined, ...spec };
  return JSON.stringify([endpoint?.enabled && bind, endpoint?.enabled && multicastInterface]);
}

/** Binds what running routes newly need, before anything of theirs is closed. */
export async function holdPorts(
  before: Plan,
  after: Plan,
  reconciler: Pick<Reconciler, "reserve">,
  held: Reservation[],
): Promise<void> {
  const moves = (id: string) => localEnd(before, id) !== localEnd(after, id);
  const leaving = groupBy(
    [...before.placed.values()].filter((one) => isOpen(one) && moves(one.endpoint.id)),
    ({ claim }) => claim?.port,
  );
  const firstTakers = new Map<number, string>();
  /** A port that another route gives up in this change, or holds for all its new sharers, cannot be bound yet. */
  function comesFromAnother(routeId: string, id: string): boolean {
    const port = after.placed.get(id)?.claim?.port;
    if (!port || !moves(id)) return false;
    if (!firstTakers.has(port)) firstTakers.set(port, routeId);
    return (
      firstTakers.get(port) !== routeId || (leaving.get(port) ?? []).some(({ route }) => route.id !== routeId)
    );
  }

  const specs = [...after.specs.values()].flatMap((spec): RouteSpec[] => {
    if (!before.specs.has(spec.id)) return [];
    const isOwn = ({ id }: { id: string }) => !comesFromAnother(spec.id, id);
    const [sources, destinations] = [spec.sources.filter(isOwn), spec.destinations.filter(isOwn)];
    return [...sources, ...destinations].some(({ id }) => moves(id))
      ? [{ ...spec, sources, destinations }]
      : [];
  });
  // Every one is waited for, so that none is left held when another fails.
  const tried = await Promise.allSettled(specs.map((spec) => reconciler.reserve(spec)));
  const reservations = tried.flatMap((one) => (one.status === "fulfilled" ? one.value : []));
  held.push(...reservations);
  for (const one of tried) if (one.status === "rejected") throw one.reason;
  assertNone(
    reservations
      .flatMap(({ failures }) => failures)
      .filter(({ endpointId }) => moves(endpointId))
      .map(({ endpointId, problem }) => ({
        endpointId,
        field: "bind",
        message: problem.code === "port_in_use" ? PORT_IN_USE : "cannot be bound",
        hint: `${problem.message} Nothing was changed.`,
      })),
  );
}
