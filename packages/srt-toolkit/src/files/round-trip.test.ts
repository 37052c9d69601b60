import { DIRECTIONS, endpointsOf, typesFor } from "@patchbay/srt-control";
import { temporaryFolder } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { exportedDestination, exportedRoute, exportedSource, hydraExport } from "../../test/hydra-records.ts";
import { ROUTE_SETTINGS, randomRoutes, SECRET_MARK } from "../../test/random-routes.ts";
import { machine } from "../../test/stored-machine.ts";
import { listener, startTestToolkit } from "../../test/toolkit.ts";
import { ENDPOINT_INPUTS } from "../hydra/endpoint-schema.ts";
import { RouteFields } from "../hydra/route-schema.ts";
import { exportStoredRoutes, storedRoutes } from "../stored-files.ts";

/** What the engine would be told, but for the ids. */
const settingsOf = (routes) =>
  Object.fromEntries(
    routes.map(({ id, createdAt, updatedAt, endpoints, scheduleMark, tags, ...route }) => {
      const settings = ({ name, enabled, programNumber, link: { allow, deny, limitAccess, ...link } }) =>
        [
          { name, enabled, programNumber, keepListening: true, autoReconnect: true, ...link },
          limitAccess === false ? [] : [...(allow ?? []), "but", ...(deny ?? [])].join().replace(/^but$/, ""),
        ].map((part) => (part.length === 0 ? null : part));
      const lists = DIRECTIONS.map((direction) => endpointsOf({ endpoints }, direction).map(settings));
      return [route.name, { ...route, tags: tags.toSorted(), lists }];
    }),
  );

test("an export of every kind and setting changes nothing here, and builds the same elsewhere", async () => {
  const { db, createRoute } = await startTestToolkit({ recordingsDir: temporaryFolder() });
  const routes = randomRoutes(18, 50);
  for (const route of routes) await createRoute(route);
  const [here, elsewhere] = [await machine(db), await machine()];
  const [before, text, variables] = [await here.stored(), await here.exported(), await here.secrets()];

  const endpoints = before.flatMap((route) => route.endpoints);
  const given = routes.flatMap(({ sources, destinations }) =>
    [...sources, ...destinations].flatMap(Object.keys),
  );
  const fields = Object.values(ENDPOINT_INPUTS).flatMap(({ properties }) => Object.keys(properties));
  expect(new Set(endpoints.map(({ link }) => link.type))).toEqual(new Set(DIRECTIONS.flatMap(typesFor)));
  expect(new Set([...given, "url", "position"])).toEqual(new Set(fields));
  expect(new Set(["name", ...Object.keys(ROUTE_SETTINGS)])).toEqual(
    new Set(Object.keys(RouteFields.properties)),
  );

  expect(text).not.toContain(SECRET_MARK);
  expect(parse(text, { version: "1.1" })).toEqual(parse(text));
  for (const options of [{ prune: true }, { variables }]) {
    const { counts, notes, routes: results } = await here.apply(text, options);
    expect(results.filter((one) => one.changes)).toEqual([]);
    expect([counts, notes]).toEqual([{ create: 0, update: 0, delete: 0, unchanged: 50 }, []]);
  }
  expect(await here.stored()).toEqual(before);

  const refusal = await elsewhere.apply(text).catch(({ message }) => message);
  expect(refusal.match(/SECRET_\w+/g).sort()).toEqual(Object.keys(variables).sort());
  expect(await elsewhere.stored()).toEqual([]);
  await elsewhere.apply(text, { variables });
  expect(await elsewhere.exported()).toBe(text);
  expect(settingsOf(await elsewhere.stored())).toEqual(settingsOf(before));
});

const youtube = (key, fields = {}) => ({
  schema: "RTMP",
  location: `rtmp://127.0.0.1/live2/${key}`,
  ...fields,
});
const ref = (name) => `\${${name}}`;

test("a reference gives the secret that was meant, or is named as missing", async () => {
  const { apply, exported, secrets } = await machine();
  const url = `srt://0.0.0.0:9000?passphrase=${ref("CAM")}&mode=listener`;
  const route = { name: "A", sources: [{ name: "In", url }], destinations: [youtube("one"), youtube("two")] };
  await expect(apply([route], { variables: { CAM: "" } })).rejects.toThrow(
    /source "In": passphrase needs CAM/,
  );
  await apply([route], { variables: { CAM: "a&b=%41+ 0123" } });
  const kept = await secrets();
  expect(Object.values(kept).sort()).toEqual(["a&b=%41+ 0123", "one", "two"]);

  const text = await exported();
  const withoutFirst = text.replace(/.*schema: RTMP\n.*KEY_1.*\n/, "");
  await expect(apply(withoutFirst, { prune: true })).rejects.toThrow(/only their order tells apart/);
  const named = text.replace(/- (schema: RTMP\n.*KEY_(\d))/g, "- name: Out $2\n        $1");
  await apply(named);
  expect((await apply(named)).notes).toEqual([
    expect.stringMatching(/own secret is kept: SECRET_A_DESTINATION/),
  ]);

  const newcomer = (await exported()).replace("Out 2", "New").replace("OUT_2", "NEW");
  await expect(apply(newcomer, { prune: true })).rejects.toThrow(/needs SECRET_A_NEW_KEY/);
  await expect(apply(named.replaceAll("//127.0.0.1", "//127.0.0.2"))).rejects.toThrow(
    /location needs SECRET_A_/,
  );
  const inPart = named.replace(/passphrase: (.*)/, "passphrase: before-$1");
  await expect(apply(inPart)).rejects.toThrow(/passphrase needs SECRET_A_IN_PASSPHRASE/);
  expect(Object.values(await secrets())).toEqual(expect.arrayContaining(Object.values(kept)));

  const { routes } = await apply(named, { variables: { SECRET_A_IN_PASSPHRASE: "a new passphrase" } });
  expect(JSON.stringify(routes)).toMatch(/^(?!.*a new passphrase).*"field":"passphrase"/);
  expect(await secrets()).toMatchObject({
    SECRET_A_IN_PASSPHRASE: "a new passphrase",
    SECRET_A_OUT_2_KEY: "two",
  });
});

