import type { History } from "@patchbay/srt-history";
import { Type } from "@sinclair/typebox";
import { defineSrtTool } from "../../define/define-srt-tool.ts";
import { Id, oneOf } from "../../define/fields.ts";
import { RANGE_INPUT } from "../history/inputs.ts";

export const reportTools = (history: History) => [
  defineSrtTool({
    name: "get_incident_report",
    toolset: "operations",
    access: "read",
    description:
      "Tell what happened in a range, as one timeline: outages, source switches, faults such as a lost receiver or dead backup, who changed what, and what befell the gateway. Gives the availability of each route and destination.",
    input: {
      route_id: Type.Optional(Type.String({ description: "All routes when left out" })),
      ...RANGE_INPUT,
      type: Type.Optional({
        ...oneOf("outage", "fault", "switch", "change", "gateway", "availability"),
        description: "List only these entries",
      }),
      limit: Type.Optional(
        Type.Integer({ description: "Keeps the newest entries: default 200, at most 1000" }),
      ),
    },
    async handler(args) {
      const { data, text } = await history.incidentReport(args);
      return { data, display: [{ type: "text", text }] };
    },
  }),
  defineSrtTool({
    name: "get_route_chart",
    toolset: "operations",
    access: "read",
    description:
      "Draw a route's bitrate, packet loss and round trip over a range as a PNG, with source switches and outages marked.",
    input: { route_id: Id, ...RANGE_INPUT },
    async handler(args) {
      const { data, text, png } = await history.routeChart(args);
      const image = png && ({ type: "image", mimeType: "image/png", data: png.toString("base64") } as const);
      return { data, display: [{ type: "text", text }, ...(image ? [image] : [])] };
    },
  }),
];
