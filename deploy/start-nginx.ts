import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { freeTcpPort, startProgram, temporaryFolder } from "@patchbay/test-support";
import { Agent, buildConnector, fetch } from "undici";
import { expect, onTestFinished } from "vitest";

export const SAMPLE = readFileSync(new URL("nginx.conf", import.meta.url), "utf8");
export const PUBLIC_URL = "https://gw.example.com";

/** Runs nginx on the sample, with only its ports and folder changed. Returns a `fetch` that dials it for any URL. */
export async function startNginx(gatewayPort) {
  const [folder, port] = [temporaryFolder(), await freeTcpPort()];
  const certificate = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout privkey.pem
    -out fullchain.pem -subj /CN=test -addext subjectAltName=DNS:gw.example.com,DNS:other.example`;
  execFileSync("openssl", certificate.split(/\s+/), { cwd: folder, stdio: "pipe" });

  const site = SAMPLE.replace("listen 443", `listen 127.0.0.1:${port}`)
    .replaceAll("127.0.0.1:4000", `127.0.0.1:${gatewayPort}`)
    .replaceAll("/etc/ssl/patchbay", folder);
  const spools = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (use) => `${use}_temp_path ${use};`,
  );
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
    http { access_log access.log; ${spools.join(" ")} ${site} }`,
  );
  const nginx = startProgram("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"]);

  const connect = buildConnector({ ca: readFileSync(join(folder, "fullchain.pem")) });
  function from(localAddress) {
    const dispatcher = new Agent({
      connect: (options, done) => connect({ ...options, hostname: "127.0.0.1", port, localAddress }, done),
    });
    onTestFinished(() => dispatcher.destroy());
    return (url, init = {}) => fetch(url, { ...init, dispatcher });
  }
  const fetchThrough = from("127.0.0.1");
  const health = async () => (await fetchThrough(`${PUBLIC_URL}/health`)).status;
  await expect.poll(() => health().catch((error) => `${error.cause} ${nginx.stderr()}`)).toBe(200);
  return Object.assign(fetchThrough, { from, log: () => readFileSync(join(folder, "access.log"), "utf8") });
}
