import { expect, test } from "vitest";
import { CLIENTS, clientConfig } from "./client-config.ts";

const url = "http://127.0.0.1:8808/mcp?toolsets=all";
const config = (client, fields = { token: "T" }) =>
  clientConfig({ client, serverName: "gw", url, ...fields });
const headers = { Authorization: "Bearer T" };

test.each([
  ["claude-code", ".mcp.json", { mcpServers: { gw: { type: "http", url, headers } } }],
  ["cursor", "~/.cursor/mcp.json", { mcpServers: { gw: { url, headers } } }],
  ["vscode", ".vscode/mcp.json", { servers: { gw: { type: "http", url, headers } } }],
  [
    "antigravity",
    "~/.gemini/config/mcp_config.json",
    { mcpServers: { gw: { type: "streamable-http", serverUrl: url, headers } } },
  ],
])("%s", (client, file, json) => {
  expect(config(client)).toMatchObject({ file, language: "json" });
  expect(JSON.parse(config(client).text)).toEqual(json);
});

test("claude-desktop goes through mcp-remote, with no space or token in an argument", () => {
  expect(JSON.parse(config("claude-desktop").text).mcpServers.gw).toEqual({
    command: "npx",
    args: [
      "-y",
      "mcp-remote",
      url,
      "--header",
      `Authorization:\${AUTH}`,
      "--transport",
      "http-only",
      "--allow-http",
    ],
    env: { AUTH: "Bearer T" },
  });
  expect(config("claude-desktop", { url: "https://box.example/mcp" }).text).not.toContain("--allow-http");
});

test("codex takes TOML, with the token quoted", () => {
  expect(config("codex", { token: 'a"b\\' })).toMatchObject({
    language: "toml",
    text: `[mcp_servers.gw]\nurl = "${url}"\nhttp_headers = { Authorization = "Bearer a\\"b\\\\" }`,
  });
});

test.each([
  ["claude-code", `"Bearer \${GW}"`],
  ["cursor", `"Bearer \${env:GW}"`],
  ["vscode", `"Bearer \${env:GW}"`],
  ["codex", 'bearer_token_env_var = "GW"'],
])("%s can read the token from a variable", (client, text) => {
  expect(config(client, { tokenEnv: "GW" }).text).toContain(text);
});

test.each(CLIENTS)("%s sends no header without a token, and is found by its label", (client) => {
  const { text, label } = config(client, {});
  expect(text).not.toMatch(/auth|bearer|undefined/i);
  expect(config(` ${label}`).client).toBe(client);
});

test.each([
  ["emacs", {}, "Choose from: claude-code, claude-desktop"],
  ["cursor", { url: "localhost:8808" }, "http://"],
  ["codex", { serverName: "my.server" }, "serverName"],
  ["cursor", { token: "T", tokenEnv: "GW" }, "not both"],
  ["antigravity", { tokenEnv: "GW" }, "cannot read a token from a variable"],
])("%s with %j is refused", (client, fields, reason) => {
  expect(() => config(client, fields)).toThrow(reason);
});
