import { freeUdpPort } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { caller, listener, startTestToolkit, udp } from "../../test/toolkit.ts";

const PASSPHRASE = "a-long-passphrase";

test("listeners share a port by stream id, and what keeps them from it is named", async () => {
  const { data, refusal, createRoute } = await startTestToolkit();
  const port = await freeUdpPort();
  const keyed = { streamid: "#!::r=a,m=publish", passphrase: PASSPHRASE, pbkeylen: 32 };
  const a = await createRoute({
    name: "A",
    sources: [listener(port, keyed)],
    destinations: [listener(port)],
  });
  const b = await createRoute({ name: "B", sources: [listener(port, { streamid: "b" })] });
  const hintFor = async (source) => (await refusal("create_source", { route_id: b.id, source })).hints;
  const c = (fields) => listener(port, { streamid: "c", ...fields });

  for (const same of [{ streamid: "#!::m=publish,r=a" }, {}])
    expect((await hintFor(listener(port, same))).bind_port).toMatch(/route "A".*different streamid/);
  expect((await hintFor(udp(port))).bind_port).toMatch(/held by/);
  expect((await hintFor(c({ localaddress: "0.0.0.0" }))).bind_port).toMatch(/on 127.0.0.1.*same address/);
  expect((await hintFor(c({ options: { iptos: 184 } })))["options.iptos"]).toMatch(/has none set/);
  expect((await hintFor(c({ passphrase: PASSPHRASE, pbkeylen: 16 }))).pbkeylen).toMatch(/has 32/);

  // What belongs to the port is changed one listener at a time, while their routes are stopped.
  const edit = { route_id: b.id, source_id: b.sources[0].id, source: { options: { ipttl: 9 } } };
  for (const route_id of [a.id, b.id]) await data("start_route", { route_id });
  expect((await refusal("update_source", edit)).errors).toEqual({
    "options.ipttl": ["must be the same for all listeners on a port"],
  });
  await data("stop_route", { route_id: b.id });
  expect((await data("update_source", edit)).options).toEqual({ ipttl: 9 });
  expect((await refusal("start_route", { route_id: b.id })).error).toMatch(/until both have the same TTL/);
});

test("on a shared port, only the listener that a stream id picks can close a loop", async () => {
  const { data, refusal, createRoute } = await startTestToolkit();
  const port = await freeUdpPort();
  const next = await createRoute({ name: "Next", sources: [listener(port, { streamid: "next" })] });
  const first = await createRoute({
    name: "First",
    sources: [listener(port)],
    destinations: [caller(port, { streamid: "next" })],
  });
  const back = { route_id: next.id, destination: caller(port, { streamid: "whatever" }) };
  expect((await refusal("create_destination", back)).hints.port).toBe('"Next" -> "First" -> "Next"');
  expect((await refusal("delete_route", { route_id: next.id })).error).toMatch(/"First" -> "First"/);
  await data("delete_route", { route_id: first.id });
});

test("fleet health shows unknown ids to an admin, and a stopped route's caller gets into no other", async () => {
  const { as, data, createRoute } = await startTestToolkit();
  const [port, open] = [await freeUdpPort(), await freeUdpPort()];
  const waiting = await createRoute({
    sources: [listener(port, { streamid: "secret-1" })],
    destinations: [listener(port, { streamid: "view" }), listener(open)],
  });
  const stopped = await createRoute({ name: "Stopped", sources: [listener(open, { streamid: "secret-2" })] });
  const callers = await createRoute({
    name: "Callers",
    destinations: [caller(port, { streamid: "secret-l" }), caller(open, { streamid: "secret-2" })],
    sources: [udp(await freeUdpPort())],
  });
  for (const { id } of [waiting, callers]) await data("start_route", { route_id: id });
  const unknown = async (who) =>
    (await who.data("get_fleet_health")).unknown_callers.toSorted((a) => (a.listener_port === port ? -1 : 1));

  await expect
    .poll(() => unknown({ data }))
    .toMatchObject([
      { listener_port: port, address: "127.0.0.1", stream_id: "secret-l", meant_for_route_id: null },
      { listener_port: open, stream_id: "secret-2", meant_for_route_id: stopped.id },
    ]);
  const { findings } = await data("get_route_health", { route_id: waiting.id });
  expect(findings).toContainEqual(
    expect.objectContaining({ code: "unknown_stream_id", severity: "warning" }),
  );
  const reader = as("operate");
  const seen = await Promise.all([
    reader.invoke("get_fleet_health"),
    reader.invoke("list_connections"),
    reader.invoke("get_route_health", { route_id: waiting.id }),
    reader.invoke("get_route_pipeline_logs", { route_id: waiting.id }),
  ]);
  expect(seen.map(({ ok }) => ok)).toEqual([true, true, true, true]);
  expect(JSON.stringify(seen)).not.toContain("secret-");

  await data("start_route", { route_id: stopped.id });
  await expect.poll(() => unknown(reader)).toMatchObject([{ stream_id: "[REDACTED]" }]);
});

test("a stopped route's camera is not blamed on the cameras that still wait", async () => {
  const { data, createRoute } = await startTestToolkit();
  const port = await freeUdpPort();
  const stopped = await createRoute({ name: "Stopped", sources: [listener(port, { streamid: "cam-1" })] });
  const { id: route_id } = await createRoute({
    sources: [listener(port, { streamid: "cam-2" })],
    destinations: [listener(port, { streamid: "view" }), caller(port, { streamid: "cam-1" })],
  });
  await data("start_route", { route_id });
  await expect
    .poll(async () => (await data("get_fleet_health")).unknown_callers)
    .toMatchObject([{ meant_for_route_id: stopped.id }]);
  const { findings } = await data("get_route_health", { route_id });
  expect(findings.map(({ code }) => code)).not.toContain("unknown_stream_id");
});

test("fleet health says so when it lists only some of the unknown callers", async () => {
  const { as, data, createRoute } = await startTestToolkit();
  const port = await freeUdpPort();
  const { id: route_id } = await createRoute({
    sources: [listener(port, { streamid: "cam" })],
    destinations: Array.from({ length: 12 }, (_, n) => caller(port, { streamid: `stranger-${n}` })),
  });
  await data("start_route", { route_id });
  await expect
    .poll(async () => (await as("read").invoke("get_fleet_health")).data.notes)
    .toContain("unknown_callers has the newest 10 of at least 12.");
});
