import { generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@patchbay/test-support";
import { freshPostgres } from "@patchbay/test-support/postgres";
import { expect, test, vi } from "vitest";
import { backUp, restore } from "../../src/storage/backup.ts";
import { PASSWORD, startTestGateway } from "../gateway.ts";
import { logIn } from "../rest-client.ts";
import { connectAssistant } from "./assistant.ts";
import { browserByHand } from "./browser-by-hand.ts";
import { CALLBACK, oauthByHand } from "./oauth-by-hand.ts";
import { startSite } from "./site.ts";

const ADMIN = { password: PASSWORD, scope: "admin" };
const ANA = { user: "ana", password: "a long enough password", scope: "operate" };
const DAY = 86_400_000;

async function start(options = {}) {
  const gateway = await startTestGateway({ signIn: true, ...options });
  const origin = `http://127.0.0.1:${gateway.port}`;
  const person = (who) => (url) => browserByHand(origin).approve(url, who);
  return { gateway, origin, person, oauth: oauthByHand(origin), rest: await logIn(origin, PASSWORD) };
}

/** Returns a way to move the clock on. */
function clock() {
  const now = Date.now;
  let ahead = 0;
  vi.spyOn(Date, "now").mockImplementation(() => now() + ahead);
  return (ms) => (ahead += ms);
}

test("both SDKs connect from a pasted URL, and the grant follows its user until it is revoked", async () => {
  const { gateway, origin, person, oauth, rest } = await start();
  const pass = clock();
  const pasted = [
    ["2025", "/mcp?toolsets=all"],
    ["2026", "/mcp/"],
    ["2025", ""],
    ["2026", "/?toolsets=all"],
  ];
  const assistants = [];
  for (const [era, path] of pasted) {
    const assistant = await connectAssistant(origin + path, {
      era,
      redirectUrl: CALLBACK,
      person: person(ADMIN),
    });
    expect((await assistant.toolNames()).length > 43, path).toBe(path.includes("toolsets"));
    assistants.push(assistant);
  }
  expect(await (await fetch(`${origin}/.well-known/oauth-protected-resource/mcp`)).json()).toMatchObject({
    resource: `${origin}/mcp`,
  });
  expect((await rest("GET", "/api/tokens")).body.data).toMatchObject(
    ["", " (2)", " (3)", " (4)"].map((n) => ({ name: `Helper for admin${n}`, client: "assistant.test" })),
  );

  pass(2 * 3_600_000);
  for (const { kept, toolNames } of assistants.slice(0, 2)) {
    const before = kept.tokens;
    expect((await oauth.mcp(before)).status).toBe(401);
    await toolNames();
    expect(kept.tokens.refresh_token).not.toBe(before.refresh_token);
  }
  const [{ client, kept }] = assistants;
  const create = (route) => client.callTool({ name: "create_route", arguments: { route } });
  await create({ name: "Match", tags: ["sport"] });
  await create({ name: "Studio", tags: ["news"], protected: true });
  const lifting = { route_id: "Studio", route: { protected: false } };
  expect(JSON.stringify(await client.callTool({ name: "update_route", arguments: lifting }))).toMatch(
    /person/,
  );
  const report = JSON.stringify(await client.callTool({ name: "get_incident_report", arguments: {} }));
  expect(report).toContain("Helper for admin");
  for (const path of ["/metrics", "/api/tokens"]) {
    const headers = { authorization: `Bearer ${kept.tokens.access_token}` };
    expect((await fetch(origin + path, { headers })).ok).toBe(false);
  }
  expect((await oauth.mcp({ access_token: await gateway.token("read") })).status).toBe(200);

  const fields = { name: ANA.user, password: ANA.password, role: "operate", tags: ["sport"] };
  const ana = `/api/users/${(await rest("POST", "/api/users", { user: fields })).body.data.id}`;
  const hers = await connectAssistant(`${origin}/mcp`, {
    era: "2026",
    redirectUrl: CALLBACK,
    person: person(ANA),
  });
  expect(hers.kept.tokens.scope).toBe("read operate");
  const listed = await hers.client.callTool({ name: "list_routes", arguments: {} });
  expect(listed.structuredContent.data).toMatchObject([{ name: "Match" }]);
  expect(await hers.toolNames()).toContain("stop_route");
  await expect(oauth.signIn({ ...ANA, scope: "admin" })).rejects.toThrow("Choose one of these scopes");
  await rest("PUT", ana, { user: { role: "read" } });
  expect(await hers.toolNames()).not.toContain("stop_route");
  await rest("DELETE", ana);
  expect((await oauth.mcp(hers.kept.tokens)).status).toBe(401);
  expect((await oauth.refresh({ ...hers.kept.clientInformation, ...hers.kept.tokens })).error).toMatch(
    /^invalid_/,
  );

  const last = await oauth.signIn(ADMIN);
  const headers = {
    authorization: `Bearer ${last.access_token}`,
    accept: "application/json, text/event-stream",
  };
  const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "t", version: "1" } };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params });
  const opened = await fetch(origin, {
    method: "POST",
    body,
    headers: { ...headers, "content-type": "application/json" },
  });
  const stream = await fetch(origin, {
    headers: { ...headers, "mcp-session-id": opened.headers.get("mcp-session-id") },
  });
  expect(stream.headers.get("content-type")).toContain("text/event-stream");
  const { id } = (await gateway.tokens.list()).find(({ name }) => name.endsWith("(5)"));
  await rest("DELETE", `/api/tokens/${id}`);
  await stream.text();
  expect((await oauth.mcp(last)).headers.get("www-authenticate")).toContain('error="invalid_token"');
  expect((await oauth.refresh(last)).error).toBe("invalid_grant");
});

