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
  const loop = { error: 'The route would feed itself: "C" -> "A" -> "B" -> "C"' };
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
      error: 'The route would feed itself: "A" -> "A"',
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
