import { createSocket } from "node:dgram";
import { once } from "node:events";
import { freeUdpPort } from "@patchbay/test-support";
import { expect, onTestFinished, test } from "vitest";
import { caller, listener, startTestToolkit, udp } from "../../test/toolkit.ts";

const SECRET = "a-very-secret-phrase";

async function start() {
  const kit = await startTestToolkit();
  const revision = async () => (await kit.db.selectFrom("config_revision").selectAll().execute())[0].revision;
  const audit = () => kit.db.selectFrom("history_audit").selectAll().orderBy("at").orderBy("id").execute();
  const apply = (routes, more = {}) => kit.data("apply_routes", { routes, ...more });
  const stored = async (name) => (await kit.control.views()).find(({ route }) => route.name === name)?.route;
  const links = async (name, direction = "source") =>
    (await stored(name)).endpoints.filter((one) => one.direction === direction).map(({ link }) => link);
  return { ...kit, revision, audit, apply, stored, links };
}

test("a list makes its routes once: ports and secrets are generated, hidden and then kept", async () => {
  const kit = await start();
  const first = await freeUdpPort();
  const stranger = createSocket("udp4").bind(first, "127.0.0.1");
  await once(stranger, "listening");
  onTestFinished(() => void stranger.close());
  await kit.createRoute({ name: "Stopped", sources: [listener(first + 1)], destinations: [udp(first + 2)] });
  const args = {
    tag: "final",
    ports: `${first}-${first + 50}`,
    defaults: {
      sources: [
        { name: "Main", url: "srt://127.0.0.1:shared?mode=listener&passphrase=auto&latency=200" },
        { name: "Backup", schema: "RTMP", path: "auto" },
      ],
      destinations: [listener("auto", { passphrase: "Auto" }), { schema: "HLS" }],
    },
  };

  const before = await kit.revision();
  const dry = await kit.apply(["Cam 1", { name: "Cam 2" }], { ...args, dry_run: true });
  expect([dry.counts.create, dry.routes[0].id, await kit.revision()]).toEqual([2, undefined, before]);
  const made = await kit.apply(["Cam 1", { name: "Cam 2" }], args);
  const [[one, rtmp], [two]] = [await kit.links("Cam 1"), await kit.links("Cam 2")];
  const outputs = [
    (await kit.links("Cam 1", "destination"))[0],
    (await kit.links("Cam 2", "destination"))[0],
  ];
  expect(one).toMatchObject({ listenPort: two.listenPort, latencyMs: 200 });
  expect(new Set([one, ...outputs].map(({ listenPort }) => listenPort)).size).toBe(3);
  expect(one.listenPort).toBeGreaterThan(first + 2);
  expect(one.streamId).toMatch(/^cam-1-main-[a-z0-9]{16}$/);
  expect(rtmp.path).toMatch(/^\/live\/[A-Za-z0-9]{24}$/);
  const passphrases = [one, two, ...outputs].map(({ passphrase }) => passphrase);
  expect(new Set(passphrases.filter((text) => /^[A-Za-z0-9]{24}$/.test(text))).size).toBe(4);
  const rows = (await kit.audit()).slice(1);
  expect(rows.map((row) => [row.action, row.route_id, JSON.parse(row.details_json).via])).toEqual(
    made.routes.map(({ id }) => ["create_route", id, "apply_routes"]),
  );
  for (const secret of [...passphrases, one.streamId, rtmp.path])
    expect(JSON.stringify([made, rows, kit.logs])).not.toContain(secret);

  const settled = [await kit.revision(), await kit.audit(), await kit.stored("Cam 1")];
  for (const more of [{}, { replace: true, prune: "all" }])
    expect((await kit.apply(["Cam 1", "Cam 2"], { ...args, ...more })).counts.unchanged).toBe(2);
  expect((await kit.apply([" cam  1 "], args)).unlisted).toEqual(["Cam 2"]);
  const asRead = await kit.data("get_route", { route_id: "Cam 1" });
  for (const replace of [false, true])
    expect((await kit.apply([asRead], { replace })).counts.unchanged).toBe(1);
  expect([await kit.revision(), await kit.audit(), await kit.stored("Cam 1")]).toEqual(settled);

  await kit.apply(["Cam 0", "Cam 1"], args);
  expect((await kit.links("Cam 0"))[0].listenPort).toBe(one.listenPort);
  const renewal = [{ name: "Cam 1", sources: [{ name: "main", passphrase: "auto", clear: ["passphrase"] }] }];
  expect((await kit.apply(renewal)).routes[0].changes).toEqual([
    { endpoint: 'source "Main"', field: "passphrase", from: "[REDACTED]", to: "[REDACTED]" },
  ]);
  const full = { ...args, routes: ["Cam 3"], ports: `${first}-${first + 2}` };
  expect((await kit.refusal("apply_routes", full)).errors["defaults.sources.0.localport"]).toEqual([
    "cannot be picked",
  ]);
});

