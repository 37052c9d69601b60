import { execFileSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { setTimeout as sleep } from "node:timers/promises";
import {
  decodeStreams,
  freeUdpPort,
  receiveUdp,
  sendPattern,
  startProgram,
  temporaryFolder,
} from "@patchbay/test-support";
import { expect, onTestFinished, test } from "vitest";
import { childrenOf, patchbay, serve, stillAlive } from "./command.ts";
import { connectMcp } from "./mcp-client.ts";
import { srtListener, udpOutput, untilStatus } from "./routes.ts";

const PASSPHRASE = "openSesame1234";
const DATAGRAM_BYTES = 1316;

/** The built command, a token from it, and a started route from encrypted SRT to SRT and UDP. */
async function startRoute(udpPort) {
  const data = ["--data-dir", temporaryFolder()];
  const [gateway, created] = await Promise.all([
    serve(data),
    patchbay(["token", "create", "assistant", ...data]),
  ]);
  const token = created.stdout.trim();
  const mcp = await connectMcp(`${gateway.url}/mcp?toolsets=all`, token);
  const [input, output] = [await freeUdpPort(), await freeUdpPort()];

  const { id: route_id } = await mcp.data("create_route", { route: { name: "Studio" } });
  await mcp.call("create_source", {
    route_id,
    source: srtListener(input, { passphrase: PASSPHRASE, pbkeylen: 32, latency: 500 }),
  });
  await mcp.call("create_destination", { route_id, destination: srtListener(output, { latency: 500 }) });
  await mcp.call("create_destination", { route_id, destination: udpOutput(udpPort) });
  await mcp.call("start_route", { route_id });
  const inputUrl = `srt://127.0.0.1:${input}?passphrase=${PASSPHRASE}`;
  return { data, gateway, token, mcp, route_id, inputUrl, outputUrl: `srt://127.0.0.1:${output}` };
}

async function expectPictureAndSound(url) {
  const streams = await decodeStreams(url);
  expect(streams).toMatchObject([{ codec_name: "h264", width: 320 }, { codec_name: "aac" }]);
  for (const stream of streams) expect(Number(stream.nb_read_frames)).toBeGreaterThan(10);
}

test("an MCP client puts ffmpeg's stream on air, and the route is back unaided after a restart", async () => {
  const udpPort = await freeUdpPort();
  const { data, gateway, token, mcp, route_id, inputUrl, outputUrl } = await startRoute(udpPort);
  sendPattern(inputUrl);
  await untilStatus(mcp, route_id, "processing");
  await Promise.all([outputUrl, `udp://127.0.0.1:${udpPort}?localaddr=127.0.0.1`].map(expectPictureAndSound));

  const children = childrenOf(gateway.process.pid);
  expect(children).not.toEqual([]);
  gateway.process.kill("SIGTERM");
  expect(await gateway.exited).toBe(0);
  expect(stillAlive(children)).toEqual([]);
  expect(gateway.text() + gateway.stderr()).not.toMatch(new RegExp(`${PASSPHRASE}|${token}`));

  const restarted = await serve(data);
  sendPattern(inputUrl);
  await expectPictureAndSound(outputUrl);
  await untilStatus(await connectMcp(`${restarted.url}/mcp`, token, { era: "2026" }), route_id, "processing");
});

test("with srt-live-transmit at both ends, the bytes out equal the bytes in", async () => {
  const args =
    "-v error -f lavfi -i testsrc2=size=320x180 -f lavfi -i sine -t 2 -c:v libx264 -preset ultrafast -c:a aac -f mpegts -";
  const encoded = execFileSync("ffmpeg", args.split(" "));
  const media = encoded.subarray(0, encoded.length - (encoded.length % DATAGRAM_BYTES));
  const [direct, relayed, feedPort] = [await receiveUdp(), await receiveUdp(), await freeUdpPort()];
  const { mcp, route_id, inputUrl, outputUrl } = await startRoute(direct.port);
  startProgram("srt-live-transmit", ["-q", `udp://127.0.0.1:${feedPort}`, inputUrl]);
  startProgram("srt-live-transmit", ["-q", outputUrl, `udp://127.0.0.1:${relayed.port}`]);
  await expect
    .poll(async () => (await mcp.data("list_connections", { route_id })).connections)
    .toHaveLength(2);

  const feed = createSocket("udp4");
  onTestFinished(() => void feed.close());
  for (let offset = 0; offset < media.length; offset += DATAGRAM_BYTES) {
    feed.send(media.subarray(offset, offset + DATAGRAM_BYTES), feedPort, "127.0.0.1");
    // The pace of a live encoder.
    await sleep(5);
  }

  expect(media.length).toBeGreaterThan(100_000);
  for (const { datagrams } of [direct, relayed]) {
    await expect.poll(() => Buffer.concat(datagrams).length).toBe(media.length);
    expect(Buffer.concat(datagrams).equals(media)).toBe(true);
  }
});
