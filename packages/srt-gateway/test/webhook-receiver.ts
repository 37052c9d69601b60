import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A webhook on loopback. `statusOf` gets each request's number; with no status, the request hangs. */
export async function receiveWebhooks(statusOf = (_count) => 200) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const status = statusOf(
      requests.push({ path: request.url, headers: request.headers, body, json: JSON.parse(body) }),
    );
    if (status) response.writeHead(status, { location: "/elsewhere" }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/hooks/s3cret-path`, requests };
}
