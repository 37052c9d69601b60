import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createInstruments } from "../metrics/instruments.ts";
import { createProgram } from "./program.ts";

const MANUAL = readFileSync(new URL("../../../../docs/running-the-gateway.md", import.meta.url), "utf8");

const namesIn = (command) => [
  command.name(),
  ...command.options.flatMap(({ long, envVar }) => (envVar ? [long, envVar] : [long])),
  ...command.commands.flatMap(namesIn),
];

test("the manual names every command, flag, variable and metric", () => {
  const metrics = createInstruments().registry.getMetricsAsArray();
  const names = [...createProgram().commands.flatMap(namesIn), ...metrics.map(({ name }) => name)];
  expect(names).toEqual(expect.arrayContaining(["revoke", "--webhook", "PORT", "patchbay_engine_up"]));
  expect(names.filter((name) => !MANUAL.includes(name))).toEqual([]);
});

test.each([
  [["--port", "http"], "Give a number"],
  [["--port", "65536"], "Give a number"],
  [["--public-host", "srt://gw:9000"], "no scheme and no port"],
  [["--media-bind", "0.0.0.0:9000"], "no scheme and no port"],
  [["--data-dir", ""], "Give a folder"],
])("serve %j is refused", (args, message) => {
  expect(() => parseServe(args)).toThrow(message);
});

test("settings as people type them give the clean values", () => {
  const args = ["--port", " 80 ", "--host", "[::1]", "--allowed-hosts", "a,b", "--allowed-hosts", "c"];
  expect(parseServe(args)).toMatchObject({ port: 80, host: "::1", allowedHosts: ["a,b", "c"] });
});

function parseServe(args) {
  const serve = createProgram().commands.find((command) => command.name() === "serve");
  serve
    .exitOverride()
    .configureOutput({ writeErr() {} })
    .parseOptions(args);
  return serve.opts();
}
