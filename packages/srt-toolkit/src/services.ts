import type { Engine } from "@patchbay/srt-engine";
import type { Caller } from "@patchbay/tool-registry";
import type { RouteView } from "./endpoints/record.ts";
import type { NetworkOptions } from "./interfaces/network.ts";
import { type Route, requireRoute } from "./routes/store.ts";
import type { Runner } from "./runtime/runner.ts";
import type { Database } from "./storage/tables.ts";

/** What the tools work with. */
export interface Services extends NetworkOptions {
  db: Database;
  engine: Engine;
  runner: Runner;
}

export function viewOf({ engine }: Services, route: Route, caller: Caller | undefined): RouteView {
  return { route, live: engine.snapshot(route.id), caller };
}

export async function loadView(
  services: Services,
  routeId: string,
  caller: Caller | undefined,
): Promise<RouteView> {
  return viewOf(services, await requireRoute(services.db, routeId), caller);
}
