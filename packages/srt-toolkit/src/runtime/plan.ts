import type { RouteSpec } from "@patchbay/srt-engine";
import { type Endpoint, type EndpointKind, isEnabled } from "../endpoints/schema.ts";
import { destinationSpec, sourceSpec, trySpec } from "../endpoints/spec.ts";
import type { Network } from "../interfaces/network.ts";
import { endpointsOf, type Route } from "../routes/store.ts";
import { FieldError } from "../tools/errors.ts";

/** What the engine is told to run. */
export interface Plan {
  spec: RouteSpec;
  /** By endpoint id, why one was left out. */
  leftOut: Map<string, string>;
}

/** The plan of a route that should be running. An endpoint whose interface is gone holds up no other. */
export function planRoute(route: Route | undefined, network: Network): Plan | undefined {
  if (!route?.state.running) return undefined;
  const leftOut = new Map<string, string>();
  const specsOf = <Spec>(kind: EndpointKind, toSpec: (endpoint: Endpoint, network: Network) => Spec) =>
    endpointsOf(route, kind)
      .filter(isEnabled)
      .flatMap((endpoint) => {
        const spec = trySpec(() => toSpec(endpoint, network));
        if (!(spec instanceof FieldError)) return [spec];
        leftOut.set(endpoint.id, `Its ${spec.field} ${spec.problem}.`);
        return [];
      });

  const { settings } = route;
  const spec: RouteSpec = {
    id: route.id,
    sources: specsOf("source", sourceSpec),
    destinations: specsOf("destination", destinationSpec),
    failover: {
      mode: settings.backup_mode,
      switchAfterMs: settings.backup_switch_after_ms,
      cooldownMs: settings.backup_cooldown_ms,
      primaryStableMs: settings.backup_primary_stable_ms,
    },
    activeSourceId: route.state.active_source_id ?? undefined,
  };
  return { spec, leftOut };
}
