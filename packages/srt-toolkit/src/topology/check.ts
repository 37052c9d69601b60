import { ToolError } from "@patchbay/tool-registry";
import { type Endpoint, endpointLabel, isEnabled } from "../endpoints/schema.ts";
import { endpointSpec, trySpec } from "../endpoints/spec.ts";
import { loadEndpoints } from "../endpoints/store.ts";
import type { Network } from "../interfaces/network.ts";
import { requireRoute } from "../routes/store.ts";
import type { Database } from "../storage/tables.ts";
import { FieldError } from "../tools/errors.ts";
import { bindOf, bindsClash } from "./binds.ts";
import { findLoop, type PlacedEndpoint, reaches } from "./loops.ts";

/**
 * Refuses endpoints, already saved in this transaction, that name an unknown interface, claim a port that
 * another holds, or make a route feed itself. A disabled endpoint keeps its port but feeds nothing.
 */
export async function checkTopology(db: Database, network: Network, edited: Endpoint[]): Promise<void> {
  const placed = (await loadEndpoints(db)).flatMap((endpoint): PlacedEndpoint[] => {
    const spec = trySpec(() => endpointSpec(endpoint, network));
    return spec instanceof FieldError ? [] : [{ endpoint, spec }];
  });
  const nameOf = async (routeId: string) => JSON.stringify((await requireRoute(db, routeId)).settings.name);

  for (const endpoint of edited) {
    const spec = endpointSpec(endpoint, network);
    if (reaches(spec, spec, network)) {
      throw new FieldError("localport", "must differ from port when the peer is this machine");
    }
    const holder = placed.find(
      (other) => other.spec.id !== spec.id && bindsClash(spec, other.spec),
    )?.endpoint;
    if (!holder) continue;
    const hint = `port ${bindOf(spec)?.port} is held by ${endpointLabel(holder)} of route ${await nameOf(holder.routeId)}`;
    throw new FieldError("bind_port", "bind target is already in use", hint);
  }

  const enabled = placed.filter(({ endpoint }) => isEnabled(endpoint));
  for (const routeId of new Set(edited.filter(isEnabled).map((endpoint) => endpoint.routeId))) {
    const loop = findLoop(routeId, enabled, network);
    if (!loop) continue;
    const names = await Promise.all(loop.map(nameOf));
    throw new ToolError(`The route would feed itself: ${names.join(" -> ")}`, { code: "route_loop" });
  }
}
