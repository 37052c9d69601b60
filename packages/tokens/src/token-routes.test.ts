import { bearerGuard, jsonBody, staticKey } from "@patchbay/http-guard";
import { openSqlite } from "@patchbay/test-support";
import { Hono } from "hono";
import { expect, onTestFinished, test } from "vitest";
import { openTokenStore, tokenRoutes } from "./index.ts";

async function start() {
  const store = await openTokenStore({ db: openSqlite(), scopes: ["read", "admin"], defaultScope: "admin" });
  onTestFinished(() => store.close());
  const changes = [];
  const onChange = (change, c) => changes.push({ by: c.var.caller.name, ...change });
  const app = new Hono()
    .use(bearerGuard({ verify: staticKey("key") }), jsonBody())
    .route("/tokens", tokenRoutes({ store, onChange }));
  const send = async (method, path, body?) => {
    const init = { method, headers: { authorization: "Bearer key" }, body: JSON.stringify(body) };
    const response = await app.request(`/tokens${path}`, init);
    return { status: response.status, ...JSON.parse((await response.text()) || "{}") };
  };
  return { store, changes, send };
}

test("create, list, rename and revoke, with the secret shown once", async () => {
  const { store, changes, send } = await start();
  const created = await send("POST", "", { token: { name: "b", scope: "read", expires: "2099-01-01" } });
  const { token: secret, ...token } = created.data;
  expect(created.status).toBe(201);
  expect(token).toMatchObject({ name: "b", scope: "read", expires_at: "2099-01-01T00:00:00.000000Z" });

  await send("POST", "", { token: { name: "a" } });
  const listed = await send("GET", "");
  expect(listed).toEqual({
    status: 200,
    data: [expect.objectContaining({ name: "a", scope: "admin" }), token],
  });

  const renamed = await send("PUT", `/${token.id}`, { token: { ...token, name: "c" } });
  expect(renamed).toEqual({ status: 200, data: { ...token, name: "c", updated_at: expect.any(String) } });
  expect((await store.verify(secret)).caller.name).toBe("c");

  expect(await send("DELETE", `/${token.id}`)).toEqual({ status: 204 });
  expect(await store.verify(secret)).toBeUndefined();
  expect(changes.map(({ by, action, token }) => `${by} ${action} ${token.name}`)).toEqual([
    "api-key create b",
    "api-key create a",
    "api-key rename c",
    "api-key revoke c",
  ]);
  expect(JSON.stringify(changes)).not.toContain(secret);
});

test.each(["PUT", "DELETE"])("%s of an unknown id is 404", async (method) => {
  const { send } = await start();
  expect(await send(method, "/nope", { token: { name: "a" } })).toEqual({
    status: 404,
    errors: { detail: "Not Found" },
  });
});

test.each([
  [{ token: {} }, { name: ["can't be blank"] }],
  [{ token: { name: " taken " } }, { name: ["has already been taken"] }],
  [{ token: { name: "a", scopes: "read" } }, { scopes: ["is not one of: name, scope, expires"] }],
  [{ token: { name: "a" }, scope: "read" }, { scope: [expect.stringContaining('inside "token"')] }],
  [{ name: "a" }, { token: [expect.stringContaining("must be an object")] }],
  [undefined, { token: [expect.stringContaining("must be an object")] }],
])("creating %j is 422, and stores nothing", async (body, errors) => {
  const { store, changes, send } = await start();
  await store.create({ name: "taken" });
  expect(await send("POST", "", body)).toEqual({ status: 422, errors });
  expect(await store.list()).toHaveLength(1);
  expect(changes).toEqual([]);
});

test("an update that would narrow a token is refused rather than ignored", async () => {
  const { store, send } = await start();
  const { id } = await store.create({ name: "a" });
  expect(await send("PUT", `/${id}`, { token: { name: "a", scope: "read" } })).toEqual({
    status: 422,
    errors: { scope: ["cannot be changed: create a new token"] },
  });
});
