import { decodeStreams, freeUdpPort, sendPattern, startProgram } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { listener, startTestToolkit, udp } from "../../test/toolkit.ts";

/** A JPEG's average colour, as red, green and blue. */
async function colourOf(base64) {
  const ffmpeg = startProgram(
    "ffmpeg",
    "-v error -f mjpeg -i - -vf scale=1:1 -pix_fmt rgb24 -f rawvideo -".split(" "),
  );
  ffmpeg.process.stdin.end(Buffer.from(base64, "base64"));
  await ffmpeg.exited;
  return [...ffmpeg.stdout()];
}

test("a thumbnail shows the source that was asked for, a standby one too", async () => {
  const { data, invoke, refusal, routeOnAir } = await startTestToolkit();
  const port = await freeUdpPort();
  const { route, route_id } = await routeOnAir({ sources: [udp(port)] });
  const standby = { route_id, source_id: route.sources[1].id };
  expect((await refusal("get_thumbnail", standby)).error).toMatch(/delivering nothing/);
  sendPattern(`udp://127.0.0.1:${port}`, { video: "color" });
  await expect.poll(async () => (await data("get_source", standby)).state).toBe("flowing");

  const pictures = await Promise.all(
    [{ route_id, source_id: route.sources[0].id }, standby].map((args) => invoke("get_thumbnail", args)),
  );
  const [pattern, black] = await Promise.all(pictures.map(({ display }) => colourOf(display[1].data)));
  expect(Math.min(...pattern)).toBeGreaterThan(60);
  expect(Math.max(...black)).toBeLessThan(8);
  expect(black).toHaveLength(3);
  expect(await data("get_thumbnail", standby)).toEqual(pictures[1].data.data);
});

test("a test signal reaches the destinations, and gives way to a real source", async () => {
  const { data, refusal, createRoute, untilStatus } = await startTestToolkit();
  const [input, output] = [await freeUdpPort(), await freeUdpPort()];
  const { id: route_id } = await createRoute({
    sources: [listener(input)],
    destinations: [listener(output)],
  });
  const signalling = async () => (await data("get_route_health", { route_id })).test_signal;
  expect((await refusal("start_test_signal", { route_id })).error).toMatch(/route is stopped/);
  await data("start_route", { route_id });

  await data("start_test_signal", { route_id });
  expect(await decodeStreams(`srt://127.0.0.1:${output}`)).toMatchObject([
    { codec_name: "h264", width: 1280 },
    { codec_name: "aac" },
  ]);
  expect(await signalling()).toBe(true);
  expect((await data("get_fleet_health")).counts).toMatchObject({ down: 0, degraded: 1 });
  await data("stop_test_signal", { route_id });
  await expect.poll(signalling).toBe(false);

  await data("start_test_signal", { route_id, duration_s: 2 });
  await expect.poll(signalling).toBe(true);
  await expect.poll(signalling).toBe(false);

  await data("start_test_signal", { route_id });
  sendPattern(`srt://127.0.0.1:${input}`);
  await untilStatus(route_id, "processing");
  await expect.poll(signalling).toBe(false);
  expect((await refusal("start_test_signal", { route_id })).error).toMatch(
    /is delivering, so a test signal is refused/,
  );
});
