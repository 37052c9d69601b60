import { expect, test, vi } from "vitest";
import { defineTool, Orchestrator, ToolRegistry } from "./index.ts";

const tool = (name, visibility) =>
  defineTool({ name, description: name, visibility, handler: () => ({ data: name }) });

function setUp() {
  const registry = new ToolRegistry([tool("rare", "on-demand"), tool("usual", "always"), tool("plain")]);
  const orchestrator = new Orchestrator(registry);
  const active = () => orchestrator.activeSet().map(({ name }) => name);
  return { registry, orchestrator, active };
}

test("the active set is what is always visible, plus the committed pins", async () => {
  const { orchestrator, active } = setUp();
  orchestrator.pin("rare");
  expect(active()).toEqual(["usual", "plain"]);
  expect((await orchestrator.invoke("rare")).error.code).toBe("unknown_tool");

  orchestrator.commitPins();
  expect(active()).toEqual(["rare", "usual", "plain"]);
  orchestrator.unpin("rare");
  expect((await orchestrator.invoke("rare")).data).toBe("rare");

  orchestrator.commitPins();
  expect(active()).toEqual(["usual", "plain"]);
});

test("subscribers hear of commits that change something, and of the registry's changes", () => {
  const { registry, orchestrator } = setUp();
  const listener = vi.fn();
  orchestrator.subscribe(listener);
  orchestrator.commitPins();
  orchestrator.pin("rare");
  expect(listener).not.toHaveBeenCalled();

  orchestrator.commitPins();
  orchestrator.commitPins();
  registry.register(tool("new"));
  expect(listener).toHaveBeenCalledTimes(2);
});

test("pinning a tool that does not exist is refused", () => {
  expect(() => setUp().orchestrator.pin("rarer")).toThrow('Cannot pin "rarer"');
});
