import { createSocket } from "node:dgram";
import { setTimeout as delay } from "node:timers/promises";
import {
  breaksIn,
  freeUdpPort,
  numberedChunk,
  readNumberedChunks,
  receiveUdp,
  startProgram,
  temporaryFolder,
} from "@patchbay/test-support";
import { expect, onTestFinished, test } from "vitest";
import { childrenOf, serve } from "./command.ts";
import { PASSWORD } from "./gateway.ts";
import { connectMcp } from "./mcp-client.ts";
import { logIn } from "./rest-client.ts";
import { srtListener, udpOutput } from "./routes.ts";

const CHUNK_MS = 10;

function sendNumberedChunks(port) {
  const socket = createSocket("udp4");
  let number = 0;
  const timer = setInterval(() => socket.send(numberedChunk(number++), port, "127.0.0.1"), CHUNK_MS);
  onTestFinished(() => {
    clearInterval(timer);
    socket.close();
  });
}

test("neither 1,000 tool calls a second nor a blocked gateway costs a packet", async () => {
  const gateway = await serve(["--data-dir", temporaryFolder()], { API_AUTH_PASSWORD: PASSWORD });
  const rest = await logIn(gateway.url, PASSWORD);
  const { body } = await rest("POST", "/api/tokens", { token: { name: "busy" } });
  const mcp = await connectMcp(`${gateway.url}/mcp`, body.data.token);
  const [encoder, input, viewer] = [await freeUdpPort(), await freeUdpPort(), await receiveUdp()];
  const { id: route_id } = await mcp.data("create_route", {
    route: { name: "Cam 1", sources: [srtListener(input)], destinations: [udpOutput(viewer.port)] },
  });
  await mcp.call("start_route", { route_id });
  startProgram("srt-live-transmit", ["-q", `udp://127.0.0.1:${encoder}`, `srt://127.0.0.1:${input}`]);
  sendNumberedChunks(encoder);
  function viewerGets(count) {
    const wanted = viewer.datagrams.length + count;
    return expect.poll(() => viewer.datagrams.length).toBeGreaterThan(wanted);
  }
  await viewerGets(10);
  const engine = childrenOf(gateway.process.pid);

  const calls = [];
  for (let batch = 0; batch < 100; batch++) {
    calls.push(...Array.from({ length: 9 }, () => mcp.data("get_route", { route_id })));
    calls.push(mcp.data("update_route", { route_id, route: { backup_cooldown_ms: batch } }));
    await delay(10);
  }
  expect((await Promise.all(calls)).filter(({ id }) => id === route_id)).toHaveLength(1000);

  // SQLite is synchronous, so a slow query holds the whole process, as this does.
  gateway.process.kill("SIGSTOP");
  await viewerGets(4000 / CHUNK_MS);
  gateway.process.kill("SIGCONT");
  await viewerGets(50);

  expect(breaksIn(readNumberedChunks(Buffer.concat(viewer.datagrams)).map(({ number }) => number))).toEqual(
    [],
  );
  expect(await mcp.data("get_route", { route_id })).toMatchObject({ status: "processing" });
  expect(childrenOf(gateway.process.pid)).toEqual(engine);
});
