import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import config from "../.mcp.json" with { type: "json" };

/** Starts the server as a client would, from .mcp.json. */
async function connect(file, ...flags) {
  const { command, args } = config.mcpServers.todo;
  const client = new Client({ name: "test", version: "1.0.0" });
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({
      command,
      args: [...args, ...flags],
      cwd: join(import.meta.dirname, ".."),
      env: { ...process.env, TODO_FILE: file },
      stderr: "ignore",
    }),
  );
  return {
    names: async () => (await client.listTools()).tools.map((tool) => tool.name),
    call: async (name, args = {}) => (await client.callTool({ name, arguments: args })).content[0].text,
  };
}

function newFile() {
  const folder = mkdtempSync(join(tmpdir(), "todo-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, "todos.json");
}

test("two clients that add at once lose nothing", async () => {
  const file = newFile();
  const clients = await Promise.all([connect(file), connect(file)]);
  await Promise.all(
    clients.map(async ({ call }) => {
      for (let count = 0; count < 40; count++) await call("add_todo", { title: "Item" });
    }),
  );
  expect((await clients[0].call("list_todos")).split("\n")).toHaveLength(80);
});

test("keeps a list, offers clear_done when it is of use, and can be made read-only", async () => {
  const file = newFile();
  const [todo, reader] = await Promise.all([connect(file), connect(file, "--read-only")]);

  expect(await todo.names()).toEqual(["list_todos", "add_todo", "complete_todo"]);
  await todo.call("add_todo", { title: "Buy milk" });
  await todo.call("add_todo", { title: "Call home" });
  expect(await todo.call("add_todo", {})).toMatch(/title is required/);
  expect(await todo.call("complete_todo", { id: 9 })).toBe("There is no item #9. See list_todos.");
  expect(await todo.call("complete_todo", { id: 1 })).toBe("- [x] #1 Buy milk\n- [ ] #2 Call home");

  expect(await todo.names()).toContain("clear_done");
  expect(await todo.call("clear_done")).toBe("- [ ] #2 Call home");
  expect(await todo.names()).not.toContain("clear_done");

  expect(await reader.names()).toEqual(["list_todos"]);
  await expect(reader.call("add_todo", { title: "Sneak in" })).rejects.toThrow(/Unknown tool/);
  expect(await reader.call("list_todos")).toBe("- [ ] #2 Call home");
});
