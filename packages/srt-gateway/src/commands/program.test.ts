import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createInstruments } from "../metrics/instruments.ts";
import { createProgram } from "./program.ts";

const MANUAL = ["running-the-gateway", "connecting-clients", "people", "config-in-git", "metrics"]
  .map((page) => readFileSync(new URL(`../../../../docs/gateway/${page}.md`, import.meta.url), "utf8"))
  .join("\n");

const program = await createProgram();

const namesIn = (command) => [
  command.name(),
  ...command.options.flatMap(({ long, envVar }) => (envVar ? [long, envVar] : [long])),
  ...command.commands.flatMap(namesIn),
];

test("the manual names every command, flag, variable and metric", () => {
  const metrics = createInstruments().registry.getMetricsAsArray();
  const names = [...program.commands.flatMap(namesIn), ...metrics.map(({ name }) => name)];
  expect(names).toEqual(expect.arrayContaining(["revoke", "--webhook", "PORT", "patchbay_engine_up"]));
  expect(names.filter((name) => !MANUAL.includes(name))).toEqual([]);
});

test.each([
  [["--port", "http"], "Give a number"],
  [["--port", "65536"], "Give a number"],
  [["--public-host", "srt://gw:9000"], "no scheme and no port"],
  [["--media-bind", "0.0.0.0:9000"], "no scheme and no port"],
  [["--data-dir", ""], "Give a folder"],
])("serve %j is refused", async (args, message) => {
  await expect(parseServe(args)).rejects.toThrow(message);
});

test("settings as people type them give the clean values", async () => {
  const args = ["--port", " 80 ", "--host", "[::1]", "--allowed-hosts", "a,b", "--allowed-hosts", "c"];
  expect(await parseServe(args)).toMatchObject({ port: 80, host: "::1", allowedHosts: ["a,b", "c"] });
});

async function parseServe(args) {
  const [serve] = (await createProgram("serve")).commands;
  serve
    .exitOverride()
    .configureOutput({ writeErr() {} })
    .parseOptions(args);
  return serve.opts();
}
