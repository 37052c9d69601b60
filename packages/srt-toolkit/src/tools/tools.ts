import type { Control } from "@patchbay/srt-control";
import type { History } from "@patchbay/srt-history";
import type { Tool, ToolContext } from "@patchbay/tool-registry";
import { bulkTools } from "../bulk/tools.ts";
import { fencedTools } from "../define/fence.ts";
import { exportTool } from "../files/export-tool.ts";
import { asToolError } from "../hydra/envelope.ts";
import { connectInfoTool } from "./connect.ts";
import { connectionTools } from "./connections.ts";
import { endpointTools, reorderSourcesTool } from "./endpoints.ts";
import { type HealthParts, healthTools } from "./health.ts";
import { historyTools } from "./history/history-tools.ts";
import { aliasTools, systemInterfaceTools } from "./interfaces.ts";
import { slateImageTool, testSignalTools, thumbnailTool } from "./media.ts";
import { nodeTools } from "./nodes/node-tools.ts";
import { operatingTools } from "./operate.ts";
import { probeTools } from "./probes.ts";
import { recordingsTool } from "./recordings.ts";
import { reportTools } from "./reports/report-tools.ts";
import { revokeLinksTool } from "./revoke-links.ts";
import { routeTools } from "./routes.ts";
import { tagTools } from "./tags.ts";

type Parts = HealthParts & { history: History };

const LOOKS_LIKE_ID = /^[0-9a-f-]{36}$/;

/**
 * Lets `route_id` be a name, and a refusal reach the caller. A name that matches nothing is passed on: history knows
 * routes that were deleted.
 */
export function connected(tool: Tool, control: Pick<Control, "findRouteId">): Tool {
  const explain = (error: unknown) => Promise.reject(asToolError(error));
  async function handle(args: { route_id?: string }, context: ToolContext) {
    const given = args.route_id?.trim();
    const id = given && (await control.findRouteId(given));
    const result = await tool.handler(given ? { ...args, route_id: id || given } : args, context);
    if (!given || id || LOOKS_LIKE_ID.test(given)) return result;
    // Some tools answer with nothing for an unknown route, as HydraSRT's do, which a mistyped name must not pass for.
    return { ...result, data: { ...(result.data as object), notes: ["No route has this id or name now."] } };
  }
  return {
    ...tool,
    prepare: (args) => Promise.resolve(args).then(tool.prepare).catch(explain),
    handler: (args, context) => handle(args as object, context).catch(explain),
  };
}

export const srtTools = (parts: Parts): Tool[] => fencedTools(parts, allTools);

/** The tools that build and run a route come first, for clients that pass on only so many. */
function allTools(parts: Parts): Tool[] {
  const { control, history } = parts;
  return [
    ...routeTools(control),
    ...operatingTools(control),
    ...endpointTools(control, "source"),
    reorderSourcesTool(control),
    ...endpointTools(control, "destination"),
    ...probeTools(control, history),
    ...healthTools(parts),
    connectInfoTool(control, history),
    ...bulkTools(control),
    exportTool(control),
    thumbnailTool(control),
    ...connectionTools(control),
    ...testSignalTools(control),
    slateImageTool(control),
    recordingsTool(control),
    revokeLinksTool(control),
    ...reportTools(history),
    ...historyTools(history),
    ...nodeTools(history),
    ...tagTools(control),
    ...aliasTools(control),
    ...systemInterfaceTools,
  ].map((tool) => connected(tool, control));
}
