import { expect, test } from "vitest";
import { caller, listener, startTestToolkit } from "../../test/toolkit.ts";

test("with seen, an update applies only its own changes to a list", async () => {
  const { data, refusal, createRoute } = await startTestToolkit();
  const route = await createRoute({ tags: ["a", "b"], nodes: ["x", "y"], sources: [listener(9000)] });
  const update = (fields, seen) => data("update_route", { route_id: route.id, route: fields, seen });

  await Promise.all([
    update({ tags: ["a", "b", "mine"] }, { tags: ["a", "b"] }),
    update({ tags: ["b", "theirs"] }, { tags: ["a", "b"] }),
    update({ tags: [" third "] }, { tags: [] }),
  ]);
  expect(await update({ nodes: ["y", "x"] }, { nodes: ["x", "y"], tags: null })).toMatchObject({
    tags: ["b", "mine", "theirs", "third"],
    nodes: ["y", "x"],
  });
  expect((await update({ tags: [] }, { tags: ["b", "third"] })).tags).toEqual(["mine", "theirs"]);
  const wrong = { route_id: route.id, route: { tags: [] }, seen: { tags: "b" } };
  expect((await refusal("update_route", wrong)).errors).toHaveProperty("seen");

  const ids = { route_id: route.id, source_id: route.sources[0].id };
  const allow = (address) =>
    data("update_source", { ...ids, source: { allowed_list: [address] }, seen: { allowed_list: [] } });
  await allow("10.0.0.1");
  expect(await allow("10.0.0.2")).toMatchObject({
    allowed_list: ["10.0.0.2", "10.0.0.1"],
    limit_access: true,
  });
});

test("a form's URL is judged as a tool's is", async () => {
  const { createRoute, formOfUrl } = await startTestToolkit();
  const sources = [listener(9000, { passphrase: "0123456789" }), caller(9001, { streamid: "key" })];
  const studio = await createRoute({ sources });
  const read = (url, { id }) =>
    formOfUrl("source", url, { routeId: studio.id, id, caller: { id: "a", name: "a", scopes: ["admin"] } });
  const [listening, dialling] = studio.sources;
  expect((await read("srt://127.0.0.1:9000?mode=caller", listening)).errors.url[0]).toContain("other end");
  expect((await read("srt://:9002?mode=listener", listening)).data.doubtful).toEqual([]);
  expect((await read("srt://far.example:1", dialling)).data.doubtful).toEqual(["streamid"]);
  expect(await read("srt://far.example:1", { id: "gone" })).toBeUndefined();
});
