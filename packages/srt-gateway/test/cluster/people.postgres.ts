import { freshPostgres } from "@patchbay/test-support/postgres";
import { expect, test } from "vitest";
import { startTestGateway } from "../gateway.ts";
import { logIn, restClient } from "../rest-client.ts";
import { auditOf, routeOnAir } from "../routes.ts";

test("a change to a user on one node holds on the other, and a refusal is recorded once", async () => {
  const databaseUrl = await freshPostgres();
  const [a, b] = await Promise.all(["a", "b"].map((node) => startTestGateway({ databaseUrl, node })));
  const [admin, mcp] = [await a.logIn(), await a.connect()];
  const { route } = await routeOnAir(mcp, { nodes: ["a"], tags: ["news"] });
  const user = { name: "Ann", password: "her own password", role: "operate", tags: ["news"] };
  const { id } = (await admin("POST", "/api/users", { user })).body.data;
  expect((await admin("POST", "/api/users", { user })).body.errors).toEqual({
    name: ["has already been taken"],
  });
  const ann = await logIn(b.url, user.password, "ann");
  const made = (await ann("POST", "/api/tokens", { token: { name: "laptop" } })).body.data;

  const viaB = await b.connect({ token: made.token, era: "2026", confirm: () => false });
  await viaB.result("stop_route", { route_id: route.name });
  await mcp.call("update_route", { route_id: route.id, route: { protected: true } });
  await viaB.result("stop_route", { route_id: route.name });
  const refused = (await auditOf(mcp)).filter(({ details }) => details?.refused);
  expect(refused).toMatchObject(
    ["declined", "protected"].map((refused) => ({
      actor_id: `token:${made.id}`,
      route_id: route.id,
      details: { refused },
    })),
  );

  const stream = await viaB.client.listen({ toolsListChanged: true });
  await admin("PUT", `/api/users/${id}`, { user: { role: "read" } });
  expect((await ann("POST", "/api/tools/start_route", { route_id: route.id })).status).toBe(403);
  await expect(viaB.call("start_route", { route_id: route.id })).rejects.toThrow("Unknown tool");
  expect(await stream.closed).not.toBe("local");

  await admin("DELETE", `/api/users/${id}`);
  expect((await ann("GET", "/api/me")).status).toBe(403);
  expect((await restClient(b.url, made.token)("GET", "/metrics")).status).toBe(401);
});
