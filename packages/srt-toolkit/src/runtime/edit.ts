import type { ToolContext } from "@patchbay/tool-registry";
import { Network } from "../interfaces/network.ts";
import { findRoute, type Route, requireRoute } from "../routes/store.ts";
import type { Services } from "../services.ts";
import type { Database } from "../storage/tables.ts";
import { questionAbout, requireConsent } from "./guard.ts";
import { type Interruption, interruptionsOf, isOnAir } from "./interruptions.ts";
import { planRoute } from "./plan.ts";

/** Rolls a transaction back, so that the database is not held while a person thinks. */
class MustAsk extends Error {}

type Change<Subject, Result> = (trx: Database, subject: Subject) => Promise<Result>;

/**
 * The one way to change what routes do: stores a change in a transaction, then applies it on air. The guard
 * judges the change by its effect on the engine, so no tool can interrupt a stream by a side door.
 */
export async function editRoutes<Result>(
  services: Services,
  context: ToolContext,
  { select, change }: { select: (trx: Database) => Promise<Route[]>; change: Change<Route[], Result> },
): Promise<Result> {
  const attempt = (confirmed?: string) =>
    services.db.transaction().execute(async (trx) => {
      const routes = await select(trx);
      const result = await change(trx, routes);
      const question = questionAbout(await interruptionsIn(trx, routes, services), context);
      if (question && question !== confirmed) throw new MustAsk(question);
      return { routes, result };
    });
  const attemptAsking = (confirmed?: string): ReturnType<typeof attempt> =>
    attempt(confirmed).catch(async (error) => {
      if (!(error instanceof MustAsk)) throw error;
      await requireConsent(error.message, context);
      return attemptAsking(error.message);
    });

  const { routes, result } = await attemptAsking();
  await Promise.all(routes.map(({ id }) => services.runner.sync(id)));
  return result;
}

export function editRoute<Result>(
  services: Services,
  context: ToolContext,
  routeId: string,
  change: Change<Route, Result>,
): Promise<Result> {
  return editRoutes(services, context, {
    select: async (trx) => [await requireRoute(trx, routeId)],
    change: (trx, [route]) => change(trx, route as Route),
  });
}

async function interruptionsIn(trx: Database, routes: Route[], services: Services): Promise<Interruption[]> {
  const network = await Network.load(trx, services);
  const interruptions: Interruption[] = [];
  for (const route of routes) {
    const changed = await findRoute(trx, route.id);
    const live = services.engine.snapshot(route.id);
    if (!changed) {
      interruptions.push({ route, effect: "delete it", onAir: isOnAir(live) });
      continue;
    }
    const before = services.runner.plan(route.id)?.spec;
    interruptions.push(...interruptionsOf({ route, live, before, after: planRoute(changed, network)?.spec }));
  }
  return interruptions;
}
