import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { startVictoria } from "../../test/victoria/server.ts";
import { createVictoriaStore } from "./victoria-store.ts";

const QUERY = { owner: "r1", from: 0, to: 10_000, bucketMs: 10_000 };

async function serve(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

test("the URL's user and password are sent as basic authentication, and are in no error", async () => {
  const { address, stop } = await startVictoria(["-httpAuth.username=me", "-httpAuth.password=p@ss%word"]);
  const read = (password) => createVictoriaStore({ url: ` http://me:${password}@${address}/ ` }).read(QUERY);
  expect(await read("p%40ss%word")).toEqual([]);
  const failure = (problem) =>
    expect.objectContaining({
      message: `VictoriaMetrics at ${address} ${problem}. Streams are not affected.`,
    });
  await expect(read("wrong")).rejects.toEqual(failure("refused the request (HTTP 401)"));
  await stop();
  await expect(read("secret")).rejects.toThrow(
    /^VictoriaMetrics at [\d.:]+ is down \(\w+\)\. Streams are not affected\.$/,
  );
});

test("a server that hangs, fails or is something else is named as the cause", async () => {
  const read = async (handler, timeoutMs) =>
    createVictoriaStore({ url: await serve(handler), timeoutMs }).read(QUERY);
  await expect(read(() => {}, 50)).rejects.toThrow("is down (no answer in 50 ms)");
  await expect(read((_, response) => response.writeHead(502).end("Bad\nGateway"))).rejects.toThrow(
    "is down (HTTP 502: Bad Gateway)",
  );
  await expect(read((_, response) => response.end("<html>"))).rejects.toThrow(
    "does not answer like VictoriaMetrics",
  );
});

test("a web page that accepts anything is not taken to have stored the samples", async () => {
  const url = await serve((_, response) => response.end("<html>"));
  await expect(createVictoriaStore({ url }).write([])).rejects.toThrow(
    "does not answer like VictoriaMetrics",
  );
});

test.each(["ftp://me:secret@host", "http://me:secret@", "http://host?token=secret", ""])(
  "%j is refused at once",
  (url) => {
    expect(() => createVictoriaStore({ url })).toThrow(/^VICTORIA_METRICS_URL must be (?!.*secret)/);
  },
);