test("nothing is lost by omission, until replace resets and prune deletes", async () => {
  const kit = await start();
  const main = listener(9001, { name: "Main", passphrase: SECRET, latency: 300, options: { mss: 1400 } });
  const studio = { name: "Studio", tags: ["news"], slate: "bars", protected: false };
  await kit.apply([
    { ...studio, sources: [main, listener(9002, { name: "Spare" })], destinations: [udp(5001)] },
    { name: "Weather", tags: ["News"] },
    { name: "Sport", tags: ["sport"] },
  ]);
  const ids = (await kit.stored("Studio")).endpoints.map(({ id }) => id).sort();

  const blank = {
    name: "Studio",
    slate: null,
    tags: [],
    sources: [{ name: "Spare", latency: 250, passphrase: "" }],
  };
  const added = await kit.apply([{ ...blank, destinations: [udp(5002)] }]);
  expect(added.routes[0]).toMatchObject({
    changes: [
      { endpoint: 'source "Spare"', field: "latency", from: null, to: 250 },
      { endpoint: "destination at position 1", from: null, to: "UDP to 127.0.0.1:5002" },
    ],
    kept: ['source "Main"', "destination at position 0"],
  });
  const cleared = await kit.apply([
    { name: "Studio", clear: ["slate"], sources: [{ name: "Main", clear: ["options.mss"] }] },
  ]);
  expect(cleared.routes[0].changes.map(({ field, to }) => [field, to])).toEqual([
    ["slate", "off"],
    ["options.mss", null],
  ]);
  const pruned = await kit.apply([{ name: "Studio", destinations: [udp(5001)] }], { prune: "endpoints" });
  expect(pruned.routes).toMatchObject([{ changes: [{ from: "UDP to 127.0.0.1:5002", to: null }] }]);

  // Renamed, reordered and aimed elsewhere, they are still the same endpoints.
  const sources = [
    listener(9002, { name: "First" }),
    listener(9001, { name: "Main", passphrase: "[REDACTED]" }),
  ];
  const whole = [{ name: "Studio", sources, destinations: [udp(5003)] }];
  expect((await kit.apply(whole, { replace: true, tag: "news" })).unlisted).toEqual(["Weather"]);
  expect((await kit.stored("Studio")).endpoints.map(({ id }) => id).sort()).toEqual(ids);
  expect(await kit.links("Studio")).toEqual([
    { type: "srt-listener", listenPort: 9002 },
    { type: "srt-listener", listenPort: 9001, passphrase: SECRET },
  ]);
  delete sources[1].passphrase;
  expect((await kit.apply(whole, { replace: true, dry_run: true })).routes[0].notes).toEqual([
    'Its source "Main" loses its passphrase, which kept strangers out.',
  ]);

  const questions = [];
  const asked = (answer) => kit.as("admin", { confirm: async (text) => questions.push(text) && answer });
  const prune = { routes: ["Studio"], tag: "NEWS", prune: true };
  expect((await asked(false).refusal("apply_routes", prune)).error).toMatch(/did not confirm/);
  expect((await asked(true).data("apply_routes", prune)).counts).toMatchObject({ delete: 1, unchanged: 1 });
  expect(questions).toEqual(Array(2).fill('Route "Weather" is stopped. This will delete it. Go ahead?'));
  expect((await kit.control.views()).map(({ route }) => route.name)).toEqual(["Studio", "Sport"]);
  expect((await kit.refusal("apply_routes", { routes: [], prune: true })).errors.routes[0]).toMatch(
    /every route/,
  );
  expect((await kit.refusal("apply_routes", { routes: ["Sport"], tag: "news" })).hints).toEqual({
    "routes.0.name": expect.stringContaining("without the tag"),
  });

  await kit.apply([{ name: "Sport", protected: true }]);
  expect((await kit.apply([{ name: "Sport" }], { replace: true })).routes[0].notes[0]).toMatch(
    /stays protected/,
  );
  const unprotect = await kit.refusal("apply_routes", { routes: [{ name: "Sport", protected: false }] });
  expect(unprotect.errors["routes.0"][0]).toMatch(/^Only a person/);
  const all = { routes: ["Studio"], prune: "all" };
  const { error } = await kit.refusal("apply_routes", all);
  expect(await kit.data("apply_routes", { ...all, dry_run: true })).toMatchObject({
    refused: error,
    interruptions: ['Route "Sport", which is protected: delete it.'],
  });
});

