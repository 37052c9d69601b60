import { freeUdpPort } from "@patchbay/test-support";
import { freshPostgres } from "@patchbay/test-support/postgres";
import { expect, test } from "vitest";
import { startTestGateway } from "../gateway.ts";
import { srtListener, udpOutput } from "../routes.ts";
import { LIMITED, MARK, stage, toolsOf } from "./stage.ts";
import { sweep } from "./sweep.ts";

test("a limit to tags holds between the nodes of a cluster", { timeout: 180_000 }, async () => {
  const databaseUrl = await freshPostgres();
  const [a, b] = await Promise.all(
    ["a", "b"].map((node) => startTestGateway({ databaseUrl, node, publicHost: `${node}.example` })),
  );
  // The routes are on one node, and the calls go to the other.
  const staged = await stage(a, { nodes: ["a", "b"] });
  const { admin, own, shared } = staged;
  const before = await staged.state();
  expect(await sweep(b, staged, LIMITED)).toEqual([]);
  expect(await staged.state()).toEqual(before);

  const limited = toolsOf(b, LIMITED);
  const refusal = async (name, args) => (await limited.invoke(name, args)).error?.message;
  expect((await limited.data("list_nodes")).map(({ routes }) => routes)).toEqual([
    { running: 1, stopped: 0 },
    { running: 0, stopped: 0 },
  ]);
  expect((await limited.data("get_routes_status_analytics")).points.at(-1)).toMatchObject({
    processing: 0,
    starting: 1,
  });
  expect(await refusal("drain_node", { node: "b" })).toMatch(/limited to tags/);

  // A port on another node is where the hidden route would go at a takeover.
  const onB = (fields) => ({ route: { name: "Mine", nodes: ["b"], ...fields } });
  expect(await refusal("create_route", onB({ sources: [srtListener(shared)] }))).toMatch(/outside your tags/);
  const intoA = { ...udpOutput(shared), address: "a.example" };
  expect(await refusal("create_route", onB({ destinations: [intoA] }))).toMatch(/outside your tags/);

  // An admin ties one of the caller's routes to a hidden one, and moves the two.
  const port = await freeUdpPort();
  const create = (route) => admin.data("create_route", { route: { nodes: ["a", "b"], ...route } });
  const tied = await create({ name: `${MARK} tied`, sources: [{ schema: "UDP", port }] });
  await create({ name: "Feeder", tags: ["news"], destinations: [udpOutput(port)] });
  expect(await refusal("move_route", { route_id: "Feeder" })).toMatch(/tied to something outside them/);
  expect((await admin.data("move_route", { route_id: "Feeder" })).moved).toHaveLength(2);
  await admin.data("start_route", { route_id: tied.id });
  await admin.data("update_route", { route_id: tied.id, route: { protected: true } });
  expect((await admin.invoke("move_route", { route_id: "Feeder" })).error.message).toContain(tied.name);
  const report = JSON.stringify(await limited.invoke("get_incident_report"));
  expect(report).toContain("move_route");
  expect(report).toContain("protection forbids it");
  for (const word of [tied.id, MARK]) expect(report).not.toContain(word);
  expect((await limited.data("get_route", { route_id: own.id })).placed_on).toBe("a");
});
