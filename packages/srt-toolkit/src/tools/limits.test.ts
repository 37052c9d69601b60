import { scopesFor } from "@patchbay/srt-control";
import { freeUdpPort } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { caller, listener, startTestToolkit, udp } from "../../test/toolkit.ts";

const limitedTo = (toolkit, ...tags) =>
  toolkit.as("admin", { caller: { id: "crew", name: "crew", scopes: scopesFor("admin"), tags } });

test("a limited admin cannot retag its way out, or strip another's tag", async () => {
  const toolkit = await startTestToolkit();
  await toolkit.createRoute({ name: "Hidden", tags: ["vip"] });
  const { id: route_id } = await toolkit.createRoute({ name: "Both", tags: ["news", "sport"] });
  const ids = Object.fromEntries((await toolkit.data("list_tags")).map(({ name, id }) => [name, id]));
  const [news, both] = [limitedTo(toolkit, "news"), limitedTo(toolkit, "news", "sport")];
  const retag = async (who, tags) =>
    (await who.refusal("update_route", { route_id, route: { tags } })).errors.tags;

  expect((await news.data("create_route", { route: { name: "Hidden" } })).tags).toEqual(["news"]);
  expect((await news.data("list_tags")).map(({ name }) => name)).toEqual(["news", "sport"]);
  expect(await retag(news, ["sport"])).toEqual(["must have at least one of your tags"]);
  expect(await retag(news, ["news"])).toEqual(['must keep "sport", which you cannot remove']);
  for (const name of ["vip", "unheard of"]) {
    expect(await retag(news, ["news", "sport", name])).toEqual([
      `can gain only your own tags, and not "${name}"`,
    ]);
    expect((await news.refusal("create_tag", { tag: { name } })).error).toMatch(/cannot create a tag/);
    const rename = { tag_id: ids.news, tag: { name } };
    expect((await news.refusal("update_tag", rename)).error).toMatch(/cannot rename or delete a tag/);
  }
  for (const tag_id of [ids.news, ids.sport])
    expect((await news.refusal("delete_tag", { tag_id })).error).toMatch(/cannot rename or delete a tag/);
  expect(await news.refusal("delete_tag", { tag_id: ids.vip })).toEqual({ error: "Not found" });
  expect((await news.data("create_tag", { tag: { name: "news" } })).id).toBe(ids.news);

  expect((await both.refusal("update_route", { route_id, clear: ["tags"] })).errors.tags).toHaveLength(1);
  expect((await both.refusal("create_route", { route: { name: "Whose?" } })).hints.tags).toContain(
    '"news", "sport"',
  );
  await both.data("update_route", { route_id, route: { tags: ["sport"] } });
  expect(await news.refusal("get_incident_report", { route_id })).toEqual({ error: "Not found" });

  const nobody = limitedTo(toolkit);
  expect(await nobody.data("list_routes")).toEqual([]);
  expect((await nobody.data("get_incident_report")).timeline).toEqual([]);
  expect((await nobody.refusal("create_route", { route: { name: "A" } })).error).toMatch(/are gone/);
});

test("a limited admin's many routes are its own alone", async () => {
  const toolkit = await startTestToolkit();
  const port = await freeUdpPort();
  const hidden = await toolkit.createRoute({ name: "Cam", tags: ["vip"], sources: [listener(port)] });
  await toolkit.createRoute({ name: "Old", tags: ["news"] });
  const news = limitedTo(toolkit, "news");
  const list = { routes: [{ name: "Cam", sources: [listener("auto")] }], replace: true, prune: "all" };

  expect((await news.refusal("apply_routes", { ...list, ports: `${port}-${port}` })).hints).toBeDefined();
  const clash = { routes: [{ name: "Cam", sources: [listener(port)] }], dry_run: true };
  expect((await news.refusal("apply_routes", clash)).hints).toEqual({
    "routes.0.sources.0.bind_port": expect.stringContaining("outside your tags"),
  });
  expect((await news.data("apply_routes", list)).counts).toEqual({
    create: 1,
    update: 0,
    delete: 1,
    unchanged: 0,
  });
  expect((await news.data("apply_routes", list)).counts.unchanged).toBe(1);
  await news.data("clone_route", { route_id: "Cam", name: "Copy" });
  expect((await news.data("list_routes")).map(({ tags }) => tags)).toEqual([["news"], ["news"]]);
  expect(await toolkit.data("get_route", { route_id: hidden.id })).toEqual(hidden);
});

test("what an admin has joined stays in use, and its refusals and findings name no hidden route", async () => {
  const toolkit = await startTestToolkit();
  const [shared, toHidden, toOwn, taker] = [
    await freeUdpPort(),
    await freeUdpPort(),
    await freeUdpPort(),
    await freeUdpPort(),
  ];
  await toolkit.createRoute({
    name: "zqx",
    sources: [listener(shared, { name: "zqx" }), { schema: "UDP", port: toHidden }],
    destinations: [udp(taker, { name: "zqx" }), udp(toOwn)],
  });
  const own = await toolkit.createRoute({
    tags: ["news"],
    sources: [listener(shared, { streamid: "cam" }), { schema: "UDP", port: toOwn }],
    destinations: [udp(taker), udp(toHidden, { enabled: false })],
  });
  await toolkit.data("start_route", { route_id: "zqx" });
  const [news, route_id] = [limitedTo(toolkit, "news"), own.id];
  const source_id = own.sources[0].id;
  const destination_id = own.destinations.find(({ enabled }) => !enabled).id;

  await news.data("update_source", { route_id, source_id, source: { latency: 400 } });
  const told = [
    await news.refusal("update_source", { route_id, source_id, source: { streamid: "other" } }),
    await news.refusal("start_route", { route_id }),
    await news.refusal("update_destination", { route_id, destination_id, destination: { enabled: true } }),
    (await news.data("get_route_health", { route_id })).findings,
    await news.refusal("test_route_source", { route: listener(shared, { name: "copy" }) }),
    await news.refusal("test_route_source", { route: caller(shared) }),
  ].map((answer) => JSON.stringify(answer));
  for (const text of told) expect(text).toMatch(/^(?!.*zqx).*omething outside your tags/);
  expect(JSON.parse(told[2]).hints.port).toBe('"Studio" -> something outside your tags -> "Studio"');
  expect((await toolkit.refusal("start_route", { route_id })).error).toContain('of route "zqx"');

  // Without its own listener, this output would go to the hidden one that takes any id.
  const feeder = { name: "Feeder", destinations: [caller(shared, { streamid: "cam" })] };
  await news.data("create_route", { route: feeder });
  expect(JSON.stringify(await news.refusal("delete_route", { route_id }))).toContain("outside your tags");
});