test("bad requests, forged forms, spent secrets and floods are refused", async () => {
  const { gateway, origin, oauth } = await start({ trustedProxies: ["127.0.0.1"] });
  const pass = clock();
  const { client_id } = await oauth.register({ scope: "openid mcp", logo_uri: "", contacts: ["nobody"] });
  const refusals = {
    "code_challenge must|PKCE": { code_challenge: "", code_challenge_method: "" },
    code_challenge_method: { code_challenge_method: "plain" },
    unsupported_response_type: { response_type: "token" },
    invalid_redirect_uri: { redirect_uri: `${CALLBACK}/other` },
    invalid_target: { resource: "https://other.test/mcp" },
    "add it again": { client_id: "unknown" },
  };
  for (const [reason, params] of Object.entries(refusals)) {
    const page = await oauth.browser().go(oauth.authorizeUrl({ client_id, ...params }));
    expect(page).toMatchObject({ status: 400, text: expect.stringMatching(reason) });
  }
  for (const uri of ["http://assistant.test/", "javascript:void(0)"])
    expect((await oauth.register({ redirect_uris: [uri] })).error).toBe("invalid_redirect_uri");
  expect((await oauth.register({ client_name: "x".repeat(9000) })).status).toBe(413);

  const browser = oauth.browser();
  await browser.go(oauth.authorizeUrl({ client_id, scope: "openid read", prompt: "consent", nonce: "n" }));
  expect((await browser.post("/allow", { scope: "read" })).text).toContain('type="password"');
  await browser.post("", { user: "admin", password: PASSWORD });
  expect((await browser.post("/allow", { scope: "operate" })).status).toBe(403);
  expect((await browser.post("/allow", { scope: "read" }, { origin: "http://127.0.0.1:1" })).status).toBe(
    403,
  );
  expect((await browser.post("/allow", { scope: "read" }, { cookie: "" })).status).toBe(400);
  const denied = Object.fromEntries((await browser.post("/deny")).sentTo.searchParams);
  expect(denied).toMatchObject({ error: "access_denied", state: "s", iss: origin });
  expect(await gateway.tokens.list()).toEqual([]);

  const code = await oauth.codeFor(client_id, ADMIN);
  expect((await oauth.exchange({ client_id, code, code_verifier: "w".repeat(43) })).error).toBe(
    "invalid_grant",
  );
  expect((await oauth.exchange({ client_id, code, resource: "https://other.test" })).error).toBe(
    "invalid_target",
  );
  const replayed = await oauth.exchange({ client_id, code });
  expect((await oauth.mcp(replayed)).status).toBe(200);
  expect((await oauth.exchange({ client_id, code })).error).toBe("invalid_grant");
  expect((await oauth.mcp(replayed)).status).toBe(401);

  const stolen = await oauth.signIn({ ...ADMIN, scope: "read" });
  // Calls that meet an expired token together all refresh.
  const [rotated, twin] = await Promise.all([
    oauth.refresh(stolen, { scope: "admin" }),
    oauth.refresh(stolen),
  ]);
  expect([rotated.scope, twin.scope]).toEqual(["read", "read"]);
  expect((await oauth.mcp({ access_token: rotated.refresh_token })).status).toBe(401);
  pass(11_000);
  expect((await oauth.refresh(stolen)).error).toBe("invalid_grant");
  expect((await oauth.mcp(rotated)).status).toBe(401);
  const leaving = await oauth.signIn(ADMIN);
  await oauth.revoke({ client_id, token: leaving.refresh_token });
  expect((await oauth.mcp(leaving)).status).toBe(200);
  await oauth.revoke({ client_id: leaving.client_id, token: leaving.refresh_token });
  expect(await gateway.tokens.list()).toEqual([]);

  const statuses = [];
  for (let n = 0; n < 31; n++)
    statuses.push((await oauth.register({}, { "x-forwarded-for": `2001:db8:1:${n}::1` })).status);
  expect(statuses).toEqual([...Array(30).fill(201), 429]);
  expect((await oauth.register()).status).toBe(201);
  const begin = () =>
    oauth.browser().go(oauth.authorizeUrl({}), { headers: { "x-forwarded-for": "192.0.2.1" } });
  const begun = await Promise.all(Array.from({ length: 31 }, begin));
  expect(begun.filter(({ status }) => status === 429)).toHaveLength(1);

  // The console and this form share one allowance.
  await browser.go(oauth.authorizeUrl({ client_id }));
  const wrong = () => browser.post("", { user: "admin", password: "wrong" });
  expect((await wrong()).status).toBe(401);
  await expect.poll(async () => (await wrong()).text, { interval: 1 }).toContain("Too many failed logins");
  await expect(logIn(origin, PASSWORD)).rejects.toThrow("Too many failed logins");
});

