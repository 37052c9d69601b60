import { once } from "node:events";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { expect, onTestFinished, test } from "vitest";
import { answerPeer } from "./answer.ts";
import { Peers } from "./peers.ts";
import { Seal } from "./seal.ts";
import { Signer } from "./signer.ts";

const PATIENCE = { timeoutMs: 20_000 };

/** A node on loopback, with all that crosses its wire. */
async function startNode(answer) {
  const wire = [];
  const server = createServer(getRequestListener(answer)).on("connection", (socket) => {
    const write = socket.write.bind(socket);
    socket.write = (chunk, ...rest) => wire.push(String(chunk)) && write(chunk, ...rest);
    socket.on("data", (chunk) => wire.push(String(chunk)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const node = { name: "a", url: `http://127.0.0.1:${server.address().port}` };
  return { node, peers: new Peers("b", new Signer("key", Date.now)), wire: () => wire.join("") };
}

function answering(serve) {
  const parts = {
    self: "a",
    signer: new Signer("key", Date.now),
    calls: { echo: async (said) => said },
    serve,
  };
  return (request) => answerPeer(request, parts);
}

test("no secret of a call, or of a client's request, can be read on the way between nodes", async () => {
  const { node, peers, wire } = await startNode(
    answering(async (request) => {
      const heard = [request.url, request.headers.get("authorization"), await request.text()];
      return Response.json(heard, { status: 401, headers: { "mcp-session-id": "s3cret" } });
    }),
  );
  expect(await peers.call(node, "echo", { passphrase: "s3cret" }, PATIENCE)).toEqual({
    passphrase: "s3cret",
  });

  const [url, body] = ["http://gw.example/play/s3cret", "s3cret".repeat(50_000)];
  const headers = { authorization: "Bearer s3cret" };
  const response = await peers.relay(node, new Request(url, { method: "POST", headers, body }));
  expect([response.status, response.headers.get("mcp-session-id")]).toEqual([401, "s3cret"]);
  expect(await response.json()).toEqual([url, "Bearer s3cret", body]);
  expect(wire()).toMatch(/POST \/cluster\/relay.*HTTP\/1.1 \d/s);
  expect(wire().includes("s3cret")).toBe(false);
});

test("a relayed stream passes each event at once, and ends when its client leaves", async () => {
  let hasEnded = false;
  const events = { start: (out) => out.enqueue(Buffer.from("first")), cancel: () => (hasEnded = true) };
  const { node, peers } = await startNode(answering(async () => new Response(new ReadableStream(events))));
  const reader = (await peers.relay(node, new Request("http://gw.example/mcp"))).body.getReader();
  expect(new TextDecoder().decode((await reader.read()).value)).toBe("first");
  await reader.cancel();
  await expect.poll(() => hasEnded).toBe(true);
});

test.each([
  ["DELETE", 204],
  ["POST", 202],
  ["HEAD", 200],
])("a relayed %s gets its %i with no body", async (method, status) => {
  const { node, peers } = await startNode(answering(async () => new Response(null, { status })));
  const response = await peers.relay(node, new Request("http://gw.example/mcp", { method }));
  expect([response.status, await response.text()]).toEqual([status, ""]);
});

test("an answer from something that lacks the key is not believed", async () => {
  const { node, peers } = await startNode(() => Response.json({ revision: 1 }));
  await expect(peers.call(node, "hello", {}, PATIENCE)).rejects.toThrow("does not answer");
  await expect(peers.relay(node, new Request("http://gw.example/mcp"))).rejects.toThrow("does not answer");
});

test("a stream that is cut short, or lacks a piece, fails", async () => {
  const key = Buffer.alloc(32);
  const pieces = [];
  const plain = ReadableStream.from([Buffer.from("a"), Buffer.from("b")]);
  for await (const piece of plain.pipeThrough(new Seal(key).closing())) pieces.push(piece);
  const read = (some) => new Response(ReadableStream.from(some).pipeThrough(new Seal(key).opening())).text();
  expect(await read([...Buffer.concat(pieces)].map((byte) => Uint8Array.of(byte)))).toBe("ab");
  await expect(read(pieces.slice(0, -1))).rejects.toThrow("cut short");
  await expect(read(pieces.slice(1))).rejects.toThrow();
});
