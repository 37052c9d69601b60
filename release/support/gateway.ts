import {
  decodeStreams,
  freeTcpPort,
  freeUdpPort,
  startProgram,
  temporaryFolder,
} from "@patchbay/test-support";
import { expect } from "vitest";
import { connectMcp } from "../../packages/srt-gateway/test/mcp-client.ts";
import { routeOnAir, srtListener } from "../../packages/srt-gateway/test/routes.ts";
import { sh, USER_ENV } from "./shell.ts";

/** Checks that an installed `patchbay-srt` serves the console, relays a stream and stops cleanly. */
export async function expectWorkingGateway(command) {
  const [cwd, port] = [temporaryFolder(), await freeTcpPort()];
  const env = { PATH: USER_ENV.PATH, PATCHBAY_DATA_DIR: cwd };
  const url = `http://127.0.0.1:${port}`;
  const gateway = startProgram(command, ["serve", "--port", String(port)], { cwd, env });
  await expect.poll(() => `${gateway.stdout()}${gateway.stderr()}`).toContain("is running");

  const page = await (await fetch(url)).text();
  const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)[1], url));
  expect(script.headers.get("content-type")).toContain("javascript");
  expect(await script.text()).toContain("create_route");

  const token = await sh(cwd, '"$1" token create test', { args: [command], env });
  const mcp = await connectMcp(`${url}/mcp?toolsets=all`, token);
  const viewers = await freeUdpPort();
  const { route } = await routeOnAir(mcp, { destinations: [srtListener(viewers)] });
  const streams = await decodeStreams(`srt://127.0.0.1:${viewers}`);
  expect(streams.map((stream) => stream.codec_name)).toEqual(["h264", "aac"]);
  expect(Number(streams[0].nb_read_frames)).toBeGreaterThan(0);

  // A chart needs a native module and a font, which an install could lose.
  const chart = async () => (await mcp.result("get_route_chart", { route_id: route.id })).content;
  await expect.poll(chart).toContainEqual(expect.objectContaining({ mimeType: "image/png" }));

  gateway.process.kill("SIGTERM");
  expect(await gateway.exited).toBe(0);
}
