import fc from "fast-check";
import { expect, test } from "vitest";
import { exportedRoute, exportedSource, hydraExport } from "../../test/hydra-records.ts";
import { machine } from "../../test/stored-machine.ts";
import { listener, startTestToolkit } from "../../test/toolkit.ts";

const camera = (name, port) => ({
  name,
  sources: [listener(port, { name: "Main", passphrase: `the passphrase of ${port}` })],
});

test("routes that share a name are exported, applied here and elsewhere, and keep their own secrets", async () => {
  const { db, createRoute } = await startTestToolkit();
  for (const [index, name] of ["Twin", "Twin", "Twin", "Cam", "cam"].entries())
    await createRoute(camera(name, 9000 + index));
  const [here, elsewhere] = [await machine(db), await machine()];
  const [text, variables] = [await here.exported(), await here.secrets()];

  expect((await elsewhere.apply(text, { variables })).counts.create).toBe(5);
  for (const one of [here, elsewhere]) {
    expect(await one.apply(text, { prune: true })).toMatchObject({ counts: { unchanged: 5 }, notes: [] });
    expect([await one.exported(), await one.secrets()]).toEqual([text, variables]);
  }
  const withoutFirst = text.replace(/ {2}- id: .*\n {4}name: Twin\n(.+\n)+\n/, "");
  expect((await here.apply(withoutFirst, { prune: true })).counts).toMatchObject({ delete: 1, unchanged: 4 });
  expect((await here.apply(text, { variables })).counts).toMatchObject({ create: 1, unchanged: 4 });
});

test("a caller with a limit cannot choose a new route's id", async () => {
  const { as } = await startTestToolkit();
  const limited = as("admin", { caller: { id: "t", name: "t", scopes: ["read", "admin"], tags: ["news"] } });
  const routes = [0, 1].map(() => ({ id: crypto.randomUUID(), name: "Twin" }));
  expect((await limited.refusal("apply_routes", { routes })).errors).toEqual({
    "routes.1.name": ["is listed twice"],
  });
});

test("HydraSRT's routes may share a name", async () => {
  const { apply } = await machine();
  const routes = [9000, 9001].map((localport) => exportedRoute({ sources: [exportedSource({ localport })] }));
  expect((await apply(hydraExport(routes))).counts.create).toBe(2);
  expect((await apply(hydraExport(routes))).counts.unchanged).toBe(2);
});

test("a file may hold a window that has passed, and is told so once", async () => {
  const { apply, exported } = await machine();
  const windows = [
    { start: "2020-03-01 18:00", stop: "2020-03-01 22:00" },
    { start: "18:00", stop: "19:00", days: "daily", until: "2020-05-31" },
    { start: "2090-03-01 18:00", stop: "2090-03-01 22:00" },
  ];
  const { routes } = await apply([{ name: "Final", schedule: { time_zone: "UTC", windows } }]);
  expect(routes[0].notes).toEqual([
    "Its window from 2020-03-01 18:00 to 2020-03-01 22:00 has passed, and will start nothing.",
    "Its window from 18:00 to 19:00 until 2020-05-31 has passed, and will start nothing.",
  ]);
  expect((await apply(await exported())).routes).toEqual([
    { name: "Final", id: routes[0].id, action: "unchanged" },
  ]);
});

test("starting a file's new routes leaves those with a schedule to it", async () => {
  const { apply, stored } = await machine();
  const destinations = [{ url: "udp://127.0.0.1:5000" }];
  const show = (name, port, start, stop) => ({
    ...camera(name, port),
    destinations,
    schedule: { time_zone: "UTC", windows: [{ start: `2090-03-01 ${start}`, stop }] },
  });
  const file = [
    show("Early", 9000, "18:00", "19:00"),
    show("Late", 9001, "19:00", "20:00"),
    camera("Cam", 9002),
  ];
  const { routes } = await apply(file, { start: true });
  expect(routes[0].notes).toEqual(["Its schedule decides when it starts."]);
  expect((await stored()).filter(({ wanted }) => wanted.running)).toMatchObject([{ name: "Cam" }]);
});

test("a mistyped reference never becomes the secret, and a renamed route is told what to do", async () => {
  const { apply, exported, secrets } = await machine();
  await apply([camera("Cam", 9000)]);
  const [text, name] = [await exported(), "SECRET_CAM_MAIN_PASSPHRASE"];
  const withValue = (value) => text.replace(/passphrase: .*/, () => `passphrase: '${value}'`);
  const typos = [`\${${name}`, `$${name}}`, `$${name}`, `{${name}}`, `$(${name})`, `\${ ${name} }`, name];
  for (const typo of [...typos, `\${CAMERA_ONE`, `$CAMERA_ONE}`])
    await expect(apply(withValue(typo)), typo).rejects.toThrow(/^f:\d+: .*passphrase looks like a variable/);
  await expect(apply(text.replace("name: Cam", "name: Wide"))).rejects.toThrow(
    /keeps it only for route "Cam": to rename/,
  );
  for (const real of ["MY_SECRET_STREAM_KEY", "$UPERSECRET1"]) {
    await apply(withValue(real));
    expect(await secrets()).toEqual({ [name]: real });
  }
});

test("endpoints that share a name and an address are exported and applied with no change", async () => {
  const twin = fc.record(
    {
      name: fc.constantFrom("Main", "main"),
      latency: fc.constantFrom(200, 300),
      streamid: fc.constantFrom("a", "b", "c"),
      passphrase: fc.constantFrom("the first one", "the second one"),
      port: fc.constantFrom(1000, 1001),
    },
    { requiredKeys: ["port"] },
  );
  const twins = fc.array(twin, { minLength: 2, maxLength: 4 });
  const dialling = (one) => ({ schema: "SRT", mode: "caller", address: "a.example", enabled: false, ...one });
  const routes = fc.sample(fc.tuple(twins, twins), { seed: 1, numRuns: 60 }).map(([ins, outs], index) => ({
    name: `Route ${index}`,
    sources: ins.map(dialling),
    destinations: outs.map(dialling),
  }));
  const { apply, exported } = await machine();
  await apply(routes);
  for (const file of [routes, await exported()])
    expect((await apply(file, { prune: true })).routes.filter(({ changes }) => changes)).toEqual([]);
});
