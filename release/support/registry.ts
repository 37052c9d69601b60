import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { freeTcpPort, startProgram, temporaryFolder } from "@patchbay/test-support";
import { expect } from "vitest";
import { USER_ENV } from "./shell.ts";

/** Starts an empty registry on loopback. It forwards nothing, and ends with the test. */
export async function startRegistry() {
  const [home, address] = [temporaryFolder(), `127.0.0.1:${await freeTcpPort()}`];
  const url = `http://${address}/`;
  const config = {
    storage: "storage",
    auth: { htpasswd: { file: "htpasswd" } },
    uplinks: {},
    packages: { "@patchbay/*": { access: "$all", publish: "$all" } },
    web: { enable: false },
    log: { type: "stdout", level: "warn" },
  };
  writeFileSync(join(home, "verdaccio.yaml"), JSON.stringify(config));
  const verdaccio = join(import.meta.dirname, "../node_modules/.bin/verdaccio");
  const server = startProgram(verdaccio, ["--config", join(home, "verdaccio.yaml"), "--listen", address]);
  const ping = async () => (await fetch(`${url}-/ping`)).status;
  await expect.poll(() => ping().catch(() => `${server.stdout()}${server.stderr()}`)).toBe(200);

  const scopeSetting = `@patchbay:registry=${url}\n`;
  writeFileSync(join(home, ".npmrc"), `${scopeSetting}//${address}/:_authToken=rehearsal\n`);
  return {
    url,
    /** For a project's .npmrc: the scope comes from here, and all else from where it always does. */
    scopeSetting,
    /** It holds none of the user's settings, and so no credential for any other registry. */
    publisherEnv: { PATH: USER_ENV.PATH, HOME: home, npm_config_registry: url },
  };
}
