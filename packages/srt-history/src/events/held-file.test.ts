import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { temporaryFolder } from "@patchbay/test-support";
import { DATABASES, openDatabase, refuseInserts } from "@patchbay/test-support/postgres";
import { expect, test, vi } from "vitest";
import { after, START } from "../../test/clock.ts";
import { startNodes } from "../../test/nodes.ts";
import { startRig } from "../../test/rig.ts";
import { writeCheckpoint } from "../storage/checkpoint.ts";
import { endAtBackup } from "./end-at-backup.ts";

const newPath = () => join(temporaryFolder(), "held");
const told = async (rig) => (await rig.report()).timeline.map(({ ts, text }) => [ts, text]);

/** A route that has had an outage, a change and media since the database stopped taking writes. */
async function holdingBack(options = {}) {
  const path = newPath();
  const rig = await startRig({ ...options, heldHistoryPath: path });
  await rig.goLive();
  await rig.history.save();
  const allow = await refuseInserts(rig.db, "history_heartbeat");
  const rename = (from, to) => rig.db.schema.alterTable(from).renameTo(to).execute();
  await rename("history_input", "away");
  await rig.history.recordAudit({ actor: "ann", action: "start_route", routeId: "r1" });
  await rig.carry(2, 5000);
  rig.status("reconnecting", { cause: "Silence." });
  rig.jump(3);
  return Object.assign(rig, { path, mend: () => allow().then(() => rename("away", "history_input")) });
}

test.each(DATABASES)(
  "on %s, what is held back outlasts a reload and a stop, and is stored once",
  async (kind) => {
    const rig = await holdingBack({ db: await openDatabase(kind) });
    await rig.history.stop({ handOver: true });
    await rig.start({ adopt: true });
    rig.jump(1);
    rig.status("processing");
    rig.jump(4);
    await rig.history.stop();
    expect(statSync(rig.path).mode & 0o777).toBe(0o600);
    const copy = readFileSync(rig.path);
    await rig.mend();
    rig.jump(10);
    await rig.start();
    await rig.goLive();
    rig.status(null);
    await rig.history.stop();
    expect(existsSync(rig.path)).toBe(false);

    writeFileSync(rig.path, copy);
    rig.jump(10);
    await rig.start();
    expect(await told(rig)).toEqual([
      [after(0), "ann started route."],
      [after(2), 'Off air for 4 s. "Main": Silence.'],
      [after(5), "The control plane was reloaded. The routes ran on."],
      [after(10), "Off air for 10 s. The gateway was shut down."],
    ]);
    expect(await rig.db.selectFrom("history_input").select("bytes_per_sec").execute()).toEqual([
      { bytes_per_sec: 5000 },
    ]);
  },
);

test("another database and a restored backup take none of it, and it is not deleted", async () => {
  const rig = await holdingBack();
  await rig.history.stop();
  await rig.mend();
  await endAtBackup(rig.db);
  await rig.start();
  expect(await told(rig)).toEqual([]);
  await rig.history.stop();

  const other = await startRig({ heldHistoryPath: rig.path, after: 60 });
  expect(await told(other)).toEqual([]);
  expect(other.warn).toHaveBeenCalledWith({ path: rig.path }, expect.stringContaining("left out"));
  expect(existsSync(rig.path)).toBe(true);
});

test.each([
  ["cut short", (bytes) => bytes.subarray(0, 200)],
  ["changed", (bytes) => bytes.fill(7, 200, 201 + Number(bytes[200] === 7))],
])("a file that was %s is told of, and stops nothing", async (_, damage) => {
  const rig = await holdingBack();
  await rig.history.stop();
  await rig.mend();
  writeFileSync(rig.path, damage(readFileSync(rig.path)));
  await rig.start();
  expect(await told(rig)).toContainEqual([after(5), expect.stringContaining("may be incomplete")]);
  expect([rig.history.failure, existsSync(rig.path)]).toEqual([undefined, false]);
});

test("where the file cannot be written, a reload still records the engine's events", async () => {
  const rig = await holdingBack();
  mkdirSync(`${rig.path}.partial`);
  await rig.history.stop({ handOver: true });
  expect(rig.warn).toHaveBeenCalledWith(expect.anything(), expect.stringContaining("so it is lost"));
  await rig.mend();
  await rig.start({ adopt: true });
  expect((await rig.report()).summary).toMatchObject({ outages: 1, changes: 0 });
});

test("a node leaves a route that was taken meanwhile to its new node, and stores the rest", async () => {
  const { start, pass, rows } = await startNodes();
  const path = newPath();
  const [a, b] = await Promise.all([start("a", path), start("b")]);
  for (const routeId of ["r1", "r2"]) await a.status(routeId, "starting", "processing");
  pass(10);
  a.link.cut();
  pass(5);
  for (const routeId of ["r1", "r2"]) a.carry(routeId, 5000);
  await a.history.stop();
  pass(20);
  b.history.takeOver("r1", { text: "Node a stopped answering.", lostAt: START + 10_000 });
  await b.status("r1", "starting", "processing");
  pass(5);
  const again = await start("a", path);
  await again.status("r2", "starting", "processing");
  await again.history.stop({ handOver: true });

  expect(await rows("history_outages")).toMatchObject([
    { route_id: "r1", at: START + 10_000, ended_at: START + 35_000 },
    { route_id: "r2", at: START + 15_000, ended_at: START + 40_000, cause: "The gateway was shut down." },
  ]);
  expect(await rows("history_input")).toHaveLength(1);
});

test("with a database that hangs the file comes first, and goes again if the database answers in time", async () => {
  const path = newPath();
  const a = await (await startNodes()).start("a", path);
  await a.status("r1", "starting", "processing");
  a.link.hang();
  const stopped = a.history.stop();
  await vi.waitUntil(() => existsSync(path), 20_000);
  a.link.mend();
  await stopped;
  expect(existsSync(path)).toBe(false);
});

test("a file of version 1 is taken in whole", async () => {
  const json = readFileSync(new URL("../../test/held-history-1.json", import.meta.url));
  const { at } = JSON.parse(json.toString()).checkpoint;
  const heldHistoryPath = newPath();
  const rig = await startRig({ heldHistoryPath, after: (at - START) / 1000 + 5 });
  await rig.history.stop();
  await writeCheckpoint(rig.db, "", { at, running: {}, state: { writer: "the-writer" } });
  writeFileSync(heldHistoryPath, gzipSync(json));
  await rig.start();
  await rig.goLive();

  expect((await told(rig)).map(([, text]) => text)).toEqual([
    'The destination "Studio" could not deliver for 6.4 s. The receiver has stopped taking packets.',
    "ann started route.",
    "Off air for 5 s. The gateway was shut down.",
  ]);
  const route = { route_id: "r1" };
  expect((await rig.history.events(route)).events.at(-1)).toMatchObject({ reason: "gateway_down" });
  expect((await rig.history.logs(route)).logs).toMatchObject([{ level: "WARN" }]);
  expect((await rig.history.routeSeries(route)).points.some(({ source }) => source > 0)).toBe(true);
});
