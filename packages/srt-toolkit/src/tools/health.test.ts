import { expect, test } from "vitest";
import { listener, startTestToolkit } from "../../test/toolkit.ts";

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
