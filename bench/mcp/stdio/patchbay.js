import { createMcpServer } from "@patchbay/tool-registry-mcp";
import { source } from "../servers/patchbay-tools.js";

await createMcpServer({ serverName: "bench", serverVersion: "1.0.0", source }).connect();
