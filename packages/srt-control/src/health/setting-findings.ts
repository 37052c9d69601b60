import { capitalised } from "@patchbay/wording";
import { linkType } from "../kinds/kinds.ts";
import type { Finding } from "../model/finding.ts";
import type { Endpoint } from "../model/route.ts";
import type { RouteView } from "../model/view.ts";
import { type Plan, whyLeftOut } from "../plan/plan.ts";
import { describeTwin, twinsOf } from "../plan/twins.ts";

/** What an endpoint's settings say by themselves, whatever the media does. */
export function settingFindings(
  endpoint: Endpoint,
  { live, plan, actor }: RouteView & { plan: Plan },
): Finding[] {
  if (!endpoint.enabled) return [];
  const findings = linkType(endpoint.link.type).findings?.(endpoint.link) ?? [];
  const evidence = live && whyLeftOut(endpoint, plan);
  if (evidence) {
    const fix = "Bring the interface up, or change the endpoint.";
    findings.push({
      code: "interface_missing",
      severity: "error",
      summary: "It could not be opened.",
      evidence,
      fix,
    });
  }
  const [twin] = twinsOf(endpoint.id, plan);
  if (twin) {
    findings.push({
      code: "duplicate_output",
      severity: live ? "error" : "warning",
      summary: `Another output has the same target, so the receiver ${live ? "gets" : "would get"} two streams at once.`,
      evidence: `${capitalised(describeTwin(twin, actor))}.`,
      fix: "Delete, disable or change one of the two.",
    });
  }
  return findings;
}
