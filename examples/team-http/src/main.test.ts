import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import config from "../.mcp.json" with { type: "json" };

/** Follows the README: creates the first token, and starts the server. */
async function start() {
  const folder = mkdtempSync(join(tmpdir(), "team-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const options = {
    cwd: import.meta.dirname,
    env: { ...process.env, DATABASE_PATH: join(folder, "team.db") },
  };
  const script = (line) => ["--import", "tsx", ...line.split(" ")];

  const token = execFileSync("node", script("create-token.ts owner read write admin"), options);
  const server = spawn("node", script("main.ts --port 0 --allowed-hosts team.example.com"), options);
  onTestFinished(() => void server.kill());
  server.stderr.pipe(process.stderr);
  const [line] = await once(server.stdout, "data");
  return { owner: String(token).trim(), port: /port (\d+)/.exec(line)[1] };
}

/** Connects as a client would, from .mcp.json. */
async function connect(port, token) {
  const { url, headers } = config.mcpServers.team;
  const requestInit = { headers: { Authorization: headers.Authorization.replace(/\$\{TEAM_TOKEN}/, token) } };
  const client = new Client({ name: "test", version: "1.0.0" });
  onTestFinished(() => client.close());
  await client.connect(
    new StreamableHTTPClientTransport(new URL(url.replace("3000", port)), { requestInit }),
  );
  return {
    names: async () => (await client.listTools()).tools.map((tool) => tool.name),
    call: (name, args = {}) => client.callTool({ name, arguments: args }),
  };
}

async function statusForHost(port, host) {
  const [response] = await once(get(`http://127.0.0.1:${port}/`, { headers: { host } }), "response");
  return response.resume().statusCode;
}

test("gives each token its scope, turns others away, and keeps a record", async () => {
  const { owner, port } = await start();
  const admin = (token, method, path, body?) =>
    fetch(`http://127.0.0.1:${port}/admin/${path}`, {
      method,
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    });
  expect(await statusForHost(port, "team.example.com")).toBe(200);
  expect(await statusForHost(port, "other.example")).toBe(403);
  await expect(connect(port, "guess")).rejects.toThrow(/Unauthorized/);

  const { data: guest } = await (await admin(owner, "POST", "tokens", { token: { name: "guest" } })).json();
  const [writer, reader] = [await connect(port, owner), await connect(port, guest.token)];
  expect(await writer.names()).toEqual(["list_notes", "add_note", "delete_note"]);
  expect(await reader.names()).toEqual(["list_notes"]);

  await writer.call("add_note", { text: "Lunch at one" });
  expect(await writer.call("delete_note", { id: 9 })).toMatchObject({ isError: true });
  await expect(reader.call("delete_note", { id: 1 })).rejects.toThrow(/Unknown tool/);
  expect((await reader.call("list_notes")).structuredContent).toEqual({
    notes: [{ id: 1, author: "owner", text: "Lunch at one" }],
  });
  expect((await admin(guest.token, "GET", "tokens")).status).toBe(403);

  await admin(owner, "DELETE", `tokens/${guest.id}`);
  await expect(reader.call("list_notes")).rejects.toThrow(/Unauthorized/);

  const { data: audit } = await (await admin(owner, "GET", "audit")).json();
  expect(audit.reverse().map(({ actor, action, outcome }) => `${actor}: ${action}, ${outcome}`)).toEqual([
    "command line: create token owner, ok",
    "owner: create token guest, ok",
    "owner: add_note, ok",
    "owner: delete_note, failed",
    "guest: delete_note, refused",
    "guest: list_notes, ok",
    "owner: revoke token guest, ok",
  ]);
});
