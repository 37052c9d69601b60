import { createSocket } from "node:dgram";
import { once } from "node:events";
import { freeUdpPort, sendPattern } from "@patchbay/test-support";
import { expect, onTestFinished, test, vi } from "vitest";
import { caller, listener, startTestToolkit, udp } from "../../test/toolkit.ts";

async function heldPort() {
  const port = await freeUdpPort();
  const socket = createSocket("udp4").bind(port, "127.0.0.1");
  await once(socket, "listening");
  onTestFinished(() => void socket.close());
  return port;
}

const ports = (count) => Promise.all(Array.from({ length: count }, freeUdpPort));

test("running routes swap ports, or move to one, in one call, and a busy port changes nothing", async () => {
  const kit = await startTestToolkit();
  const [a, b, c, d, shared] = await ports(5);
  const list = (...sources) => ({
    routes: sources.map((source, index) => ({ name: `R${index}`, sources: [source] })),
  });
  const made = await kit.data("apply_routes", {
    ...list(listener(a), listener(b), { schema: "UDP", port: c }, { schema: "UDP", port: d }),
    start: true,
  });
  const sourceIds = () => made.routes.map(({ id }) => kit.engine.snapshot(id).sources[0].id);
  const ids = sourceIds();
  async function expectOpenOn(...wanted) {
    const { specs } = kit.control.reconciler.plan;
    expect(made.routes.map(({ id }) => specs.get(id).sources[0].bind.port)).toEqual(wanted);
    await expect
      .poll(() => made.routes.map(({ id }) => kit.engine.snapshot(id).sources[0].state))
      .toEqual(Array(4).fill("waiting"));
    expect([await kit.control.freePorts(wanted), sourceIds()]).toEqual([[], ids]);
  }

  await kit.data("apply_routes", list(listener(b), listener(a), { port: d }, { port: c }));
  await expectOpenOn(b, a, d, c);
  await kit.data("apply_routes", list(...Array(2).fill(listener(shared, { streamid: "auto" }))));
  await expectOpenOn(shared, shared, d, c);
  for (const dry_run of [true, false]) {
    const busy = list(listener(await heldPort()), listener(a), { port: await heldPort() });
    const { errors } = await kit.refusal("apply_routes", { ...busy, dry_run });
    expect(Object.keys(errors)).toEqual(["routes.0.sources.0.bind_port", "routes.2.sources.0.bind_port"]);
  }
  await expectOpenOn(shared, shared, d, c);
  await expect.poll(() => kit.control.freePorts([a, b])).toEqual([a, b]);
});

test("control_routes does what it can, asks once, and says what happened to each route", async () => {
  const kit = await startTestToolkit();
  const [port, output, a, b, c] = await ports(5);
  const sources = [listener(port, { streamid: "auto" })];
  const routes = [
    { name: "A", sources: [udp(a)], destinations: [udp(b), udp(c)] },
    { name: "B", sources: [udp(b)] },
    { name: "C", sources: [udp(c)] },
    { name: "Safe", sources, protected: true, destinations: [udp(output)] },
    { name: "Twin", sources, destinations: [udp(output)] },
    { name: "Empty" },
    { name: "Busy", sources: [listener(await heldPort())] },
  ];
  await kit.data("apply_routes", { routes, tag: "show" });
  const control = (action, more = { tag: "show" }, who = kit) =>
    who.data("control_routes", { action, ...more });
  const byName = ({ routes }) =>
    Object.fromEntries(routes.map(({ name, ...rest }) => [name, Object.values(rest).join(": ")]));
  const running = async () =>
    (await kit.control.views()).flatMap(({ route, live }) => (live ? route.name : []));

  expect((await control("start", { tag: "show", dry_run: true })).counts).toEqual({ started: 5, skipped: 2 });
  expect(await running()).toEqual([]);
  expect(byName(await control("start", undefined, kit.as("operate")))).toEqual({
    ...{ A: "started", B: "started", C: "started", Safe: "started" },
    Twin: expect.stringMatching(/^skipped: .* would double every datagram/),
    Empty: expect.stringMatching(/^skipped: The route has no enabled source/),
    Busy: expect.stringMatching(/^started: .* already in use/),
  });
  sendPattern(`udp://127.0.0.1:${a}?pkt_size=1316`);
  for (const route_id of ["A", "B", "C"]) await kit.untilStatus(route_id, "processing");

  const questions = [];
  const asked = (answer) => kit.as("operate", { confirm: async (text) => questions.push(text) && answer });
  await asked(false).refusal("control_routes", { action: "stop", tag: "show" });
  expect(await running()).toEqual(["A", "B", "C", "Safe", "Busy"]);
  const closing = vi.spyOn(kit.engine, "removeRoute");
  expect(byName(await control("restart", undefined, asked(true)))).toMatchObject({
    A: "restarted",
    Safe: expect.stringMatching(/^skipped: It is protected/),
    Twin: "unchanged: It is stopped.",
  });
  const names = (await kit.control.views()).flatMap(({ route }) =>
    closing.mock.calls.flat().includes(route.id) ? route.name : [],
  );
  expect(names).toEqual(["A", "B", "C", "Busy"]);
  const question = (effect) =>
    `For each of 3 routes, all of them in use, this will ${effect}: "A", "B", "C". Go ahead?`;
  expect(questions).toEqual([question("stop it"), question("drop all its connections")]);

  expect(
    (await kit.refusal("control_routes", { action: "stop", route_ids: ["a", "Nobody"] })).errors,
  ).toEqual({
    "route_ids.1": ["is no route's id or name"],
  });
  expect((await kit.refusal("control_routes", { action: "stop" })).errors.tag).toBeDefined();
  expect(byName(await control("stop", { route_ids: [" a", "A", "Twin"] }))).toEqual({
    A: "stopped",
    Twin: "unchanged: It was stopped already.",
  });
  expect(await running()).toEqual(["B", "C", "Safe", "Busy"]);
});

