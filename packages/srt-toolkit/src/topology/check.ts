import type { EndpointSpec } from "@patchbay/srt-engine";
import { ToolError } from "@patchbay/tool-registry";
import { type Endpoint, endpointLabel, isEnabled } from "../endpoints/schema.ts";
import { endpointSpec, trySpec } from "../endpoints/spec.ts";
import { loadEndpoints } from "../endpoints/store.ts";
import type { Network } from "../interfaces/network.ts";
import { requireRoute } from "../routes/store.ts";
import type { Database } from "../storage/tables.ts";
import { FieldError } from "../tools/errors.ts";
import { bindOf, bindsClash } from "./binds.ts";
import { aimsAt, findLoop, type PlacedEndpoint } from "./loops.ts";

/**
 * Refuses endpoints, already saved in this transaction, that name an unknown interface, claim a port that
 * another holds, or make a route feed itself. A disabled endpoint keeps its port but feeds nothing.
 * `paths` says, by id, where each was in the arguments, if it was nested in a route.
 */
export async function checkTopology(
  db: Database,
  network: Network,
  edited: Endpoint[],
  paths?: Map<string, string>,
): Promise<void> {
  const editedIds = new Set(edited.map(({ id }) => id));
  const others = (await loadEndpoints(db)).filter(({ id }) => !editedIds.has(id));
  const placed = others.flatMap((endpoint): PlacedEndpoint[] => {
    const spec = trySpec(() => endpointSpec(endpoint, network));
    return spec instanceof FieldError ? [] : [{ endpoint, spec }];
  });

  for (const endpoint of edited) {
    try {
      const spec = endpointSpec(endpoint, network);
      await assertPortFree(db, spec, { placed, network });
      placed.push({ endpoint, spec });
    } catch (error) {
      const path = paths?.get(endpoint.id);
      throw path && error instanceof FieldError ? error.under(path) : error;
    }
  }

  const enabled = placed.filter(({ endpoint }) => isEnabled(endpoint));
  for (const routeId of new Set(edited.filter(isEnabled).map((endpoint) => endpoint.routeId))) {
    const loop = findLoop(routeId, enabled, network);
    if (!loop) continue;
    const names = await Promise.all(loop.map((id) => quotedName(db, id)));
    throw new ToolError(`The route would feed itself: ${names.join(" -> ")}`, { code: "route_loop" });
  }
}

async function assertPortFree(
  db: Database,
  spec: EndpointSpec,
  { placed, network }: { placed: PlacedEndpoint[]; network: Network },
): Promise<void> {
  if (aimsAt(spec, spec, network)) {
    throw new FieldError("localport", "must differ from port when the peer is this machine");
  }
  const holder = placed.find((other) => bindsClash(spec, other.spec))?.endpoint;
  if (!holder) return;
  const route = await quotedName(db, holder.routeId);
  const hint = `port ${bindOf(spec)?.port} is held by ${endpointLabel(holder)} of route ${route}`;
  throw new FieldError("bind_port", "bind target is already in use", hint);
}

async function quotedName(db: Database, routeId: string): Promise<string> {
  return JSON.stringify((await requireRoute(db, routeId)).settings.name);
}
