import { text } from "node:stream/consumers";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { moduleFile, startProgram, watchImports } from "@patchbay/test-support";
import { describe, expect, test } from "vitest";
import { connectOver, ERAS } from "../test/clients.ts";

const TRANSPORTS = { "its own transport": "", "the transport of SDK 1.x": "new StdioServerTransport()" };

const serverFile = (transport, options = "") =>
  moduleFile(`
import { execSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync, writeSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { ToolRegistry } from "@patchbay/tool-registry";
import { createMcpServer } from "@patchbay/tool-registry-mcp";

const handlers = {
  noisy() {
    console.log("a line");
    process.stdout.write("half a line");
    return { data: "Done." };
  },
  async underneath() {
    writeSync(1, "a");
    writeFileSync(process.stdout.fd, "b");
    execSync("printf c", { stdio: "inherit" });
    spawnSync("printf", ["d"], { stdio: ["ignore", process.stdout, "pipe"] });
    await once(spawn("sh", ["-c", "cat; printf e"], { stdio: "inherit" }), "exit");
    return { data: execSync("printf piped").toString() };
  },
  large: ({ bytes }) => ({ data: { text: "x".repeat(bytes) } }),
  async waits(_args, context) {
    try {
      await (context.canConfirm ? context.confirm("Go?") : setTimeout(60_000, 0, { signal: context.signal }));
    } finally {
      await setTimeout(10);
      console.log("cleaned up");
    }
  },
};
const tools = Object.entries(handlers).map(([name, handler]) => ({ name, description: "", handler }));
const timer = setInterval(() => {}, 1000);
await createMcpServer({ serverName: "t", serverVersion: "1", source: new ToolRegistry(tools), ${options} }).connect(${transport});
`);

const callLine = (name) =>
  `${JSON.stringify({ jsonrpc: "2.0", id: name, method: "tools/call", params: { name } })}\n`;

describe.each(Object.entries(TRANSPORTS))("on %s", (_name, transportCode) => {
  test.each(ERAS)(
    "a %s client outlasts stray output and a large result, and its leaving is a no",
    async (era) => {
      const args = [serverFile(transportCode)];
      const transport = new StdioClientTransport({
        command: process.execPath,
        args,
        env: process.env,
        stderr: "pipe",
      });
      const stderr = text(transport.stderr);
      const asked = [];
      const { client, call } = await connectOver(transport, era, {
        answer: () => new Promise(() => asked.push(1)),
      });
      const errors = [];
      client.onerror = (error) => errors.push(error);

      expect((await call("large", { bytes: 6e6 })).content[0].text).toContain("limit of 8388608");
      expect((await call("large", { bytes: 4e6 })).structuredContent.text).toHaveLength(4e6);
      expect((await call("underneath")).content[0].text).toBe("piped");
      expect((await call("noisy")).content[0].text).toBe("Done.");
      expect(errors).toEqual([]);

      call("waits").catch(() => {});
      await expect.poll(() => asked).toHaveLength(1);
      // The client's own close() would go on to kill a server that is slow to leave.
      transport._process.stdin.end();
      expect(await stderr).toBe("abcdea line\nhalf a linecleaned up\n");
    },
  );

  test("a server with a timer exits when stdin closes, once its running call has cleaned up", async () => {
    const server = startProgram(process.execPath, [serverFile(transportCode)]);
    server.process.stdin.write(callLine("waits") + callLine("noisy"));
    await expect.poll(() => server.stdout().toString()).toContain("Done.");
    server.process.stdin.end();
    expect(await server.exited).toBe(0);
    expect(server.stderr()).toContain("cleaned up");
  });
});

test("onDisconnect runs in place of the exit", async () => {
  const onDisconnect = "onDisconnect() { process.exitCode = 7; clearInterval(timer); }";
  const server = startProgram(process.execPath, [serverFile("", onDisconnect)]);
  server.process.stdin.end();
  expect(await server.exited).toBe(7);
});

test.each([
  ["", []],
  ["tasks: true", ["/lru-cache/", "/ext/tasks/"]],
])("a server with { %s } lists its tools having loaded only %j", async (options, loaded) => {
  const imports = watchImports();
  const args = [imports.flag, serverFile("", options)];
  const transport = new StdioClientTransport({ command: process.execPath, args, env: process.env });
  expect(await (await connectOver(transport, "2026")).toolNames()).toContain("noisy");
  expect(["/hono/", "/lru-cache/", "/ext/tasks/"].filter(imports.has)).toEqual(loaded);
});