test("a client may be a published document, unless that is at a private address", async () => {
  const { origin, oauth, person } = await start();
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const site = await startSite(({ url }, response) => {
    const client = { client_id: site.url + url, client_name: "Helper", redirect_uris: [CALLBACK] };
    const documents = {
      "/cli.json": { ...client, redirect_uris: ["http://localhost/callback"] },
      "/hosted.json": {
        ...client,
        token_endpoint_auth_method: "private_key_jwt",
        jwks_uri: `${site.url}/keys`,
      },
      "/keys": { keys: [publicKey.export({ format: "jwk" })] },
    };
    response.end(JSON.stringify(documents[url]));
  });
  const [cli, hosted] = [`${site.url}/cli.json`, `${site.url}/hosted.json`];
  for (const client_id of [cli, `https://127.0.0.1:${site.port}/cli.json`])
    expect((await oauth.browser().go(oauth.authorizeUrl({ client_id }))).text).toContain(
      "public HTTPS address",
    );
  site.makePublic();
  expect((await oauth.register({ sector_identifier_uri: cli })).status).toBe(201);
  expect((await oauth.exchange({ client_id: cli, code: "c" })).error).toBe("invalid_client");
  expect(site.connections()).toBe(0);

  for (const era of ["2025", "2026"]) {
    const settings = { era, clientMetadataUrl: cli, redirectUrl: "http://localhost:53123/callback" };
    const { kept, toolNames } = await connectAssistant(`${origin}/mcp`, {
      ...settings,
      person: person(ADMIN),
    });
    expect([kept.clientInformation.client_id, (await toolNames()).length]).toEqual([cli, 43]);
  }

  const code = await oauth.codeFor(hosted, ADMIN);
  expect((await oauth.exchange({ client_id: hosted, code })).error).toBe("invalid_client");
  const claims = {
    iss: hosted,
    sub: hosted,
    aud: origin,
    jti: randomUUID(),
    exp: Math.floor(Date.now() / 1000) + 60,
  };
  const signed = [{ alg: "ES256" }, claims]
    .map((it) => Buffer.from(JSON.stringify(it)).toString("base64url"))
    .join(".");
  const signature = sign("sha256", Buffer.from(signed), { key: privateKey, dsaEncoding: "ieee-p1363" });
  const tokens = await oauth.exchange({
    code,
    client_assertion_type: "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
    client_assertion: `${signed}.${signature.toString("base64url")}`,
  });
  expect((await oauth.mcp(tokens)).status).toBe(200);
});

