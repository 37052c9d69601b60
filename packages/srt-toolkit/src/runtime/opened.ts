import { ToolError } from "@patchbay/tool-registry";
import { liveEndpoint } from "../endpoints/record.ts";
import { type Endpoint, endpointLabel } from "../endpoints/schema.ts";
import type { Services } from "../services.ts";

/**
 * Fails a call whose endpoints could not be opened. The route goes on, since a backup's busy port is no reason
 * to keep the primary off air; `outcome` tells the caller so.
 */
export function assertOpened({ engine, runner }: Services, endpoints: Endpoint[], outcome: string): void {
  const failures = endpoints.flatMap((endpoint) => {
    const { id, routeId } = endpoint;
    const { state, problem } = liveEndpoint(engine.snapshot(routeId), id) ?? {};
    const reason = state === "failed" ? problem?.message : runner.plan(routeId)?.leftOut.get(id);
    return reason ? [`The ${endpointLabel(endpoint)} could not be opened: ${reason}`] : [];
  });
  if (failures.length > 0) throw new ToolError([...failures, outcome].join(" "), { code: "bind_failed" });
}
