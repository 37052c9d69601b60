import { freeTcpPort, startProgram, temporaryFolder } from "@patchbay/test-support";
import { expect } from "vitest";

/** A real VictoriaMetrics on loopback until the test ends. It can be stopped, and started again on its data. */
export async function startVictoria(flags = []) {
  const address = `127.0.0.1:${await freeTcpPort()}`;
  const args = [
    `-httpListenAddr=${address}`,
    `-storageDataPath=${temporaryFolder()}`,
    "-memory.allowedBytes=64MB",
  ];
  const url = `http://${address}`;
  let program = null;
  async function start() {
    program = startProgram("victoria-metrics", [...args, ...flags]);
    await expect.poll(async () => (await fetch(`${url}/health`)).ok).toBe(true);
  }
  await start();
  return {
    url,
    address,
    start,
    async stop() {
      program.process.kill("SIGKILL");
      await program.exited;
    },
    /** The server otherwise takes a second or two to show what it was sent. */
    flush: (headers) => fetch(`${url}/internal/force_flush`, { headers }),
  };
}
