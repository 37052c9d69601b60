import { freeUdpPort } from "@patchbay/test-support";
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
  expect((await create({ schema: "ndi" })).errors.schema[0]).toMatch(/NDI, which is not supported yet/);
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

test("an endpoint's name in place of its id is answered with the id", async () => {
  const { refusal, route, route_id } = await withRoute({ sources: [listener(9000, { name: "Backup" })] });
  expect(await refusal("switch_route_source", { route_id, source_id: "Backup" })).toEqual({
    error: `Not found. Give the id of the source "Backup", not its name: ${route.sources[0].id}`,
  });
});

test("an endpoint is found only under its own route and kind", async () => {
  const { refusal, invoke, createRoute, route } = await withRoute({ sources: [listener(9000)] });
  const other = await createRoute();
  const { id } = route.sources[0];
  expect(await refusal("get_source", { route_id: other.id, source_id: id })).toEqual({ error: "Not found" });
  expect(await refusal("delete_destination", { route_id: route.id, destination_id: id })).toEqual({
    error: "Not found",
  });
  expect((await invoke("list_destinations", { route_id: "Stdio" })).data).toEqual({
    data: [],
    notes: [expect.stringContaining("No route has")],
  });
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

test("the chosen source of a running route cannot be deleted until it is disabled", async () => {
  const { data, refusal, route, route_id } = await withRoute({
    sources: [udp(await freeUdpPort()), udp(await freeUdpPort())],
  });
  await data("start_route", { route_id });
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

test("the chosen source of a stopped route can be deleted", async () => {
  const { data, route, route_id } = await withRoute({ sources: [udp(5000), udp(5001)] });
  const ids = { route_id, source_id: route.sources[1].id };
  await data("switch_route_source", ids);
  await data("delete_source", ids);
  expect((await data("get_route", { route_id })).active_source_id).toBe(route.sources[0].id);
});

test("a rename with every other field null or empty only renames, and says how to clear", async () => {
  const guarded = {
    passphrase: SECRET,
    streamid: "cam",
    latency: 300,
    denied_list: ["10.0.0.1"],
    enabled: false,
  };
  const { invoke, data, route, route_id } = await withRoute({
    tags: ["a"],
    sources: [listener(9000, guarded)],
  });
  const [source] = route.sources;
  const ids = { route_id, source_id: source.id };
  for (const blank of [null, ""]) {
    const blanks = Object.fromEntries([...Object.keys(source), "url"].map((field) => [field, blank]));
    const name = `Cam ${blank}`.trim();
    const { data: result } = await invoke("update_source", {
      ...ids,
      source: { ...blanks, name },
      clear: blank,
    });
    const { lock_version, updated_at } = result.data;
    expect(result.data).toEqual({ ...source, name, lock_version, updated_at });
    expect(result.notes).toEqual([expect.stringMatching(/passphrase.*clear/)]);
  }
  await data("update_source", {
    ...ids,
    source: { name: null, streamid: " ", denied_list: [], allowed_list: [""] },
  });
  await data("update_route", {
    route_id,
    route: { name: "Hall", alias: null, tags: [], sources: [], destinations: [] },
  });
  const kept = await data("get_route", { route_id });
  expect(kept).toMatchObject({
    name: "Hall",
    tags: ["a"],
    sources: [{ streamid: "cam", denied_list: ["10.0.0.1"] }],
  });

  const emptied = await data("update_source", { ...ids, source: { ...kept.sources[0], denied_list: [] } });
  expect(emptied.denied_list).toEqual([]);
  const cleared = await data("update_source", {
    ...ids,
    clear: ["passphrase", "latency", "enabled"],
  });
  expect(cleared).toMatchObject({ passphrase: null, latency: null, enabled: true, streamid: "cam" });
});

test("a record from before someone else's edit is refused, whatever it is a record of", async () => {
  const { data, refusal, route, route_id } = await withRoute({
    sources: [listener(9000, { passphrase: SECRET })],
  });
  const tag = await data("create_tag", { tag: { name: "a" } });
  const alias = await data("create_interface", { interface: { sys_name: "eth9", ip: "-" } });
  for (const [noun, ids, record] of [
    ["route", { route_id }, route],
    ["source", { route_id, source_id: route.sources[0].id }, route.sources[0]],
    ["tag", { tag_id: tag.id }, tag],
    ["interface", { interface_id: alias.id }, alias],
  ]) {
    const theirs = await data(`update_${noun}`, { ...ids, [noun]: { name: "Theirs" } });
    expect((await refusal(`update_${noun}`, { ...ids, [noun]: record })).error, noun).toMatch(/is stale/);
    expect(await data(`update_${noun}`, { ...ids, [noun]: theirs })).toMatchObject({ name: "Theirs" });
  }
});

test("every mistake is told at once, whether the schema or a rule finds it", async () => {
  const { refusal, route_id } = await withRoute();
  const broken = { passphrase: "short", latency: 5, denied_list: ["x"] };
  const fieldsOf = async (tool, args) => Object.keys((await refusal(tool, args)).errors).sort();
  expect(await fieldsOf("create_source", { route_id, source: listener(undefined, broken) })).toEqual([
    "denied_list",
    "latency",
    "localport",
    "passphrase",
  ]);
  expect(
    await fieldsOf("create_source", { route_id, source: listener(70_000, { ...broken, colour: 1 }) }),
  ).toEqual(["colour", "denied_list", "latency", "localport", "passphrase"]);
  const route = {
    sources: [caller(9000, { latency: 5 }), caller(9000, { latency: 5 })],
    destinations: [udp(null)],
  };
  expect(await fieldsOf("create_route", { route })).toEqual([
    "destinations.0.port",
    "name",
    "sources.0.latency",
    "sources.1.latency",
  ]);
});

test("no stream id is shown below admin, a caller's or a peer's", async () => {
  const { as, data, createRoute, routeOnAir } = await startTestToolkit();
  const port = await freeUdpPort();
  await createRoute({ name: "Platform", sources: [listener(port)] });
  await data("start_route", { route_id: "Platform" });
  const { route_id } = await routeOnAir({ destinations: [caller(port, { streamid: "SECRET-key" })] });
  await expect
    .poll(async () => JSON.stringify(await data("list_connections", { route_id: "Platform" })))
    .toContain("SECRET-key");

  const reads = [
    "get_route",
    "list_destinations",
    "get_route_health",
    "list_connections",
    "get_connect_info",
    "get_incident_report",
    "get_route_pipeline_logs",
  ];
  const calls = [
    ["list_routes"],
    ["get_fleet_health"],
    ...reads.flatMap((tool) => [
      [tool, { route_id }],
      [tool, { route_id: "Platform" }],
    ]),
  ];
  for (const [tool, args] of calls) {
    const outcome = await as("operate").invoke(tool, args);
    expect([tool, outcome.ok, JSON.stringify(outcome).includes("SECRET")]).toEqual([tool, true, false]);
  }
});
