import { once } from "node:events";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { expect, onTestFinished, test } from "vitest";
import { jsonBody } from "./index.ts";

const appWith = (limits?) => new Hono().use(jsonBody(limits)).all("/", (c) => c.json({ body: c.var.body }));
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

async function post(body, limits?) {
  const response = await appWith(limits).request("/", { method: "POST", body, duplex: "half" });
  return { status: response.status, ...(await response.json()) };
}

test("parses a body, with or without a byte order mark", async () => {
  expect(await post('{"a":"é"}')).toEqual({ status: 200, body: { a: "é" } });
  expect(await post('\ufeff{"a":1}')).toEqual({ status: 200, body: { a: 1 } });
});

test("no body is undefined", async () => {
  expect(await post(undefined)).toEqual({ status: 200 });
  expect(await (await appWith().request("/")).json()).toEqual({});
});

test("bad JSON is refused without being quoted", async () => {
  expect(await post('{"password": hunter2}')).toEqual({
    status: 400,
    error: "The request body is not valid JSON.",
  });
});

test("the size limit counts bytes", async () => {
  expect((await post('"éé"', { maxBytes: 6 })).status).toBe(200);
  expect(await post('"ééé"', { maxBytes: 6 })).toEqual({
    status: 413,
    error: expect.stringContaining("6 bytes"),
  });
});

test("an endless body is refused once it passes the limit", async () => {
  const endless = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(65_536)) });
  expect(await post(endless)).toEqual({ status: 413, error: expect.stringContaining("4194304 bytes") });
});

test("a body that breaks off is the client's fault", async () => {
  const broken = new ReadableStream({ pull: (stream) => stream.error(new Error("reset")) });
  expect(await post(broken)).toEqual({ status: 400, error: "The request body ended early." });
});

test("the depth limit is exact, and ignores brackets in strings", async () => {
  expect((await post(nested(64))).status).toBe(200);
  expect(await post(nested(65))).toEqual({ status: 400, error: expect.stringContaining("64 levels") });
  expect((await post(nested(1_000_000))).status).toBe(400);
  expect((await post(JSON.stringify([`\\"${nested(9)}`, {}, {}]), { maxDepth: 2 })).status).toBe(200);
  expect((await post(JSON.stringify(["\\", [[]]]), { maxDepth: 2 })).status).toBe(400);
});

test("over a socket, the refusal arrives for a declared length and for chunks", async () => {
  const server = serve({ fetch: appWith({ maxBytes: 1000 }).fetch, hostname: "127.0.0.1", port: 0 });
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const send = (body) =>
    fetch(`http://127.0.0.1:${server.address().port}`, { method: "POST", body, duplex: "half" });
  const large = JSON.stringify("x".repeat(20_000));

  expect((await send(large)).status).toBe(413);
  expect((await send(new Blob([large]).stream())).status).toBe(413);
  expect(await (await send("[1]")).json()).toEqual({ body: [1] });
  expect(await (await send(new Blob(["[2]"]).stream())).json()).toEqual({ body: [2] });
});

test("handlers can still call c.req.json()", async () => {
  const app = new Hono().use(jsonBody()).post("/", async (c) => c.json(await c.req.json()));
  expect(await (await app.request("/", { method: "POST", body: '{"a":1}' })).json()).toEqual({ a: 1 });
});
