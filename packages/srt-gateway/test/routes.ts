import { freeUdpPort, receiveUdp, sendPattern } from "@patchbay/test-support";
import { expect } from "vitest";

export const srtListener = (localport, more = {}) => ({
  schema: "SRT",
  mode: "listener",
  localport,
  ...more,
});
export const udpOutput = (port) => ({ schema: "UDP", address: "127.0.0.1", port });

export function untilStatus(mcp, route_id, status) {
  return expect.poll(async () => (await mcp.data("get_route", { route_id })).status).toBe(status);
}

/** Puts a route on air, from a real encoder over SRT to a UDP receiver. */
export async function routeOnAir(mcp, fields = {}) {
  const [port, output] = [await freeUdpPort(), await receiveUdp()];
  const sources = [srtListener(port, { name: "Main" })];
  const route = await mcp.data("create_route", {
    route: { name: "Cam 1", sources, destinations: [udpOutput(output.port)], ...fields },
  });
  await mcp.call("start_route", { route_id: route.id });
  const encoder = sendPattern(`srt://127.0.0.1:${port}`);
  await untilStatus(mcp, route.id, "processing");
  return { route, encoder, port, output };
}

/** What the audit log holds, oldest first. */
export async function auditOf(mcp) {
  const { timeline } = await mcp.data("get_incident_report", { type: "change" });
  return timeline;
}
