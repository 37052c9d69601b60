import { freeTcpPort, freeUdpPort, sendPattern } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { startTestToolkit, udp } from "../../test/toolkit.ts";

const KEY = "ab12-cd34-ef56-gh78";
const YOUTUBE = "rtmps://a.rtmps.youtube.com/live2";

// No route is started here: these URLs are real.
test("HydraSRT's RTMP records go in as they are, read back masked, and can be written back", async () => {
  const { createRoute, data, refusal, as, db } = await startTestToolkit({ rtmpPort: 19_350 });
  const leftovers = {
    address: null,
    port: null,
    multicast: false,
    allowed_list: [],
    limit_access: false,
    keep_listening: false,
  };
  const route = await createRoute({
    sources: [
      {
        ...leftovers,
        schema: "RTMP",
        mode: "listener",
        path: ` live/${KEY} `,
        location: null,
        enabled: true,
        position: 0,
      },
    ],
    destinations: [
      { ...leftovers, schema: "RTMP", mode: "caller", location: `${YOUTUBE}/${KEY}\n`, path: null },
    ],
  });
  const [route_id, [source], [destination]] = [route.id, route.sources, route.destinations];
  expect(source).toMatchObject({ schema: "RTMP", path: "/live/[REDACTED]", location: null });
  expect(destination).toMatchObject({ schema: "RTMP", path: null, location: `${YOUTUBE}/[REDACTED]` });

  const ids = { route_id, destination_id: destination.id };
  await data("update_source", { route_id, source_id: source.id, source: { ...source, name: "OBS" } });
  await data("update_destination", { ...ids, destination: { ...destination, name: "YouTube" } });
  const elsewhere = { location: "rtmp://thief.example/live2/[REDACTED]" };
  expect((await refusal("update_destination", { ...ids, destination: elsewhere })).hints.location).toContain(
    "real one",
  );
  const twin = await refusal("create_destination", { route_id, destination: { url: `${YOUTUBE} ${KEY}` } });
  expect(twin.hints.location).toContain("cannot share a stream key");

  const masked = await as("read").data("get_connect_info", { route_id });
  const audit = await db.selectFrom("history_audit").selectAll().execute();
  expect(JSON.stringify([route, masked, twin, audit])).not.toContain(KEY);
  expect(masked.endpoints[0].warnings.join()).toMatch(/--media-bind 0\.0\.0\.0.*stream key/);
  const [pushed, pushing] = (await data("get_connect_info", { route_id, reveal: true })).endpoints;
  expect(pushed.clients.obs.fields).toMatchObject({ server: "rtmp://127.0.0.1:19350/live", stream_key: KEY });
  expect(pushing).toMatchObject({
    protocol: "rtmps",
    port: 443,
    clients: { ffmpeg: { url: `${YOUTUBE}/${KEY}` } },
  });

  await data("create_destination", { route_id, destination: { schema: "HLS" } });
  await data("get_connect_info", { route_id, reveal: true });
  const { timeline } = await data("get_incident_report", { route_id });
  const reveals = timeline.flatMap(({ text }) => /revealed (.*)\./.exec(text)?.[1] ?? []);
  expect(reveals.sort()).toEqual(["link", "stream key", "stream key"]);
});

test("what is missing or would loop is refused, and a source can change between push and pull", async () => {
  const rtmpPort = await freeTcpPort();
  const { createRoute, data, refusal } = await startTestToolkit({ rtmpPort });
  const { id: route_id, sources } = await createRoute({
    sources: [{ schema: "rtmp", path: `/live/${KEY}` }],
  });
  const add = (destination) => refusal("create_destination", { route_id, destination });
  expect((await refusal("create_source", { route_id, source: { schema: "RTMP" } })).errors).toEqual({
    path: ["can't be blank"],
  });
  expect((await add({ schema: "RTMP" })).errors).toEqual({ location: ["can't be blank"] });
  expect((await add({ schema: "RTMP", location: YOUTUBE })).hints.location).toContain("no stream key");
  expect((await add({ url: `rtmp://localhost:${rtmpPort}/live/${KEY}` })).errors).toEqual({
    location: ["would make the route feed itself"],
  });

  const pastedBack = {
    route_id,
    source_id: sources[0].id,
    source: { url: `rtmp://127.0.0.1:${rtmpPort}/live/${KEY}` },
  };
  expect((await refusal("update_source", pastedBack)).errors.url[0]).toContain("other end");
  const edit = (source) => data("update_source", { route_id, source_id: sources[0].id, source });
  expect(await edit({ location: "rtmp://media.example/live/a" })).toMatchObject({
    path: null,
    location: "rtmp://media.example/live/[REDACTED]",
  });
  expect(await edit({ path: "/studio/b" })).toMatchObject({ path: "/studio/[REDACTED]", location: null });
});

test("a source is probed by its fields, and a location with no key is named and harms no source", async () => {
  const [rtmpPort, closed, input] = [await freeTcpPort(), await freeTcpPort(), await freeUdpPort()];
  const { createRoute, data, refusal, untilStatus } = await startTestToolkit({ rtmpPort });
  const probed = { schema: "RTMP", location: `rtmp://127.0.0.1:${closed}/live/${KEY}` };
  expect((await refusal("test_route_source", { route: probed })).error).toMatch(/^No answer/);

  const server = `rtmp://127.0.0.1:${rtmpPort}/live`;
  const taker = await createRoute({ name: "Taker", sources: [{ schema: "RTMP", path: `/live/${KEY}` }] });
  const giver = await createRoute({ sources: [udp(input)], destinations: [{ url: `${server}/${KEY}` }] });
  for (const { id } of [taker, giver]) await data("start_route", { route_id: id });
  sendPattern(`udp://127.0.0.1:${input}`);
  await untilStatus(taker.id, "processing");
  await data("create_destination", { route_id: giver.id, destination: { url: server } });
  const finding = async ({ id }, wanted) =>
    (await data("get_route_health", { route_id: id })).findings.find(({ code }) => code === wanted);
  await expect.poll(async () => (await finding(giver, "rejected"))?.evidence).toContain("key may be missing");
  await expect.poll(() => finding(taker, "wrong_stream_key")).toMatchObject({ severity: "info" });
});
