import { freeUdpPort, receiveUdp } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { caller as dialling, listener, startTestToolkit } from "../../test/toolkit.ts";

test("the text of a route's health says how many findings it leaves out", async () => {
  const { createRoute, registry } = await startTestToolkit();
  // The route is never started, so no port is bound.
  const unguarded = (_, index) =>
    listener(20_000 + index, { allowed_list: ["10.0.0.1"], limit_access: false });
  const { id } = await createRoute({ destinations: Array.from({ length: 25 }, unguarded) });
  const caller = { id: "token:1", name: "desk", scopes: ["read"] };
  const { data, display } = await registry.invoke("get_route_health", { route_id: id }, { caller });
  expect(display[0].text).toContain(`- And ${data.data.findings.length - 20} more`);
});

test("a route that is down tells first of its source, and then of a destination in trouble", async () => {
  const { createRoute, data } = await startTestToolkit();
  const { id: route_id } = await createRoute({ destinations: [dialling((await receiveUdp()).port)] });
  await data("create_source", { route_id, source: listener(await freeUdpPort(), { position: 1 }) });
  await data("start_route", { route_id });
  const errors = async () =>
    (await data("get_route_health", { route_id })).findings.filter(({ severity }) => severity === "error");
  await expect
    .poll(errors)
    .toMatchObject([{ endpoint: expect.stringMatching(/^source/) }, { code: "no_answer" }]);
});
