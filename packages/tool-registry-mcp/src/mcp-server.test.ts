import { once } from "node:events";
import { text } from "node:stream/consumers";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { exampleFile, startProgram } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { connectOver, ERAS } from "../test/clients.ts";

const README = new URL("../README.md", import.meta.url);
const GUIDE = new URL("../../../docs/servers/building-a-server.md", import.meta.url);

test.each(ERAS)("the README's server talks stdio with a %s client, and warns once on stderr", async (era) => {
  const program = {
    command: process.execPath,
    args: [exampleFile(README)],
    env: process.env,
    stderr: "pipe",
  };
  const transport = new StdioClientTransport(program);
  const stderr = text(transport.stderr);
  const { client, toolNames, call } = await connectOver(transport, era);

  expect(await toolNames()).toEqual(["add_todo"]);
  expect(await call("add_todo", { title: "Milk" })).toMatchObject({
    content: [{ type: "text", text: "Added." }],
    structuredContent: { title: "Milk" },
  });
  await client.close();
  expect(await stderr).toMatch(/^warning: Tool "add_todo" declares writesFs\.[^\n]*\n$/);
});

test("the guide's server needs no transport, outlives a bad line, and exits with its client", async () => {
  const server = startProgram(process.execPath, [exampleFile(GUIDE)]);
  const call = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "add", arguments: { a: 1, b: "2" } },
  };
  server.process.stdin.write(`hunter2\n{"password":"hunter2"}\n${JSON.stringify(call)}\n`);
  await once(server.process.stdout, "data");
  server.process.stdin.end();

  expect(await server.exited).toBe(0);
  expect(JSON.parse(server.stdout().toString()).result.structuredContent).toEqual({ sum: 3 });
  expect(server.stderr()).not.toContain("hunter2");
});

test("the ten-line server of the repository's README adds", async () => {
  const args = [exampleFile(new URL("../../../README.md", import.meta.url))];
  const transport = new StdioClientTransport({ command: process.execPath, args, env: process.env });
  const { call } = await connectOver(transport, ERAS[0]);
  expect((await call("add", { a: 1, b: 2 })).structuredContent).toEqual({ sum: 3 });
});
