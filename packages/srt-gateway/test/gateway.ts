import { temporaryFolder } from "@patchbay/test-support";
import { pino } from "pino";
import { onTestFinished } from "vitest";
import { startGateway } from "../src/index.ts";
import { connectMcp } from "./mcp-client.ts";
import { logIn } from "./rest-client.ts";

export const PASSWORD = "correct horse battery";

/** A gateway in this process, on a free port and a temporary folder. It stops when the test ends. */
export async function startTestGateway(options = {}) {
  const logs = [];
  const logger = pino({ level: "debug" }, { write: (line) => logs.push(JSON.parse(line)) });
  const dataDir = options.dataDir ?? temporaryFolder();
  const gateway = await startGateway({ port: 0, password: PASSWORD, logger, ...options, dataDir });
  onTestFinished(() => gateway.stop());

  /** The secret of a new token. The first of a scope is named after it. */
  async function token(scope = "admin") {
    const others = (await gateway.tokens.list()).filter((other) => other.scope === scope).length;
    return (await gateway.tokens.create({ name: others === 0 ? scope : `${scope} ${others + 1}`, scope }))
      .token;
  }

  async function connect({ scope = "admin", toolsets = "all", token: secret = undefined, ...client } = {}) {
    const query = toolsets ? `?toolsets=${toolsets}` : "";
    return connectMcp(`${gateway.url}/mcp${query}`, secret ?? (await token(scope)), client);
  }

  return { ...gateway, logs, dataDir, token, connect, logIn: () => logIn(gateway.url, PASSWORD) };
}
