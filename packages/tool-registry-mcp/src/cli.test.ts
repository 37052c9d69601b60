import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { codeBlock, exampleFile, moduleFile, startProgram } from "@patchbay/test-support";
import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { connectHttp } from "../test/clients.ts";
import { bearer, INITIALIZE, post } from "../test/wire.ts";

const CLI = fileURLToPath(new URL("cli.ts", import.meta.url));
const guide = (name) => new URL(`../../../docs/servers/${name}`, import.meta.url);

const run = (args, env = {}) =>
  startProgram(process.execPath, [CLI, ...args], { env: { ...process.env, ...env } });

const firstOutput = ({ process: child, exited }) => Promise.race([once(child.stdout, "data"), exited]);

async function start(args, env?) {
  const command = run(["--port", "0", ...args], env);
  await firstOutput(command);
  expect(command.stdout().toString(), command.stderr()).toContain("Serving MCP at");
  return { ...command, url: /http:\S+/.exec(command.stdout().toString())[0] };
}

test("the command has two names", () => {
  expect(manifest.bin).toEqual({ "patchbay-mcp-http": "dist/cli.js", "gonk-mcp-http": "dist/cli.js" });
});

test("with no flags it takes 127.0.0.1:8808", async () => {
  const command = run([]);
  await firstOutput(command);
  // Where something else holds that port, the refusal names it.
  expect(command.stdout() + command.stderr()).toContain("127.0.0.1:8808");
});

test("local: a module's tools need no key, and SIGTERM stops it", async () => {
  const { url, process: child, exited } = await start([exampleFile(guide("asking-the-user.md"))]);
  const answer = () => ({ action: "accept", content: { confirm: true } });
  const { call } = await connectHttp(url, "2025", { answer });
  expect((await call("delete_note", { title: "plan" })).content[0].text).toBe("Deleted.");
  expect((await call("delete_note", { title: "plan" })).content[0].text).toBe("There is no such note.");
  child.kill("SIGTERM");
  expect(await exited).toBe(0);
});

test.each([
  ["a flag", ["--api-key", "s3cret"], {}],
  ["the environment", [], { MCP_API_KEY: "s3cret" }],
])("remote, with a key from %s", async (_origin, args, env) => {
  const { url, stdout, stderr } = await start(
    ["--host", "0.0.0.0", "--allowed-hosts", "a.example, b.example:8808", ...args],
    env,
  );
  const statusFor = async (host, key) => (await post(url, INITIALIZE, { host, ...bearer(key) })).status;
  expect(await statusFor("b.example:8808", "s3cret")).toBe(200);
  expect(await statusFor("b.example:8808", "wrong")).toBe(401);
  expect(await statusFor("c.example", "s3cret")).toBe(403);
  expect(stdout() + stderr()).not.toContain("s3cret");
});

test("remote, on a trusted network, with the health tool", async () => {
  const { url, stderr } = await start(["--host", "0.0.0.0", "--allow-insecure"]);
  const response = await post(
    url,
    { id: 1, method: "tools/call", params: { name: "health" } },
    { host: "any.example" },
  );
  expect((await response.json()).result.structuredContent).toEqual({ status: "ok" });
  await expect.poll(stderr).toContain("No key is set");
});

test("the other flags, and a module's resources and prompts", async () => {
  const tools = `new ToolRegistry(["kept", "withheld"].map((name) =>
    ({ name, description: "", scopes: ["read"], capabilities: { network: true }, handler() {} })))`;
  const code = codeBlock(guide("resources-and-prompts.md"), "ts").replace("default []", `default ${tools}`);
  const module = moduleFile(`import { ToolRegistry } from "@patchbay/tool-registry";\n${code}`);
  const flags = "--name notes --no-sessions --scopes read --allowlist kept";
  const { url } = await start([module, ...flags.split(" "), "--allowed-origins", "https://app.example"]);
  const { client, toolNames } = await connectHttp(url, "2025");

  expect([client.getServerVersion().name, client.transport.sessionId]).toEqual(["notes", undefined]);
  expect(await toolNames()).toEqual(["kept"]);
  expect((await client.readResource({ uri: "notes://note/plan" })).contents[0].text).toBe("Ship it.");
  expect(
    (await client.getPrompt({ name: "review", arguments: { title: "plan" } })).messages[0].content.text,
  ).toContain("Ship it.");
  expect((await post(url, INITIALIZE, { origin: "https://app.example" })).status).toBe(200);
});

test.each([
  [["--host", "0.0.0.0"], /^error: Refusing .*--api-key.*--allow-insecure\.\n$/],
  [["--host", "0.0.0.0", "--api-key", "s3cret"], /^error: Refusing .*--allowed-hosts.*\n$/],
  [["--allowed-hosts", "https://gw.example.com"], /^error: Refusing to answer to gw.example.com with no key/],
  [["--write-tool-policy", "strict"], /warn, require-allowlist, permissive/],
  [["--port", "http"], /from 0 to 65535/],
])("%j does not start", async (args, message) => {
  const command = run(args);
  expect(await command.exited).toBe(1);
  expect(command.stderr()).toMatch(message);
});
