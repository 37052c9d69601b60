import { InMemoryTransport } from "@modelcontextprotocol/server";
import { expect, test } from "vitest";
import { QuietlyClosingServer } from "./quiet-close.ts";

test("the program's own errors keep their stacks, during a close and after it", async () => {
  const server = new QuietlyClosingServer({ name: "test", version: "1" });
  const stacks = [];
  server.onclose = () => stacks.push(new Error("during").stack);
  await server.connect(InMemoryTransport.createLinkedPair()[0]);
  await server.close();
  stacks.push(new Error("after").stack);
  expect(stacks.map((stack) => stack.includes("quiet-close.test"))).toEqual([true, true]);
});
