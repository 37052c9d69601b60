import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { freeUdpPort } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { PASSWORD, startTestGateway } from "../../test/gateway.ts";
import { logIn, restClient } from "../../test/rest-client.ts";
import { auditOf, srtListener } from "../../test/routes.ts";

const passwordOf = (name) => `the password of ${name}`;

/** A gateway with the routes "News" and "Sport", each tagged with its name in lower case. */
async function production() {
  const gateway = await startTestGateway();
  const admin = await gateway.logIn();
  const routes = {};
  for (const name of ["News", "Sport"]) {
    const route = { name, tags: [name.toLowerCase()], sources: [srtListener(await freeUdpPort())] };
    routes[name] = (await admin("POST", "/api/tools/create_route", { route })).body.data;
  }
  async function hire(name, role, tags?) {
    const { body } = await admin("POST", "/api/users", {
      user: { name, role, tags, password: passwordOf(name) },
    });
    return Object.assign(await logIn(gateway.url, passwordOf(name), name), { id: body.data.id });
  }
  return { gateway, admin, routes, hire };
}

const mint = async (api, token) => (await api("POST", "/api/tokens", { token })).body.data;
const namesAt = async (api, path) => (await api("GET", path)).body.data.map(({ name }) => name);
const errorsOf = async (reply) => Object.keys((await reply).body.errors ?? {});

test("each role reaches what it may over REST, and the audit log has who was refused and why", async () => {
  const { gateway, admin, routes, hire } = await production();
  const [viewer, operator] = [await hire("Vera", "read"), await hire("Otto", "operate", ["news"])];
  const { body } = await restClient(gateway.url)("POST", "/api/login", {
    login: { user: " Admin ", password: PASSWORD, wall: true },
  });
  const wall = restClient(gateway.url, body.token);
  expect((await wall("GET", "/api/me")).body.data).toMatchObject({ name: "admin", role: "read", wall: true });

  const protect = (to) => ({ route_id: "News", route: { protected: to } });
  for (const [method, path, sent, statuses] of [
    ["POST", "/api/tools/list_routes", {}, [200, 200, 200, 200]],
    ["POST", `/api/routes/${routes.Sport.id}/preview`, {}, [200, 200, 404, 200]],
    ["POST", "/api/tools/start_route", { route_id: "News" }, [403, 403, 200, 200]],
    ["POST", "/api/tools/stop_route", { route_id: "Sport" }, [403, 403, 404, 200]],
    ["POST", "/api/tools/update_route", protect(true), [403, 403, 403, 200]],
    ["POST", "/api/tools/stop_route", { route_id: "News" }, [403, 403, 422, 422]],
    ["POST", "/api/tools/update_route", protect(false), [403, 403, 403, 200]],
    ["POST", "/api/tools/get_connect_info", { route_id: "News", reveal: true }, [403, 403, 403, 200]],
    ["POST", "/api/tools/a-secret-name", {}, [404, 404, 404, 404]],
    ["GET", "/api/forms/source", undefined, [403, 403, 403, 200]],
    ["GET", "/api/tokens", undefined, [403, 200, 200, 200]],
    ["PUT", "/api/me/password", {}, [403, 422, 422, 422]],
    ["GET", "/api/users", undefined, [403, 403, 403, 200]],
    ["POST", "/api/users", {}, [403, 403, 403, 422]],
    ["PUT", `/api/users/${viewer.id}`, { user: { role: "read" } }, [403, 403, 403, 200]],
    ["DELETE", "/api/users/nobody", undefined, [403, 403, 403, 404]],
  ]) {
    const replies = [];
    for (const api of [wall, viewer, operator, admin]) replies.push(await api(method, path, sent));
    expect(
      replies.map(({ status }) => status),
      `${method} ${path}`,
    ).toEqual(statuses);
    for (const { status, body } of replies) if (status === 403) expect(body.code).toBe("forbidden");
  }

  const reader = await mint(viewer, { name: "reader" });
  await (await gateway.connect({ token: reader.token })).result("delete_route", {
    route_id: "a-secret-argument",
  });
  const mcp = await gateway.connect();
  const { timeline } = await mcp.data("get_incident_report", { type: "change", limit: 200 });
  const refused = timeline.filter(({ details }) => details?.refused);
  const rows = refused.map((row) => [row.actor_id, row.action, row.details.refused, row.route_id ?? null]);
  expect(rows).toEqual(
    expect.arrayContaining([
      [`person:${viewer.id}`, "start_route", "scope", routes.News.id],
      [`person:${viewer.id}`, "create_user", "scope", null],
      [`person:${operator.id}`, "stop_route", "protected", routes.News.id],
      [`person:${operator.id}`, "stop_route", "tags", routes.Sport.id],
      [`person:${operator.id}`, "get_connect_info", "scope", routes.News.id],
      [`token:${reader.id}`, "delete_route", "scope", null],
    ]),
  );
  expect(refused.at(-1).text).toBe(
    'Token "reader" tried to delete route: That takes the role admin, not read.',
  );

  await gateway.stop();
  const files = readdirSync(gateway.dataDir, { withFileTypes: true }).filter((file) => file.isFile());
  const everything =
    files.map(({ name }) => readFileSync(join(gateway.dataDir, name), "latin1")).join() +
    JSON.stringify(gateway.logs);
  expect([passwordOf("Vera"), "a-secret"].filter((secret) => everything.includes(secret))).toEqual([]);
});

