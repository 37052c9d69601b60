import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createServer } from "../servers/sdk-tools.js";

serveStdio(createServer);