test("a file says all of a route, and only pruning deletes", async () => {
  const { apply, exported } = await machine();
  const [main, spare] = [listener(9000, { name: "Main" }), listener(9001, { name: "Spare" })];
  await apply([{ name: "A", splice: "off", sources: [{ ...main, latency: 200 }, spare] }, { name: "B" }]);
  const file = [{ name: "A", sources: [main] }];
  expect(await apply(file)).toMatchObject({ unlisted: ["B"], routes: [{ kept: ['source "Spare"'] }] });
  expect(parse(await exported()).routes).toEqual([{ name: "A", sources: [main, spare] }, { name: "B" }]);
  for (const routes of [[], [{ name: "Other" }]])
    await expect(apply({ routes }, { prune: true })).rejects.toThrow(/would delete them all/);
  await apply(file, { prune: true });
  expect(parse(await exported()).routes).toEqual(file);

  await expect(apply("- name: C\n- name: c\n")).rejects.toThrow(/^f:2: .*listed twice: line 1 has it/);
  const wrong = `- name: C\n  sorces: []\n- name: D\n  sources:\n    - schema: SRT\n      mode: listener\n      localport: 9002\n      passphrase: tiny\n`;
  await expect(apply(wrong)).rejects.toThrow(
    /^f:2: Route "C": sorces .*\nf:8: Route "D", source 1: passphrase must be 10/,
  );
});

test("HydraSRT's export is applied as it is, and again with no change", async () => {
  const { apply } = await machine();
  const sources = [exportedSource({ localaddress: "0.0.0.0", localport: 9000, passphrase: "0123456789" })];
  const route = exportedRoute({ sources, destinations: [exportedDestination({ port: 5000 })] });
  const [created] = (await apply(hydraExport([route]))).routes;
  expect(created).toMatchObject({ action: "create", notes: [expect.stringContaining("keep_listening")] });
  expect((await apply(hydraExport([route]))).counts.unchanged).toBe(1);
  route.destinations.push(exportedDestination({ name: "Wall", schema: "NDI", ndi_sender_name: "Wall" }));
  await expect(apply(hydraExport([route]))).rejects.toThrow(
    /^f:\d+: Route "Studio", destination "Wall": schema is NDI[^\n]*$/,
  );
});

test("to a tool, a reference keeps the endpoint's own secret, and reads nothing", async () => {
  const { db, data, refusal, as, createRoute } = await startTestToolkit();
  const withSecret = (port, passphrase) => [
    listener(port, { name: "In", passphrase, streamid: SECRET_MARK }),
  ];
  await createRoute({ name: "A b", tags: ["news"], sources: withSecret(9000, `first ${SECRET_MARK}`) });
  await createRoute({ name: "A-b", sources: withSecret(9001, `second ${SECRET_MARK}`) });
  for (const name of ["Twice", "Twice"]) await createRoute({ name });
  const before = await storedRoutes(db);

  const { routes } = await as("read").data("export_routes");
  expect(JSON.stringify(routes)).not.toContain(SECRET_MARK);
  expect(await data("export_routes", { format: "yaml" })).toEqual({ yaml: await exportStoredRoutes(db) });
  const limited = as("read", { caller: { id: "t", name: "t", scopes: ["read"], tags: ["news"] } });
  expect((await limited.data("export_routes")).routes.map(({ name }) => name)).toEqual(["A b"]);
  const [first, second] = routes.slice(0, 2).map(({ sources }) => sources[0].passphrase);
  expect(first).not.toBe(second);

  routes[1].sources[0].passphrase = first;
  expect((await data("apply_routes", { routes, replace: true, prune: "all" })).counts.unchanged).toBe(4);
  for (const passphrase of [first, ref("PATH_OF_THE_GATEWAY"), `before-${first}`]) {
    const route = { name: "Thief", sources: [listener(9002, { passphrase })] };
    expect((await refusal("create_route", { route })).errors).toHaveProperty(["sources.0.passphrase"]);
    expect((await refusal("apply_routes", { routes: [route] })).errors).toHaveProperty([
      "routes.0.sources.0.passphrase",
    ]);
  }
  expect(await storedRoutes(db)).toEqual(before);
});