test("nobody hands out, sees or takes away more than they have", async () => {
  const { admin, hire } = await production();
  const [chief, operator] = [await hire("Nina", "admin", ["news"]), await hire("Otto", "operate", ["news"])];
  const [both, free] = [await hire("Bea", "read", ["news", "sport"]), await hire("Fred", "read")];

  const user = (more) => ({ user: { name: "New", password: "long enough", role: "admin", ...more } });
  for (const tags of [["sport"], ["news", "sport"], ["unknown"], [], "news"]) {
    expect(await errorsOf(chief("POST", "/api/users", user({ tags })))).toEqual(["tags"]);
    expect(await errorsOf(chief("PUT", `/api/users/${chief.id}`, { user: { tags } }))).toEqual(["tags"]);
    expect(await errorsOf(chief("POST", "/api/tokens", { token: { name: "t", tags } }))).toEqual(["tags"]);
  }
  expect(await errorsOf(chief("PUT", `/api/users/${operator.id}`, { clear: ["tags"] }))).toEqual(["tags"]);
  expect(await errorsOf(admin("POST", "/api/users", user({ tag: ["news"] })))).toEqual(["tag"]);
  for (const name of ["ADMIN", " otto", "Ot\u200bto"])
    expect(await errorsOf(admin("POST", "/api/users", user({ name })))).toEqual(["name"]);
  expect((await chief("POST", "/api/users", user({ tags: null }))).body.data.tags).toEqual(["news"]);
  expect(await namesAt(chief, "/api/users")).toEqual(["New", "Nina", "Otto"]);
  for (const id of [both.id, free.id, "first-admin"]) {
    expect((await chief("PUT", `/api/users/${id}`, { user: { password: "now it is mine" } })).status).toBe(
      404,
    );
    expect((await chief("DELETE", `/api/users/${id}`)).status).toBe(404);
  }
  expect(await errorsOf(admin("DELETE", "/api/users/first-admin"))).toEqual(["user"]);

  for (const [token, field] of [
    [{ scope: "admin" }, "scope"],
    [{ scope: "read admin" }, "scope"],
    [{ owner: "" }, "owner"],
  ])
    expect(await errorsOf(operator("POST", "/api/tokens", { token: { name: "t", ...token } }))).toEqual([
      field,
    ]);
  // Everyone has a laptop.
  const [own, wide] = [await mint(operator, { name: "laptop" }), await mint(admin, { name: "laptop" })];
  expect(own).toMatchObject({ scope: "operate", tags: ["news"], owner: operator.id, owner_name: "Otto" });
  const chiefs = await mint(chief, { name: "desk" });
  expect(
    await errorsOf(
      operator("PUT", `/api/tokens/${own.id}`, { token: { ...own, token: undefined, tags: null } }),
    ),
  ).toEqual(["tags"]);
  expect([await namesAt(operator, "/api/tokens"), await namesAt(chief, "/api/tokens")]).toEqual([
    ["laptop"],
    ["desk", "laptop"],
  ]);
  for (const [api, { id }] of [
    [operator, chiefs],
    [operator, wide],
    [chief, wide],
    [free, own],
  ]) {
    expect((await api("PUT", `/api/tokens/${id}`, { token: { name: "mine" } })).status).toBe(404);
    expect((await api("DELETE", `/api/tokens/${id}`)).status).toBe(404);
  }
  expect((await chief("DELETE", `/api/tokens/${own.id}`)).status).toBe(204);

  const blanks = { user: { role: "", tags: null, password: "" } };
  expect((await admin("PUT", `/api/users/${chief.id}`, blanks)).body.data).toMatchObject({
    role: "admin",
    tags: ["news"],
  });
  expect((await admin("PUT", `/api/users/${chief.id}`, { clear: ["tags"] })).body.data.tags).toBeNull();
  expect((await chief("GET", "/api/tokens")).body.data.find(({ id }) => id === chiefs.id).tags).toEqual([
    "news",
  ]);
});

