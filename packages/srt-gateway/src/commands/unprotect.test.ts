import { expect, test } from "vitest";
import { patchbay } from "../../test/command.ts";
import { startTestGateway } from "../../test/gateway.ts";
import { auditOf, routeOnAir } from "../../test/routes.ts";

test("unprotect frees a route on a running gateway, and is audited", async () => {
  const gateway = await startTestGateway();
  const mcp = await gateway.connect();
  const route_id = (await routeOnAir(mcp, { protected: true })).route.id;
  const unprotect = (route) => patchbay(["unprotect", route, "--data-dir", gateway.dataDir]);

  expect(await unprotect("Cam 2")).toMatchObject({ code: 1, stderr: expect.stringContaining("Cam 2") });
  await expect(mcp.call("stop_route", { route_id })).rejects.toThrow("protected");
  expect(await unprotect("Cam 1")).toMatchObject({ code: 0, stdout: expect.stringContaining('"Cam 1"') });
  expect((await auditOf(mcp)).at(-1)).toMatchObject({
    actor: "tester (command line)",
    action: "clear_protection",
    route_id,
  });
  expect((await mcp.data("stop_route", { route_id })).status).toBe("stopped");
});
