import { fork } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { Pool } from "undici";
import { CONNECTIONS } from "./load.js";
import { HOST } from "./tools.js";

async function freePort() {
  const probe = createServer().listen(0, HOST);
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Starts one of the servers in ./servers. */
export async function startServer(name) {
  const port = await freePort();
  const child = fork(new URL("host.js", import.meta.url), [name, port], {
    execArgv: ["--expose-gc"],
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  const exited = once(child, "exit");
  const died = exited.then(() => Promise.reject(new Error(`The ${name} server exited.`)));
  const nextMessage = async () => (await Promise.race([once(child, "message"), died]))[0];
  await nextMessage();

  const pool = new Pool(`http://${HOST}:${port}`, { connections: CONNECTIONS });
  return {
    pool,
    read(reading) {
      child.send(reading);
      return nextMessage();
    },
    async stop() {
      await pool.close();
      child.disconnect();
      await exited;
    },
  };
}
