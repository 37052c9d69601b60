import { freeUdpPort, receiveUdp, sendPattern, startLossyProxy } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { startTestGateway } from "../../test/gateway.ts";
import { srtListener, udpOutput } from "../../test/routes.ts";
import { startVictoria } from "../../test/victoria/server.ts";

test("a gateway keeps a real link's figures in VictoriaMetrics, and stays on air while that is down", async () => {
  const victoria = await startVictoria();
  const first = await startTestGateway({ victoriaMetricsUrl: victoria.url });
  let mcp = await first.connect();
  const [port, output] = [await freeUdpPort(), await receiveUdp()];
  const route = { name: "Cam 1", sources: [srtListener(port)], destinations: [udpOutput(output.port)] };
  const { id: route_id } = await mcp.data("create_route", { route });
  await mcp.call("start_route", { route_id });

  await victoria.stop();
  const proxy = await startLossyProxy({ to: port, loss: 0.1, delayMs: 10 });
  sendPattern(`srt://127.0.0.1:${proxy.port}`);
  const down = `VictoriaMetrics at ${victoria.address} is down`;
  await expect(mcp.call("get_route_analytics", { route_id })).rejects.toThrow(down);
  await expect(mcp.call("get_route_chart", { route_id })).rejects.toThrow(down);
  await expect(mcp.call("get_node_analytics", { node_id: "any" })).rejects.toThrow(down);
  await expect.poll(() => output.datagrams.length).toBeGreaterThan(150);
  expect((await mcp.data("get_route_events", { route_id })).events[0].new_status).toBe("processing");

  await victoria.start();
  await first.stop();
  // Another gateway, with an empty database, can have the figures only from the server.
  mcp = await (await startTestGateway({ victoriaMetricsUrl: victoria.url })).connect();
  await expect
    .poll(async () => {
      await victoria.flush();
      return mcp.data("get_route_analytics", { route_id });
    })
    .toMatchObject({
      points: expect.arrayContaining([expect.toSatisfy(({ source }) => source > 5000 && source < 500_000)]),
      srt_health: expect.arrayContaining([
        expect.toSatisfy((link) => link.rtt_ms >= 19 && link.packet_loss_percent > 0),
      ]),
    });
});
