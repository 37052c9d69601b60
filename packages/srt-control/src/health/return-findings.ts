import { duration } from "@patchbay/wording";
import type { Finding } from "../model/finding.ts";
import { type Endpoint, endpointLabel, endpointsOf } from "../model/route.ts";
import type { RouteView } from "../model/view.ts";

/** Says that a switch by hand will not last, on a route that returns to its primary. */
export function returnFindings({ id }: Endpoint, { route, live }: RouteView): Finding[] {
  const { choice, failover } = route;
  const isChosen = id === live?.activeSourceId && id === choice.sourceId && choice.reason === "manual";
  if (!isChosen || failover.mode !== "active") return [];
  const primary = endpointsOf(route, "source").find(({ enabled }) => enabled);
  if (!primary || primary.id === id) return [];
  return [
    {
      code: "will_return",
      severity: "info",
      summary: `It was chosen by hand, but the route will return to its ${endpointLabel(primary)}.`,
      evidence: `That happens once the primary has been stable for ${duration(failover.primaryStableMs)}.`,
      fix: "To stay here, make this the first source (reorder_sources), or set backup_mode to passive.",
    },
  ];
}
