import { expect, test, vi } from "vitest";
import { START } from "../../test/clock.ts";
import { startNodes } from "../../test/nodes.ts";

const seconds = (at) => at && (at - START) / 1000;

async function twoNodes() {
  const nodes = await startNodes();
  const [a, b] = await Promise.all([nodes.start("a"), nodes.start("b")]);
  await a.status("r1", "starting", "processing");
  await b.status("r2", "starting", "processing");
  const outages = async () =>
    (await nodes.rows("history_outages")).map((row) => [
      row.route_id,
      seconds(row.at),
      seconds(row.ended_at),
    ]);
  const timeline = async ({ history }) =>
    (await history.events({ route_id: "r1" })).events
      .flatMap((event) => event.new_status ?? event.event_type)
      .reverse();
  const counts = async ({ history }) => (await history.fleetSeries({})).points.at(-1);
  return { ...nodes, a, b, outages, timeline, counts };
}

test("a node's crash, start and stop leave another's outage alone, and the counts are of all nodes", async () => {
  const { a, b, start, pass, outages, counts, catalog } = await twoNodes();
  pass(10);
  await Promise.all([a.save(), b.status("r2", "reconnecting")]);
  expect(await counts(a)).toMatchObject({ processing: 1, reconnecting: 1, stopped: 1 });

  a.link.cut();
  pass(40);
  await b.status("r2", "failed");
  expect(await counts(b)).toMatchObject({ processing: 0, failed: 1, stopped: 2 });
  const again = await start("a");
  await again.status("r1", "starting", "processing");
  await again.status("r1", null);
  await again.history.stop();
  expect((await outages()).sort()).toEqual([
    ["r1", 10, 50],
    ["r2", 10, null],
  ]);
  expect(again.told.filter(({ routeId }) => routeId === "r2")).toEqual([]);

  catalog.routes[1].name = "Renamed elsewhere";
  catalog.version += 1;
  pass(10);
  await b.save();
  expect(b.history.nameOf("r2")).toBe("Renamed elsewhere");
  catalog.routes.push({ id: "r4", name: "New", endpoints: [] });
  catalog.version += 1;
  await b.save();
  expect(b.history.nameOf("r4")).toBeUndefined();
  await b.save();
  expect(b.history.nameOf("r4")).toBe("New");
});

test("a takeover is one outage, and what the node that was cut off saw meanwhile changes nothing", async () => {
  const { a, b, pass, outages, timeline, counts } = await twoNodes();
  pass(10);
  a.link.cut();
  pass(6);
  b.history.takeOver("r1", { text: "Node a stopped answering.", lostAt: START + 10_000 });
  await b.status("r1", "starting");
  await a.status("r1", "reconnecting");
  pass(1);
  await b.status("r1", "processing");
  pass(10);
  b.carry("r1", 5000);
  a.carry("r1", 0);
  b.reading(42);
  await b.history.stop({ handOver: true });

  a.link.mend();
  await a.save();
  await a.status("r1", null);
  await a.history.stop();
  expect(await outages()).toEqual([["r1", 10, 17]]);
  expect(await timeline(a)).toEqual([
    "starting",
    "processing",
    "stopped",
    "node_change",
    "starting",
    "processing",
  ]);
  expect(await counts(a)).toMatchObject({ processing: 2, reconnecting: 0, stopped: 1 });
  expect((await a.history.routeSeries({ route_id: "r1" })).points.at(-1).source).toBe(5000);
  expect((await a.history.nodeSeries({ node_id: "B" })).points).toMatchObject([{ cpu: 42 }]);
  expect(b.told).toContainEqual(expect.objectContaining({ type: "on_air", routeId: "r1", offAirMs: 7000 }));
  expect(a.told).toContainEqual({ type: "left", routeId: "r1" });
  expect((await a.history.incidentReport({ route_id: "r1" })).data.timeline).toContainEqual(
    expect.objectContaining({ text: expect.stringContaining("Node a stopped answering") }),
  );
});

