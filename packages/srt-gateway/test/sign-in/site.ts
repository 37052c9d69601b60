import { once } from "node:events";
import { createServer, get } from "node:https";
import { Studio, temporaryFolder } from "@patchbay/test-support";
import { onTestFinished, vi } from "vitest";
import { INTERNET } from "../../src/sign-in/clients/fetch-public.ts";

const NAME = "assistant.test";

/** A client's HTTPS site, on loopback. Every name resolves to it, so no query leaves the machine. */
export async function startSite(handler) {
  const { key, cert } = new Studio(temporaryFolder()).certificate("site", NAME);
  const server = createServer({ key, cert }, handler);
  let connections = 0;
  server.on("connection", () => connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());

  const { port } = server.address();
  const resolve = vi.spyOn(INTERNET, "resolve").mockResolvedValue(["127.0.0.1"]);
  vi.spyOn(INTERNET, "get").mockImplementation((url, options) => get(url, { ...options, ca: cert }));
  return {
    url: `https://${NAME}:${port}`,
    port,
    resolve,
    connections: () => connections,
    /** Until this is called, the real rule holds, and the site is private. */
    makePublic: () => vi.spyOn(INTERNET, "includes").mockImplementation((address) => address === "127.0.0.1"),
  };
}