test("a demotion, a new password and a removal hold at once, for logins, tokens and open streams", async () => {
  const { gateway, admin, hire } = await production();
  const ann = await hire("Ann", "admin");
  const { token } = await mint(ann, { name: "assistant" });
  const caller = async () => (await gateway.tokens.verify(token))?.caller;
  const { signal } = await gateway.tokens.verify(token);
  const change = (user) => admin("PUT", `/api/users/${ann.id}`, { user });

  await change({ role: "operate", tags: ["news"] });
  expect((await ann("GET", "/api/users")).status).toBe(403);
  expect(await caller()).toMatchObject({ scopes: ["operate"], tags: ["news"] });
  await expect.poll(() => signal.aborted).toBe(true);
  const mcp = await gateway.connect({ token });
  expect((await mcp.data("list_routes")).map(({ name }) => name)).toEqual(["News"]);

  const tool = async (name, args) =>
    expect((await admin("POST", `/api/tools/${name}`, args)).status).toBe(200);
  const [news, sport] = (await admin("POST", "/api/tools/list_tags")).body.data;
  await tool("update_tag", { tag_id: news.id, tag: { name: "world" } });
  await tool("update_tag", { tag_id: sport.id, tag: { name: "news" } });
  expect((await caller()).tags).toEqual(["world"]);
  await tool("delete_tag", { tag_id: news.id });
  await tool("create_tag", { tag: { name: "world" } });
  expect([(await caller()).tags, (await ann("GET", "/api/me")).body.data.tags]).toEqual([[], []]);
  expect(await errorsOf(ann("POST", "/api/tokens", { token: { name: "no limit" } }))).toEqual(["tags"]);

  const other = await logIn(gateway.url, passwordOf("Ann"), "ann");
  const renew = (current_password) =>
    ann("PUT", "/api/me/password", { current_password, password: "caf\u00e9 au lait" });
  expect(await errorsOf(renew("a wrong guess"))).toEqual(["current_password"]);
  expect((await renew(passwordOf("Ann"))).status).toBe(204);
  expect([(await ann("GET", "/api/me")).status, (await other("GET", "/api/me")).status]).toEqual([200, 403]);
  await logIn(gateway.url, "cafe\u0301 au lait", "Ann");
  expect(await caller()).toBeDefined();
  await change({ password: passwordOf("Ann") });
  expect(await caller(), "a reset ends tokens").toBeUndefined();
  expect([(await ann("GET", "/api/me")).status, (await other("GET", "/api/me")).status]).toEqual([403, 403]);

  const last = await logIn(gateway.url, passwordOf("Ann"), "Ann");
  await admin("PUT", `/api/users/${ann.id}`, { clear: ["tags"] });
  const second = await mint(last, { name: "assistant" });
  expect((await admin("DELETE", `/api/users/${ann.id}`)).body.data).toEqual({
    revoked_tokens: ["assistant"],
  });
  await hire("Ann", "admin");
  expect([(await last("GET", "/api/me")).status, await gateway.tokens.verify(second.token)]).toEqual([
    403,
    undefined,
  ]);
  expect((await auditOf(await gateway.connect())).map(({ action }) => action)).toEqual(
    expect.arrayContaining(["create_user", "update_user", "change_password", "delete_user", "revoke_token"]),
  );
});
