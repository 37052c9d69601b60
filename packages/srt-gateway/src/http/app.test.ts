import { once } from "node:events";
import { get } from "node:http";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { startTestGateway } from "../../test/gateway.ts";
import { restClient } from "../../test/rest-client.ts";

/** `fetch` does not let its caller set Host. */
async function getWith(url, headers) {
  const [response] = await once(get(url, { headers }), "response");
  return { status: response.statusCode, body: await json(response) };
}

test("only /health is public, and MCP tokens and logins are not interchangeable", async () => {
  const gateway = await startTestGateway();
  const as = (token?) => restClient(gateway.url, token);
  const missing = { error: "Authorization header missing" };
  const unauthorized = { error: "Unauthorized" };
  const login = (await gateway.logIn()).token;

  expect(await as()("GET", "/health")).toEqual({ status: 200, body: { status: "ok" } });
  expect(await gateway.tokens.list()).toEqual([]);
  for (const [method, path] of [
    ["POST", "/mcp"],
    ["GET", "/mcp"],
    ["DELETE", "/mcp/"],
    ["GET", "/metrics"],
  ]) {
    expect(await as()(method, path)).toEqual({ status: 401, body: missing });
    expect(await as("guess")(method, path)).toEqual({ status: 401, body: unauthorized });
    expect(await as(login)(method, path)).toEqual({ status: 401, body: unauthorized });
  }
  expect((await fetch(`${gateway.url}/mcp`)).headers.get("www-authenticate")).toBe("Bearer");

  const token = await gateway.token();
  for (const [method, path] of [
    ["GET", "/api/tokens"],
    ["POST", "/api/tools/list_routes"],
    ["POST", "/api/logout"],
  ]) {
    expect(await as()(method, path)).toEqual({ status: 403, body: missing });
    expect(await as(token)(method, path)).toEqual({ status: 403, body: unauthorized });
  }
  expect(await as()("GET", "/.well-known/oauth-protected-resource")).toMatchObject({
    status: 404,
    body: { error_description: expect.stringContaining("token") },
  });
});

test("a foreign Host or Origin is refused everywhere but on /health, even with a token", async () => {
  const gateway = await startTestGateway({ allowedHosts: ["box.example.ts.net"] });
  const authorization = `Bearer ${(await gateway.logIn()).token}`;
  const refused = { status: 403, body: { error: expect.stringContaining("--allowed-hosts") } };

  for (const path of ["/mcp", "/metrics", "/api/tokens", "/api/login", "/api/tools/list_routes"]) {
    expect(await getWith(gateway.url + path, { authorization, host: "other.example" })).toEqual(refused);
    expect(await getWith(gateway.url + path, { authorization, origin: "https://other.example" })).toEqual(
      refused,
    );
  }
  const proxied = { authorization, host: "box.example.ts.net", origin: "https://box.example.ts.net" };
  expect((await getWith(`${gateway.url}/api/tokens`, proxied)).status).toBe(200);
  expect((await getWith(`${gateway.url}/health`, { host: "other.example" })).status).toBe(200);
});

test("/mcp lists 43 tools in both eras, more for all toolsets, and fewer for a narrow scope", async () => {
  const gateway = await startTestGateway();
  const names = async (options) =>
    (await (await gateway.connect(options)).client.listTools()).tools.map(({ name }) => name);

  expect(await names({ toolsets: "" })).toHaveLength(43);
  expect(await names({ toolsets: "", era: "2026" })).toHaveLength(43);
  expect(await names({ toolsets: "routes,sources" })).toHaveLength(17);
  expect(await names({})).toContain("get_route_health");
  const watched = ["get_route", "start_route", "create_route"];
  const among = (all) => watched.filter((name) => all.includes(name));
  expect(among(await names({ scope: "read" }))).toEqual(["get_route"]);
  expect(among(await names({ scope: "operate" }))).toEqual(["get_route", "start_route"]);

  const reader = await gateway.connect({ scope: "read" });
  expect(await reader.result("create_route", { route: { name: "x" } })).toMatchObject({ isError: true });
  expect(await reader.data("list_routes")).toEqual([]);
  expect(await reader.result("nope")).toMatchObject({
    isError: true,
    structuredContent: { error: "Unknown tool: nope" },
  });
});

test("a body that is not JSON-RPC, too large or too deep gets a clear refusal", async () => {
  const gateway = await startTestGateway();
  const tokens = { "/mcp": await gateway.token(), "/api/tools/list_routes": (await gateway.logIn()).token };
  async function post(path, body) {
    const headers = { authorization: `Bearer ${tokens[path]}`, "content-type": "application/json" };
    const response = await fetch(gateway.url + path, { method: "POST", headers, body });
    return `${response.status} ${await response.text()}`;
  }
  expect(await post("/mcp", '{"hello":1}')).toMatch(/^400 .*"jsonrpc":"2.0"/);
  for (const path of Object.keys(tokens)) {
    expect(await post(path, "{")).toMatch(/^400 .*not valid JSON/);
    expect(await post(path, "[".repeat(100))).toMatch(/^400 .*64 levels/);
    expect(await post(path, " ".repeat(5 << 20))).toMatch(/^413 .*4194304 bytes/);
  }
});
