import { defineTool } from "@patchbay/tool-registry";
import { expect, test } from "vitest";
import { startTestGateway } from "../gateway.ts";
import { restClient } from "../rest-client.ts";
import { ADMIN, LIMITED, MARK, stage, toolsOf } from "./stage.ts";
import { sweep } from "./sweep.ts";

/** All that a token can read outside the tools. */
async function readEverything(gateway, token, { live, own }) {
  const { client } = await gateway.connect({ token });
  const failure = ({ message }) => message.replaceAll(live.id, "id");
  const complete = (ref, name) => client.complete({ ref, argument: { name, value: "" } });
  const uri = `patchbay://routes/${live.id}`;
  return {
    resources: await client.listResources(),
    fleet: await client.readResource({ uri: "patchbay://routes" }),
    health: await client.readResource({ uri: `patchbay://routes/${own.id}/health` }),
    byId: await client.readResource({ uri }).catch(failure),
    healthById: await client.readResource({ uri: `${uri}/health` }).catch(failure),
    subscribed: await client.subscribeResource({ uri }).catch(failure),
    subscribedToNone: await client.subscribeResource({ uri: "patchbay://routes/id" }).catch(failure),
    ids: await complete({ type: "ref/resource", uri: "patchbay://routes/{route_id}" }, "route_id"),
    names: await complete({ type: "ref/prompt", name: "troubleshoot_feed" }, "route"),
    metrics: (await restClient(gateway.url, token)("GET", "/metrics")).body,
    tool: await client.callTool({ name: "list_routes" }),
  };
}

test("for a limited admin, hidden routes are in no tool, resource, completion or metric", async () => {
  const gateway = await startTestGateway();
  const staged = await stage(gateway);
  const { own, live, ids } = staged;
  const before = await staged.state();
  expect(await sweep(gateway, staged, LIMITED)).toEqual([]);
  expect(await staged.state()).toEqual(before);

  const limited = toolsOf(gateway, LIMITED);
  expect((await limited.invoke("list_routes")).data.meta.total).toBe(1);
  expect((await limited.data("get_route", { route_id: "cam" })).id).toBe(own.id);
  expect((await limited.data("get_fleet_health")).counts).toEqual({
    down: 1,
    degraded: 0,
    ok: 0,
    stopped: 0,
  });
  const points = async () => (await limited.data("get_routes_status_analytics")).points;
  expect((await points())[0]).toMatchObject({ starting: 0, stopped: 0 });
  // The sweep has just restarted the route.
  await expect
    .poll(async () => (await points()).at(-1))
    .toMatchObject({ processing: 0, starting: 1, reconnecting: 0, restarting: 0, failed: 0, stopped: 0 });
  const { summary, timeline } = await limited.data("get_incident_report");
  expect(summary.routes_in_service).toBeLessThan(2);
  expect(timeline.slice(0, 2).map(({ action }) => action)).toEqual(["create_route", "start_route"]);
  expect((await limited.invoke("list_recordings")).data.meta.total).toBe(0);
  const refusals = { route_id: own.id, categories: "srt_access" };
  expect((await staged.admin.data("get_route_pipeline_logs", refusals)).logs).not.toEqual([]);
  expect((await limited.data("get_route_pipeline_logs", refusals)).logs).toEqual([]);

  const leaking = (answers) =>
    Object.keys(answers).filter((key) =>
      [MARK, ...ids].some((word) => JSON.stringify(answers[key]).includes(word)),
    );
  const { token } = await gateway.tokens.create({ name: "freelancer", scope: "admin", tags: ["news"] });
  const answers = await readEverything(gateway, token, staged);
  expect(leaking(answers)).toEqual([]);
  expect(answers.subscribed).toEqual(answers.subscribedToNone);
  expect(answers.metrics).toContain(own.id);
  expect(answers.names.completion.values).toEqual(["Cam"]);
  expect(JSON.stringify(answers.health)).not.toContain("unknown_stream_id");

  const user = { name: "freelancer", password: "a long enough password" };
  await (await gateway.logIn())("POST", "/api/users", { user: { ...user, role: "admin", tags: ["news"] } });
  const { body } = await restClient(gateway.url)("POST", "/api/login", {
    login: { user: user.name, ...user },
  });
  const rest = restClient(gateway.url, body.token);
  const statuses = async ({ id, sources }) => [
    (await rest("POST", `/api/routes/${id}/preview`, {})).status,
    (await rest("GET", `/api/forms/source?route_id=${id}&endpoint_id=${sources[0].id}`)).status,
    (await rest("POST", "/api/tools/get_route", { route_id: id })).status,
  ];
  expect([await statuses(own), await statuses(live)]).toEqual([
    [200, 200, 200],
    [404, 404, 404],
  ]);

  // A tool that was added by the side door is closed.
  const handler = async () => ({ data: await gateway.toolkit.catalog() });
  gateway.toolkit.registry.register(defineTool({ name: "careless", description: "Lists all.", handler }));
  expect((await limited.invoke("careless")).error.code).toBe("forbidden");
  gateway.toolkit.registry.unregister("careless");

  // The same checks with the limit off, to show that they can fail.
  const open = await readEverything(gateway, await gateway.token(), staged);
  expect(leaking(open)).toEqual(Object.keys(open).filter((key) => !/^(health$|subscribed)/.test(key)));
  const some = /^(list_(routes|tags|recordings|connections)|get_(route|route_events|incident_report))$/;
  const faults = await sweep(gateway, staged, ADMIN, ({ name }) => some.test(name));
  expect(faults).toEqual(
    expect.arrayContaining([
      ...["list_routes", "list_tags", "list_recordings", "list_connections", "get_incident_report"].map(
        (name) => `${name} leaks`,
      ),
      ...["get_route", "get_route_events"].map((name) => `${name} tells hidden from missing`),
    ]),
  );
  await sweep(gateway, staged, ADMIN, ({ name }) => name === "stop_route");
  expect(await staged.state()).not.toEqual(before);
});
