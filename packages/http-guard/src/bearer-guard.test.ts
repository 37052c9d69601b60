import { Hono } from "hono";
import { expect, test } from "vitest";
import { bearerGuard, staticKey } from "./index.ts";

function guarded(options) {
  const app = new Hono().use(bearerGuard(options));
  app.get("/", (c) => c.json({ caller: c.var.caller, revoked: c.var.revoked?.aborted }));
  return (authorization?) => app.request("/", { headers: authorization ? { authorization } : {} });
}

const request = guarded({ verify: staticKey("s3cret\n", { scopes: ["write"] }) });

test.each(["Bearer s3cret", "bearer s3cret", "Bearer   s3cret "])("%j gets in", async (header) => {
  const response = await request(header);
  expect(await response.json()).toEqual({ caller: { id: "api-key", name: "api-key", scopes: ["write"] } });
});

test.each([
  [undefined, "Authorization header missing"],
  ["Bearer ", "Authorization header missing"],
  ["Basic s3cret", "Authorization header missing"],
  ["s3cret", "Authorization header missing"],
  ["Bearer s3cre", "Unauthorized"],
  ["Bearer s3cret2", "Unauthorized"],
  ["Bearer S3CRET", "Unauthorized"],
])("%j gets 401 and a challenge", async (header, error) => {
  const response = await request(header);
  expect(response.status).toBe(401);
  expect(response.headers.get("www-authenticate")).toBe("Bearer");
  expect(await response.json()).toEqual({ error });
});

test("a variable that the client did not expand is named as the cause", async () => {
  const response = await request(`Bearer \${GW_TOKEN}`);
  expect((await response.json()).error_description).toMatch(/variable/);
});

test("wrong keys never lock out the right one", async () => {
  for (let guess = 0; guess < 200; guess++) expect((await request(`Bearer ${guess}`)).status).toBe(401);
  expect((await request("Bearer s3cret")).status).toBe(200);
});

test("the handler gets the credential's signal", async () => {
  const verify = async () => ({ caller: { id: "1", name: "a", scopes: [] }, signal: AbortSignal.abort() });
  expect((await (await guarded({ verify })("Bearer x")).json()).revoked).toBe(true);
});

test("a refusal can be 403", async () => {
  expect((await guarded({ verify: staticKey("k"), status: 403 })()).status).toBe(403);
});

test.each(["", "  ", "clé", "a\nb"])("the key %j could never be sent, and is refused", (key) => {
  expect(() => staticKey(key)).toThrow("printable ASCII");
});
