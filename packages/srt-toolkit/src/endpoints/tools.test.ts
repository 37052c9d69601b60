import { expect, test } from "vitest";
import { caller, listener, startTestToolkit, udp } from "../../test/toolkit.ts";

const SECRET = "0123456789";

async function withRoute(fields?) {
  const toolkit = await startTestToolkit();
  const route = await toolkit.createRoute(fields);
  return { ...toolkit, route, route_id: route.id };
}

test("input as people and models type it gives the clean record", async () => {
  const { data, route_id } = await withRoute();
  const source = JSON.stringify({
    id: "x",
    schema: "srt",
    mode: " Caller",
    address: " 10.0.0.5 ",
    port: "9000",
    enabled: "false",
  });
  expect(await data("create_source", { route_id, source })).toMatchObject(
    caller(9000, { address: "10.0.0.5", enabled: false }),
  );
});

test("bad input is answered in HydraSRT's envelopes, with the cause", async () => {
  const { refusal, data, route_id } = await withRoute({ sources: [listener(9000)] });
  const create = (source) => refusal("create_source", { route_id, source });
  expect(await create(listener(9001, { passphase: SECRET }))).toEqual({
    errors: { passphase: [expect.stringContaining("passphrase")] },
  });
  expect(await create(listener("many"))).toEqual({
    errors: { localport: ["is invalid"] },
    hints: { localport: expect.stringContaining("integer") },
  });
  expect((await create(listener(70_000))).errors).toEqual({ localport: ["must be at most 65535"] });
  expect((await create({ schema: "HLS" })).errors).toEqual({ schema: ["is invalid"] });
  expect((await create({ schema: "rtmp", path: "/live" })).errors.schema[0]).toMatch(
    /RTMP, which is not supported yet/,
  );
  expect((await create(listener(9001, { position: -1 }))).errors).toEqual({
    position: ["must be greater than or equal to 0"],
  });
  expect((await create(listener(9001, { position: 0 }))).errors).toEqual({
    route_id: ["has already been taken"],
  });
  expect(await create(7)).toEqual({ error: "Missing required 'source' parameter" });
  expect(await refusal("get_source", { route_id: "", source_id: "x" })).toEqual({
    error: "Missing required 'route_id' parameter",
  });
  expect(await data("list_sources", { route_id })).toHaveLength(1);
});

test("no refusal repeats a secret", async () => {
  const { refusal, route_id } = await withRoute();
  const url = `srt://10.0.0.5:9000?passphrase=${SECRET}`;
  for (const source of [
    caller(9000, { address: url }),
    { url: `${url}&x=1` },
    listener(9000, { passphrase: Number(`1${SECRET}`) }),
    listener(url),
    url,
  ]) {
    expect(JSON.stringify(await refusal("create_source", { route_id, source }))).not.toContain(SECRET);
  }
});

test("an endpoint is found only under its own route and kind", async () => {
  const { refusal, data, createRoute, route } = await withRoute({ sources: [listener(9000)] });
  const other = await createRoute();
  const { id } = route.sources[0];
  expect(await refusal("get_source", { route_id: other.id, source_id: id })).toEqual({ error: "Not found" });
  expect(await refusal("delete_destination", { route_id: route.id, destination_id: id })).toEqual({
    error: "Not found",
  });
  expect(await data("list_destinations", { route_id: "unknown" })).toEqual([]);
});

test("a record that was read can be written back, and keeps its secrets", async () => {
  const { data, as, route, route_id } = await withRoute({
    sources: [{ url: `srt://:9000?passphrase=${SECRET}&streamid=cam1` }],
  });
  const [source] = route.sources;
  const ids = { route_id, source_id: source.id };
  expect(source).toMatchObject({ passphrase: "[REDACTED]", streamid: "cam1", lock_version: 1 });
  expect(source).not.toHaveProperty("url");
  expect(await data("update_source", { ...ids, source })).toEqual(source);

  const masked = await as("operate").data("get_source", ids);
  expect(masked.streamid).toBe("[REDACTED]");
  const updated = await data("update_source", {
    ...ids,
    source: { ...masked, latency: 300, route_id: "other" },
  });
  expect(updated).toMatchObject({ route_id, latency: 300, streamid: "cam1", lock_version: 2 });
  const { endpoints } = await data("get_connect_info", { route_id, reveal: true });
  expect(endpoints[0].clients.vmix_makito.fields.passphrase).toBe(SECRET);
});

test("concurrent edits keep each other's fields, and claim a port once", async () => {
  const { data, invoke, route, route_id } = await withRoute({ sources: [listener(9000)] });
  const ids = { route_id, source_id: route.sources[0].id };
  const edits = [{ name: "Cam" }, { latency: 300 }, { streamid: "cam" }, { enabled: false }];
  await Promise.all(edits.map((source) => data("update_source", { ...ids, source })));
  expect(await data("get_source", ids)).toMatchObject({ ...Object.assign({}, ...edits), lock_version: 5 });

  const claims = await Promise.all(
    [1, 2, 3].map(() => invoke("create_destination", { route_id, destination: listener(9001) })),
  );
  expect(claims.filter(({ ok }) => ok)).toHaveLength(1);
});

test("sources are reordered only as a whole set", async () => {
  const { data, refusal, route, route_id } = await withRoute({ sources: [udp(5000), udp(5001), udp(5002)] });
  const [a, b, c] = route.sources.map(({ id }) => id);
  for (const source_ids of [[], [a, b], [a, a, b], [a, b, "x"]]) {
    expect(await refusal("reorder_sources", { route_id, source_ids })).toEqual({
      error: "Invalid source order",
    });
  }
  expect(await data("reorder_sources", { route_id, source_ids: [c, a, b] })).toMatchObject([
    { id: c, position: 0 },
    { id: a, position: 1 },
    { id: b, position: 2 },
  ]);
});

test("the chosen source cannot be deleted until it is disabled", async () => {
  const { data, refusal, route, route_id } = await withRoute({ sources: [udp(5000), udp(5001)] });
  const ids = { route_id, source_id: route.sources[1].id };
  expect(await data("switch_route_source", ids)).toMatchObject({
    active_source_id: ids.source_id,
    last_switch_reason: "manual",
  });
  expect(await refusal("delete_source", ids)).toEqual({ error: "Active source cannot be deleted" });
  await data("update_source", { ...ids, source: { enabled: false } });
  expect(await refusal("switch_route_source", ids)).toEqual({ error: "Source is disabled" });
  expect((await data("get_route", { route_id })).active_source_id).toBe(route.sources[0].id);
  expect(await data("delete_source", ids)).toEqual({ deleted: true, ...ids });
});
