import type { Tool } from "@patchbay/tool-registry";
import type { History } from "../history/index.ts";
import { incidentReportTool } from "./incident-report.ts";
import { routeChartTool } from "./route-chart.ts";

export function reportTools({ archive }: Pick<History, "archive">): Tool[] {
  return [incidentReportTool(archive), routeChartTool(archive)];
}