test("every mistake is told at once with its path, in a dry run too, and nothing is saved", async () => {
  const kit = await start();
  const twins = [await kit.createRoute({ name: "Twin" }), await kit.createRoute({ name: "Twin" })];
  await kit.createRoute({ name: "Holder", sources: [listener(9001)] });
  const before = [await kit.revision(), await kit.audit()];
  const routes = [
    { name: "Good", sources: [listener(9002)] },
    { name: " good" },
    { name: "Twin" },
    {
      name: "Typo",
      backup_mod: "active",
      sources: [listener(9003, { latency: 5, passphrase: "short" }), { prot: 1 }],
    },
    {
      name: "Clash",
      sources: [listener(9001), listener(9002)],
      destinations: [caller("auto"), udp(5000), udp(5000)],
    },
    { sources: 7 },
  ];
  for (const dry_run of [true, false]) {
    const { errors, hints } = await kit.refusal("apply_routes", {
      routes,
      defaults: { splice: "no" },
      dry_run,
    });
    expect(Object.keys(errors).sort()).toEqual([
      ...["defaults.splice", "routes.1.name", "routes.2.name", "routes.3.backup_mod"],
      ...["routes.3.sources.0.latency", "routes.3.sources.0.passphrase", "routes.3.sources.1.prot"],
      ...["routes.4.destinations.0.port", "routes.4.destinations.2.port"],
      ...[
        "routes.4.sources.0.bind_port",
        "routes.4.sources.1.bind_port",
        "routes.5.name",
        "routes.5.sources",
      ],
    ]);
    expect(hints["routes.2.name"]).toContain(twins[1].id);
    expect(JSON.stringify([errors, hints])).not.toContain("short");
  }
  const loop = [{ name: "Loop", sources: [{ schema: "UDP", port: 9005 }], destinations: [udp(9005)] }];
  expect(
    (await kit.refusal("apply_routes", { routes: loop })).errors["routes.0.destinations.0.port"][0],
  ).toMatch(/feed itself/);
  const many = await kit.refusal("apply_routes", { routes: Array(80).fill({}) });
  expect(many.errors.routes).toEqual(["have 31 more mistakes"]);
  const tooMany = await kit.refusal("apply_routes", { routes: Array(2001).fill({}) });
  expect(tooMany.errors).toEqual({ routes: ["must be at most 2000"] });
  expect([await kit.revision(), await kit.audit()]).toEqual(before);

  const chosen = await kit.apply([{ id: twins[1].id, name: "Twin", slate: "black" }]);
  expect(chosen.routes).toMatchObject([{ id: twins[1].id, action: "update" }]);
});

test("a caller who is limited to a tag applies, prunes and picks ports among its own routes", async () => {
  const kit = await start();
  const port = await freeUdpPort();
  await kit.apply([
    { name: "Theirs", tags: ["sport"], sources: [listener(port)] },
    { name: "Old", tags: ["news"] },
  ]);
  const own = kit.as("admin", {
    caller: { id: "n", name: "n", scopes: ["read", "operate", "admin"], tags: ["news"] },
  });
  const args = {
    routes: [{ name: "Mine", sources: [listener("auto")] }],
    ports: `${port}`,
    replace: true,
    prune: true,
  };
  const made = await own.data("apply_routes", args);
  expect(made.routes.map(({ name, action }) => [name, action])).toEqual([
    ["Mine", "create"],
    ["Old", "delete"],
  ]);
  expect((await own.data("apply_routes", args)).counts).toEqual({
    create: 0,
    update: 0,
    delete: 0,
    unchanged: 1,
  });
  expect((await kit.links("Mine"))[0].listenPort).toBeGreaterThan(port);
  expect(await kit.stored("Theirs")).toBeDefined();
  const out = await own.refusal("apply_routes", { routes: ["Mine", { name: "Out", tags: ["sport"] }] });
  expect(Object.keys(out.errors)).toEqual(["routes.1.tags"]);
  for (const [tool, more] of [
    ["control_routes", { action: "stop" }],
    ["get_connect_info", {}],
  ])
    expect((await own.refusal(tool, { tag: "sport", ...more })).error).toMatch(/^No route has the tag/);
});
