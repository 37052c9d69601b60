import { hostname } from "node:os";
import { freeUdpPort, LOOPBACK_INTERFACE, receiveUdp } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { caller, listener, startTestToolkit, udp } from "../../test/toolkit.ts";

const on = (localaddress, port) => listener(port, { localaddress });
const group = (address, port) => udp(port, { address });

test("only real binds conflict, wildcard addresses included", async () => {
  const { invoke, createRoute } = await startTestToolkit();
  const cases = [
    [on("127.0.0.1", 9000), udp(9000), true],
    [on("0.0.0.0", 9001), on("127.0.0.1", 9001), true],
    [on("127.0.0.1", 9002), on("::", 9002), true],
    [on("::1", 9003), on("0:0:0:0:0:0:0:1", 9003), true],
    [on("localhost", 9004), listener(9004, { enabled: false }), true],
    [caller(1, { localport: 9005 }), listener(9005), true],
    [on("127.0.0.1", 9006), on("127.0.0.2", 9006), false],
    [on("0.0.0.0", 9007), on("::1", 9007), false],
    [caller(9008), caller(9008), false],
    [group("239.1.1.1", 9009), group("239.1.1.1", 9009), false],
  ];
  for (const [first, second, clashes] of cases) {
    await createRoute({ name: "Holder", sources: [first] });
    const { error } = await invoke("create_route", { route: { name: "Second", sources: [second] } });
    const refusal = {
      errors: { "sources.0.bind_port": ["bind target is already in use"] },
      hints: { "sources.0.bind_port": expect.stringContaining('of route "Holder"') },
    };
    expect(error?.data, JSON.stringify(second)).toEqual(clashes ? refusal : undefined);
  }
});

test("routes may be chained, but not into a loop", async () => {
  const { data, refusal, createRoute } = await startTestToolkit();
  await createRoute({
    name: "A",
    sources: [udp(5000, { address: "0.0.0.0" })],
    destinations: [caller(9001)],
  });
  await createRoute({ name: "B", sources: [listener(9001)], destinations: [listener(9002)] });
  const { id: route_id } = await createRoute({ name: "C", sources: [caller(9002)] });

  const back = udp(5000, { address: "localhost" });
  const loop = {
    errors: { port: ["would make the route feed itself"] },
    hints: { port: '"C" -> "A" -> "B" -> "C"' },
  };
  expect(await refusal("create_destination", { route_id, destination: back })).toEqual(loop);
  const { id } = await data("create_destination", { route_id, destination: { ...back, enabled: false } });
  expect(
    await refusal("update_destination", { route_id, destination_id: id, destination: { enabled: true } }),
  ).toEqual(loop);
  await data("create_destination", { route_id, destination: udp(5000, { address: "elsewhere.example" }) });
});

test("a route cannot feed itself directly, by multicast or by the public name", async () => {
  const { refusal, data } = await startTestToolkit({ publicHost: "gw.example" });
  for (const [source, destination] of [
    [group("239.1.1.1", 5000), group("239.1.1.1", 5000)],
    [on("0.0.0.0", 9000), caller(9000, { address: "GW.example" })],
  ]) {
    const route = { name: "A", sources: [source], destinations: [destination] };
    expect(await refusal("create_route", { route })).toEqual({
      errors: { "destinations.0.port": ["would make the route feed itself"] },
      hints: { "destinations.0.port": '"A" -> "A"' },
    });
  }
  const route = { name: "A", sources: [caller(9000, { mode: "rendezvous" })] };
  expect((await refusal("create_route", { route })).errors).toHaveProperty(["sources.0.localport"]);
  const selfDialling = { name: "A", destinations: [caller(9000, { localport: 9000 })] };
  expect((await refusal("create_route", { route: selfDialling })).errors).toHaveProperty([
    "destinations.0.localport",
  ]);
  expect(await data("list_routes")).toEqual([]);
});

test("of two new endpoints on one port, the later is blamed", async () => {
  const { refusal } = await startTestToolkit();
  const route = { name: "A", sources: [listener(9000)], destinations: [udp(5000), listener(9000)] };
  expect(Object.keys((await refusal("create_route", { route })).errors)).toEqual([
    "destinations.1.bind_port",
  ]);
});

test("a second output to one target is refused, in any spelling", async () => {
  const { data, refusal, createRoute } = await startTestToolkit();
  await data("create_interface", { interface: { sys_name: "eth9", ip: "10.9.0.5" } });
  const via = (multicast_iface) => udp(5000, { address: "239.1.1.1", multicast_iface });
  const destinations = [
    udp(5000, { name: "First" }),
    udp(5000, { address: "Studio.example" }),
    via(LOOPBACK_INTERFACE),
  ];
  const { id: route_id } = await createRoute({ destinations });
  for (const destination of [
    udp(5000),
    { url: "udp://localhost:5000" },
    { schema: "UDP", host: "::ffff:127.0.0.1", port: 5000 },
    { schema: "UDP", localaddress: "studio.example.", localport: 5000 },
    udp(5000, { localport: 5001 }),
    udp(5000, { address: hostname() }),
    via(undefined),
  ]) {
    const { hints } = await refusal("create_destination", { route_id, destination });
    expect(hints.port, JSON.stringify(destination)).toMatch(/would double every datagram/);
  }
  await data("create_destination", { route_id, destination: via("eth9") });
  const { id } = await data("create_destination", { route_id, destination: udp(5000, { enabled: false }) });
  const enabling = await refusal("update_destination", {
    route_id,
    destination_id: id,
    destination: { enabled: true },
  });
  expect(enabling.hints.port).toContain('destination "First"');
  expect(
    (await refusal("create_route", { route: { name: "B", destinations: [udp(1), udp(1)] } })).errors,
  ).toHaveProperty(["destinations.1.port"]);
});

test("routes may share an output only by turns, at a boot too", async () => {
  const { data, refusal, createRoute, db, stop } = await startTestToolkit();
  const { port } = await receiveUdp();
  const create = async (name, destinations) =>
    (await createRoute({ name, enabled: true, sources: [udp(await freeUdpPort())], destinations })).id;
  const [main, spare] = [await create("Main", [udp(port)]), await create("Spare", [udp(port)])];
  const third = await create("Third", []);
  for (const route_id of [main, third]) await data("start_route", { route_id });
  expect((await refusal("start_route", { route_id: spare })).error).toMatch(
    /of route "Main" also sends to 127.0.0.1/,
  );
  expect(
    (await refusal("create_destination", { route_id: third, destination: udp(port) })).errors,
  ).toHaveProperty("port");
  expect((await data("get_route_health", { route_id: spare })).findings).toMatchObject([
    { code: "duplicate_output" },
  ]);
  await data("stop_route", { route_id: main });
  await data("start_route", { route_id: spare });

  await stop();
  const second = await startTestToolkit({ db });
  const running = ({ engine }) => [main, spare].map((id) => engine.snapshot(id) !== undefined);
  expect(running(second)).toEqual([false, true]);
  await second.data("stop_route", { route_id: spare });
  await second.stop();
  expect(running(await startTestToolkit({ db }))).toEqual([true, false]);
});
