import { expect, test, vi } from "vitest";
import { listSystemInterfaces } from "./system.ts";

vi.mock("node:fs", async (original) => ({
  ...(await original<object>()),
  readdirSync: () => [{ name: "gone0", isFile: () => false }],
}));

test("an interface that goes while the list is read is left out of it", () => {
  const names = listSystemInterfaces().map(({ sys_name }) => sys_name);
  expect(names).not.toContain("gone0");
  expect(names.length).toBeGreaterThan(0);
});