test("a grant outlasts a restart with no secret stored, but neither 90 idle days nor a restore", async () => {
  const dataDir = temporaryFolder();
  const pass = clock();
  const first = await start({ dataDir });
  const { client_id, client_secret } = await first.oauth.register({
    token_endpoint_auth_method: "client_secret_post",
  });
  const code = await first.oauth.codeFor(client_id, ADMIN);
  const tokens = { client_id, ...(await first.oauth.exchange({ client_id, client_secret, code })) };
  const idle = await first.oauth.signIn(ADMIN);
  await first.oauth.codeFor(client_id, ADMIN);
  await first.gateway.stop();
  const backup = join(dataDir, "backup.db");
  backUp(first.gateway.paths.database, backup);
  const kept = readFileSync(backup, "latin1") + JSON.stringify(first.gateway.logs);
  expect(kept).toContain(client_id);
  for (const secret of [client_secret, code, tokens.access_token, tokens.refresh_token])
    expect(kept.includes(secret)).toBe(false);

  pass(80 * DAY);
  const { gateway, oauth } = await start({ dataDir });
  // The one that was never collected is swept.
  await expect.poll(() => gateway.tokens.list()).toHaveLength(2);
  expect((await oauth.refresh(tokens, { client_secret: "wrong" })).error).toBe("invalid_client");
  const renewed = { client_id, ...(await oauth.refresh(tokens, { client_secret })) };
  pass(20 * DAY);
  expect((await oauth.mcp(await oauth.refresh(renewed, { client_secret }))).status).toBe(200);
  expect((await oauth.refresh(idle)).error).toBe("invalid_grant");
  await gateway.stop();

  const actor = { id: "test", name: "test", kind: "person" };
  expect((await restore(gateway.paths, backup, actor)).tokenNames).toEqual([]);
});

test("a new password ends the grants that the old one gave, and a sign-in that is half done", async () => {
  const dataDir = temporaryFolder();
  const { gateway, origin, oauth, rest } = await start({ dataDir });
  await rest("POST", "/api/users", { user: { name: ANA.user, password: ANA.password, role: "operate" } });
  const [hers, his, plain] = [
    await oauth.signIn(ANA),
    await oauth.signIn(ADMIN),
    await rest("POST", "/api/tokens", { token: { name: "plain" } }),
  ];
  const browser = oauth.browser();
  await browser.go(oauth.authorizeUrl({ client_id: hers.client_id }));
  expect((await browser.post("", ANA)).text).toContain("Allow this assistant?");

  const ana = await logIn(origin, ANA.password, ANA.user);
  await ana("PUT", "/api/me/password", { current_password: ANA.password, password: "another password" });
  expect([(await oauth.mcp(hers)).status, (await oauth.mcp(his)).status]).toEqual([401, 200]);
  expect((await oauth.refresh(hers)).error).toBe("invalid_grant");
  expect((await browser.post("/allow", { scope: "read" })).text).toContain("Sign in to connect");

  await gateway.stop();
  const next = await startTestGateway({ signIn: true, dataDir, password: "the first admin's next" });
  const { mcp } = oauthByHand(`http://127.0.0.1:${next.port}`);
  expect([(await mcp(his)).status, (await mcp({ access_token: plain.body.data.token })).status]).toEqual([
    401, 200,
  ]);
});

test("behind a TLS proxy, any node of a cluster serves any step", async () => {
  const url = "https://gateway.test";
  const settings = { databaseUrl: await freshPostgres(), signIn: true, allowedHosts: [url] };
  const nodes = await Promise.all(["a", "b"].map((node) => startTestGateway({ ...settings, node })));
  let turn = 0;
  const cookies = [];
  async function proxy(to, init) {
    const headers = { ...init?.headers, "x-forwarded-host": "other.test", "x-forwarded-proto": "http" };
    const { pathname, search } = new URL(to);
    const response = await fetch(`http://127.0.0.1:${nodes[turn++ % 2].port}${pathname}${search}`, {
      ...init,
      headers,
    });
    cookies.push(...response.headers.getSetCookie());
    return response;
  }
  const oauth = oauthByHand(url, proxy);

  expect((await oauth.mcp({})).headers.get("www-authenticate")).toContain(`="${url}/.well-known/`);
  const metadata = await (await proxy(`${url}/.well-known/oauth-authorization-server`)).json();
  expect(metadata).toMatchObject({ issuer: url, token_endpoint: `${url}/oauth/token` });
  const tokens = await oauth.signIn(ADMIN);
  const renewed = { ...tokens, ...(await oauth.refresh(tokens, { resource: `${url}/mcp` })) };
  for (const _ of nodes) expect((await oauth.mcp(renewed)).status).toBe(200);
  expect(new Set(cookies.map((line) => /samesite=lax; secure; httponly/.test(line)))).toEqual(
    new Set([true]),
  );

  await nodes[0].tokens.revoke((await nodes[1].tokens.list())[0].id);
  for (const _ of nodes) expect((await oauth.refresh(renewed)).error).toBe("invalid_grant");
});
