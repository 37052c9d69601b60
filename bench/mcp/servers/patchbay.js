import { createHttpMcpServer } from "@patchbay/tool-registry-mcp";
import { API_KEY } from "../tools.js";
import { source } from "./patchbay-tools.js";

export async function start(port) {
  await createHttpMcpServer({
    serverName: "bench",
    serverVersion: "1.0.0",
    source,
    port,
    apiKey: API_KEY,
  }).start();
}
