import { expect, test } from "vitest";
import { PASSWORD, startTestGateway } from "./gateway.ts";
import { logIn } from "./rest-client.ts";

test("of several names that read alike and are saved at once, one is taken", async () => {
  const api = await logIn((await startTestGateway()).url, PASSWORD);
  const create = (name) => api("POST", "/api/tools/create_route?unique_name", { route: { name } });
  const replies = await Promise.all(["Studio A", "Studio A", " studio  a"].map(create));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 422, 422]);
});
