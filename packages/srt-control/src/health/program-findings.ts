import type { Finding } from "../model/finding.ts";
import type { Endpoint } from "../model/route.ts";
import type { RouteView } from "../model/view.ts";

/** RTMP carries one program, and its destination takes the first of a multiplex, which nobody has chosen. */
export function programFindings({ link, enabled }: Endpoint, { live }: RouteView): Finding[] {
  if (link.type !== "rtmp-publisher" || !enabled) return [];
  const programs = live?.sources.find(({ id }) => id === live.activeSourceId)?.stream?.programs ?? [];
  if (programs.length < 2) return [];
  return [
    {
      code: "program_not_chosen",
      severity: "warning",
      summary: "The source has several programs, and only the first that it lists is published here.",
      evidence: `Programs present: ${programs.map(({ number }) => number).join(", ")}.`,
      fix: "Set the source's program_number (update_source).",
    },
  ];
}