test("a clone runs beside its original, and says which far ends it keeps away from", async () => {
  const kit = await startTestToolkit();
  const [own, shared, taker, server, other, first] = await ports(6);
  const passphrase = "the original's own";
  const original = await kit.createRoute({
    ...{ protected: true, tags: ["news"], backup_mode: "active" },
    sources: [
      listener(own, { name: "Main", passphrase, latency: 300 }),
      listener(shared, { streamid: "studio" }),
      caller(server, { name: "Pull" }),
    ],
    destinations: [
      udp(taker, { name: "Monitor" }),
      caller(server, { name: "Partner", streamid: "in", passphrase }),
    ],
  });
  const image = Buffer.from(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
    "base64",
  );
  await kit.data("set_slate_image", { route_id: original.id, image: image.toString("base64") });
  await kit.data("start_route", { route_id: original.id });
  const before = (await kit.control.view(original.id)).route;
  const args = { route_id: "studio", name: "Studio 2", ports: `${first}` };

  const route = { destinations: [{ name: "Monitor", port: other }] };
  await kit.data("clone_route", { ...args, route, dry_run: true });
  const { data, notes } = (await kit.invoke("clone_route", { ...args, route })).data;
  expect(notes).toEqual([
    expect.stringMatching(/^Its source "Pull" has the same far end .* disabled/),
    expect.stringMatching(/^Its destination "Partner" has the same far end .* disabled/),
    "The copy is not protected.",
  ]);
  const copy = (await kit.control.view(data.id)).route;
  expect(copy).toMatchObject({
    protected: false,
    tags: ["news"],
    slate: "image",
    failover: { mode: "active" },
    wanted: { running: false },
  });
  const [main, backup] = copy.endpoints
    .filter(({ direction }) => direction === "source")
    .map(({ link }) => link);
  expect(main).toMatchObject({ latencyMs: 300, passphrase: expect.stringMatching(/^\w{24}$/) });
  expect(backup).toMatchObject({ listenPort: shared, streamId: expect.stringMatching(/^studio-2-\w{16}$/) });
  expect(copy.endpoints.flatMap(({ name, enabled }) => (enabled ? [] : name)).sort()).toEqual([
    "Partner",
    "Pull",
  ]);
  const slates = await kit.db.selectFrom("slates").select("image").where("route_id", "=", copy.id).execute();
  expect(slates).toEqual([{ image: image.toString("base64") }]);
  await kit.data("start_route", { route_id: copy.id });
  expect((await kit.control.view(original.id)).route).toEqual(before);

  const wrong = await kit.refusal("clone_route", {
    ...args,
    route: { sources: [{ name: "Main", localport: own }] },
  });
  expect(Object.keys(wrong.errors)).toEqual(["name", "route.sources.0.bind_port"]);
  const standIn = {
    ...args,
    name: "Stand-in",
    route: { destinations: [{ name: "Monitor", enabled: true }] },
  };
  expect((await kit.invoke("clone_route", standIn)).data.notes.join()).toMatch(
    /"Monitor" [^.]* must not run at once/,
  );
  expect((await kit.refusal("start_route", { route_id: "Stand-in" })).error).toMatch(/double every datagram/);
});
