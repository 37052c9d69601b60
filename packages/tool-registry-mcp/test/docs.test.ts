import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  exampleFile,
  expectExampleOutput,
  freeTcpPort,
  moduleFile,
  startProgram,
} from "@patchbay/test-support";
import { expect, test } from "vitest";
import { connectHttp, ERAS } from "./clients.ts";
import { INITIALIZE, post } from "./wire.ts";

const page = (path) => new URL(`../../../${path}`, import.meta.url);
const guide = (name) => page(`docs/servers/${name}`);
const GUIDES = readdirSync(guide("")).map(guide);
const PRODUCTION = guide("production.md");
const READMES = ["display", "write-policy", "tool-registry", "tool-registry-mcp", "oauth"].map((name) =>
  page(`packages/${name}/README.md`),
);

test.each([
  ["Writing tools", "writing-tools.md"],
  ["Errors", "writing-tools.md"],
  ["Scopes and middleware", "scopes-and-middleware.md"],
  ["Many tools", "scopes-and-middleware.md"],
  ["In your own app", "over-http.md"],
  ["An HTTP server", "connecting-clients.md"],
])("the example under %s prints what it says", (heading, name) => expectExampleOutput(guide(name), heading));

test.each(["In Express", "In Fastify"])("the recipe %s serves both eras, behind its key", async (heading) => {
  const port = await freeTcpPort();
  const env = { ...process.env, PORT: `${port}`, MCP_API_KEY: "key" };
  const server = startProgram(process.execPath, [exampleFile(guide("over-http.md"), heading)], { env });
  await expect.poll(() => server.stdout() + server.stderr()).toContain("Listening.");
  const url = `http://127.0.0.1:${port}/mcp`;
  for (const era of ERAS)
    expect(await (await connectHttp(url, era, { token: "key" })).toolNames()).toEqual([]);
  expect((await post(url, INITIALIZE)).status).toBe(401);
});

test("the production example is healthy, asks for a token, and exits on SIGTERM", async () => {
  const port = await freeTcpPort();
  const env = { ...process.env, PORT: `${port}` };
  const server = startProgram(process.execPath, [exampleFile(PRODUCTION)], { env });
  await expect.poll(() => server.stdout() + server.stderr()).toContain("Listening.");
  expect((await fetch(`http://127.0.0.1:${port}/health`)).status).toBe(200);
  expect((await post(`http://127.0.0.1:${port}/mcp`, INITIALIZE)).status).toBe(401);
  server.process.kill("SIGTERM");
  expect(await server.exited).toBe(0);
});

