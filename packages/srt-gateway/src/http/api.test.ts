import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PASSWORD, startTestGateway } from "../../test/gateway.ts";
import { restClient } from "../../test/rest-client.ts";
import { auditOf } from "../../test/routes.ts";

const SECRET = expect.stringMatching(/^[\w-]{40}$/);

test("login answers as HydraSRT does, and logout ends that login alone", async () => {
  const gateway = await startTestGateway();
  const login = (body) => restClient(gateway.url)("POST", "/api/login", body);

  expect(await login({ login: { user: "admin", password: PASSWORD } })).toEqual({
    status: 200,
    body: { token: SECRET, user: "admin" },
  });
  for (const wrong of [
    { user: "admin", password: "" },
    { user: "root", password: PASSWORD },
  ]) {
    expect(await login({ login: wrong })).toEqual({
      status: 401,
      body: { error: "Invalid username or password" },
    });
  }
  for (const body of [undefined, null, {}, { login: "admin" }, { login: { user: "admin", password: 1 } }]) {
    expect(await login(body)).toEqual({ status: 400, body: { error: "Invalid request format" } });
  }
  expect((await login({ login: { user: "a".repeat(5000), password: "" } })).status).toBe(413);

  const [leaving, staying] = [await gateway.logIn(), await gateway.logIn()];
  expect((await leaving("POST", "/api/logout")).status).toBe(204);
  expect((await leaving("GET", "/api/tokens")).status).toBe(403);
  expect((await staying("GET", "/api/tokens")).status).toBe(200);
});

test("guessing the password is cut short, and locks out no login and no token", async () => {
  const gateway = await startTestGateway();
  const api = await gateway.logIn();
  const guess = () =>
    restClient(gateway.url)("POST", "/api/login", { login: { user: "hunter2", password: "hunter2" } });
  const statuses = (await Promise.all(Array.from({ length: 12 }, guess))).map(({ status }) => status);

  expect(statuses.sort()).toEqual([...Array(10).fill(401), 429, 429]);
  expect((await api("GET", "/api/tokens")).status).toBe(200);
  expect(await (await gateway.connect()).data("list_tags")).toEqual([]);
  expect(JSON.stringify(gateway.logs)).not.toContain("hunter2");
});

test("a token made over REST works on /mcp until it is deleted, all of it audited and no secret kept", async () => {
  const gateway = await startTestGateway();
  const api = await gateway.logIn();
  const created = await api("POST", "/api/tokens", { token: { name: "Cursor" } });
  expect(created).toMatchObject({
    status: 201,
    body: { data: { name: "Cursor", scope: "admin", token: SECRET } },
  });
  const { id, token } = created.body.data;

  const mcp = await gateway.connect({ token });
  await mcp.call("create_tag", { tag: { name: "news" } });
  const renamed = await api("PUT", `/api/tokens/${id}`, { token: { name: "Desk" } });
  expect(renamed.body.data).toMatchObject({ name: "Desk", last_used_at: expect.stringMatching(/\.\d{6}Z$/) });
  expect(await api("POST", "/api/tokens", { token: { name: "x", scope: "person" } })).toEqual({
    status: 422,
    body: { errors: { scope: ["must be one of: read, operate, admin"] } },
  });
  expect((await api("DELETE", `/api/tokens/${id}`)).status).toBe(204);
  await expect(mcp.call("list_tags")).rejects.toThrow("Unauthorized");
  await api("POST", "/api/logout");

  expect((await auditOf(await gateway.connect())).map(({ actor, action }) => `${actor} ${action}`)).toEqual([
    "admin login",
    "admin create_token",
    "Cursor create_tag",
    "admin rename_token",
    "admin revoke_token",
    "admin logout",
  ]);
  await gateway.stop();
  const files = readdirSync(gateway.dataDir).map((name) =>
    readFileSync(join(gateway.dataDir, name), "latin1"),
  );
  const everything = files.join() + JSON.stringify(gateway.logs);
  expect([token, api.token, PASSWORD].filter((secret) => everything.includes(secret))).toEqual([]);
});