test("a taker that was lost before a takeover is one fault until it is back", async () => {
  const { a, b, pass, rows } = await twoNodes();
  async function check({ history, save }, fault) {
    const checks = [{ kind: "taker_lost", endpointId: "cdn", fault }];
    history.recordCheckup({ routeId: "r1", at: Date.now(), isOnAir: true, activeSourceId: null, checks });
    await save();
    pass(5);
  }
  await check(a, null);
  await check(a, { cause: "No answer.", since: Date.now() });
  a.link.cut();
  b.history.takeOver("r1", { lostAt: Date.now() - 1000 });
  await b.status("r1", "starting", "processing");
  await check(b, { cause: "Not connected yet.", since: null });
  await check(b, null);
  expect((await rows("history_spans")).filter(({ kind }) => kind === "taker_lost")).toMatchObject([
    { at: START + 5000, ended_at: START + 15_000, ended_by: "recovered", cause: "No answer." },
  ]);
});

test("a node that is back at once tells the end of the outage that its stand-in began", async () => {
  const { a, b, pass } = await twoNodes();
  pass(10);
  b.history.takeOver("r1", { lostAt: Date.now() - 3000 });
  await b.save();
  await a.save();
  pass(2);
  a.history.takeOver("r1");
  await a.save();
  expect(a.told).toContainEqual(expect.objectContaining({ type: "off_air", toldElsewhere: "perhaps" }));
});

test("the gap of a move has the move as its cause", async () => {
  const { a, b, pass, rows } = await twoNodes();
  pass(10);
  a.history.release("r1");
  await a.status("r1", null);
  b.history.takeOver("r1", { text: "Moved to node b." });
  await b.status("r1", "starting");
  expect(await rows("history_outages")).toMatchObject([{ cause: "Moved to node b." }]);
});

test("a node that tidies up after its own start leaves alone what it has just taken over", async () => {
  const { a, b, pass, rows } = await twoNodes();
  a.link.cut();
  pass(20);
  b.history.takeOver("r1", { lostAt: Date.now() - 5000 });
  await b.save();
  for (let second = 0; second < 3; second += 1) {
    vi.advanceTimersByTime(1000);
    await b.save();
  }
  await b.status("r1", "starting", "processing");
  expect((await rows("history_spans")).filter(({ route_id }) => route_id === "r1")).toMatchObject([
    { kind: "in_service", at: START, ended_at: null },
  ]);
});

test("a move is no stop, an open outage moves along, and a route that nobody takes is stopped", async () => {
  const { a, b, pass, outages, timeline } = await twoNodes();
  pass(10);
  await b.status("r1", "starting", "processing");
  a.history.release("r1");
  await a.status("r1", null);
  b.history.takeOver("r1", { text: "Moved to node b." });
  await b.save();
  await a.save();
  expect([await outages(), await timeline(a)]).toEqual([[], expect.not.arrayContaining(["stopped"])]);

  pass(10);
  await b.status("r1", "reconnecting");
  b.history.release("r1");
  await b.status("r1", null);
  pass(1);
  a.history.takeOver("r1");
  await a.status("r1", "starting");
  pass(1);
  await a.status("r1", "processing");
  await b.save();
  expect(await outages()).toEqual([["r1", 20, 22]]);

  a.history.release("r1");
  await a.status("r1", null);
  pass(31);
  expect((await timeline(a)).at(-1)).toBe("stopped");
});

test("what happens while PostgreSQL is away is written when it is back", async () => {
  const { a, b, pass, outages, rows } = await twoNodes();
  a.link.cut();
  pass(10);
  await a.status("r1", "reconnecting");
  pass(5);
  await a.status("r1", "processing");
  await a.history.recordAudit({ actor: "me", action: "log\0out" });
  expect([a.history.failure?.code, await outages()]).toEqual(["database_unreachable", []]);
  expect(a.told.map(({ type }) => type)).toEqual(expect.arrayContaining(["off_air", "on_air"]));

  a.link.mend();
  await a.save();
  expect([a.history.failure, await outages()]).toEqual([undefined, [["r1", 10, 15]]]);
  expect(await rows("history_audit")).toMatchObject([{ action: "log\0out" }]);
  const taken = await Promise.all([a, b].map(({ history }) => history.takeUnforwardedAudit(10)));
  expect(taken.flat()).toHaveLength(1);
  await a.history.putBackAudit(taken.flat());
  expect(await b.history.takeUnforwardedAudit(10)).toEqual(taken.flat());
});