const MISUSE = `
import { definePrompt, defineResourceTemplate, defineTool } from "@patchbay/tool-registry";
import { Type } from "@sinclair/typebox";
import { z } from "zod";
import { Orchestrator, ToolRegistry } from "@patchbay/tool-registry";
import { createMcpServer } from "@patchbay/tool-registry-mcp";
const options = { serverName: "a", serverVersion: "1", source: new ToolRegistry(), writeToolPolicy: "warn" };
createMcpServer(options);
const tool = { name: "t", description: "" };
const outputJsonSchema = z.object({ states: z.array(z.enum(["up", "down"])) });
defineTool({ ...tool, outputJsonSchema, handler: async () => ({ data: { states: ["up"] } }) });
// @ts-expect-error
defineTool({ ...tool, outputJsonSchema, handler: async () => ({ data: { states: ["left"] } }) });
// @ts-expect-error
defineTool({ ...tool, inputJsonSchema: Type.Object({ a: Type.Number() }), handler: ({ a }) => ({ data: a.trim() }) });
// @ts-expect-error
defineTool({ ...tool, inputJsonSchema: z.object({ a: z.number() }), handler: ({ b }) => ({ data: b }) });
// @ts-expect-error
defineTool({ ...tool, outputJsonSchema: z.object({ a: z.number() }), handler: () => ({ data: { a: "1" } }) });
// @ts-expect-error
defineResourceTemplate({ name: "t", uriTemplate: "a://{id}", read: ({ name }) => name });
// @ts-expect-error
definePrompt({ name: "t", arguments: { optional: {} }, get: ({ optional }) => optional.trim() });
// @ts-expect-error
defineTool({ ...tool, handler: () => ({ data: "No.", isError: true }) });
// @ts-expect-error
defineTool({ ...tool, handler: async ({ a }) => { if (a) return { data: 1 }; return { display: [], isError: true }; } });
// @ts-expect-error
defineTool({ ...tool, outputJsonSchema, handler: () => ({ display: [] }) });
// @ts-expect-error
defineTool({ ...tool, outputJsonSchema: Type.Object({ a: Type.Number() }), handler: async () => ({}) });
defineTool({ ...tool, handler: ({ a }) => (a ? { data: 1, _meta: { a } } : { display: [{ type: "text", text: "" }] }) });
defineTool({ ...tool, outputJsonSchema: { type: "object" }, handler: () => ({ data: { a: 1 } }) });
// @ts-expect-error
defineTool({ ...tool, outputJsonSchema: { type: "object" }, handler: () => ({}) });

const size = defineTool({
  name: "size",
  description: "",
  async handler(_args, { ask }) {
    const answer = await ask({ message: "", schema: z.object({ n: z.number() }) });
    const typeBox = await ask({ message: "", schema: Type.Object({ s: Type.String() }) });
    if (answer.action !== "accept" || typeBox.action !== "accept") throw new Error();
    // @ts-expect-error
    answer.content.n.trim();
    return { data: { n: answer.content.n, s: typeBox.content.s.trim() } };
  },
});
const states = defineTool({ name: "states", description: "", outputJsonSchema, handler: () => ({ data: { states: [] } }) });
const registry = new ToolRegistry([size, states]).use((_call, next) => next());
const untyped: ToolRegistry = registry;
registry.register(defineTool({ ...tool, handler: () => ({}) }));
for (const source of [registry, new Orchestrator(registry)]) {
  createMcpServer({ ...options, source });
  const [sized, listed, unknown] = [await source.invoke("size"), await source.invoke("states"), await source.invoke("t")];
  if (!sized.ok || !listed.ok || !unknown.ok) continue;
  const typed: [number, ("up" | "down")[]] = [sized.data.n, listed.data.states];
  // @ts-expect-error
  sized.data.states;
  // @ts-expect-error
  unknown.data.n;
}

const inputJsonSchema = z.object({ port: z.number(), tags: z.array(z.string()).default([]) });
const open = defineTool({ name: "open", description: "", inputJsonSchema, handler: () => ({}) });
const legacy = defineTool({ name: "legacy", description: "", inputJsonSchema, prepare: (raw) => raw, handler: () => ({}) });
const Retry = Type.Object({ host: Type.String(), tries: Type.Number({ default: 3 }) });
const retry = defineTool({ name: "retry", description: "", inputJsonSchema: Retry, handler: () => ({}) });
const ports = new ToolRegistry([open, legacy, retry, size]);
await ports.invoke("open", { port: 1, tags: ["a"] });
await ports.invoke("open", { port: "9000" });
await ports.invoke("open", {} as unknown);
await ports.invoke("open", JSON.parse("{}"));
await ports.invoke("open", {} as Record<string, unknown>);
await ports.invoke("legacy", { old_port: 1 });
await ports.invoke("retry", { host: "a" });
await ports.invoke("size", { any: 1 });
// @ts-expect-error
await ports.invoke("retry", { host: 1 });
// @ts-expect-error
await ports.invoke("open", { prot: 1 });
// @ts-expect-error
await new Orchestrator(ports).invoke("open", { port: true });
`;

test("every example type-checks, and misuse does not", async () => {
  const folder = dirname(moduleFile(MISUSE));
  const blocks = [...GUIDES, ...READMES].flatMap((markdown) => [
    ...readFileSync(markdown, "utf8").matchAll(/^```ts\n(.*?)^```$/gms),
  ]);
  for (const [index, [, code]] of blocks.entries()) writeFileSync(join(folder, `${index}.mts`), code);
  const compilerOptions = {
    module: "nodenext",
    types: ["node"],
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    allowImportingTsExtensions: true,
    customConditions: ["@patchbay/source"],
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));

  const tsc = startProgram(join(folder, "node_modules", ".bin", "tsc"), [], { cwd: folder });
  expect(await tsc.exited, tsc.stdout().toString()).toBe(0);
  expect(blocks.length).toBeGreaterThan(READMES.length);
});
