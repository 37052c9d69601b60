import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:net";

// Below the range that the kernel hands out, so that no outgoing socket takes a port meanwhile.
const FIRST_PORT = 10_000;
const LAST_PORT = 32_000;

/** Binds a port in both protocols and keeps one of the two, which stops other test processes from picking it. */
async function reserve(wanted: "udp" | "tcp"): Promise<number> {
  for (;;) {
    const port = randomInt(FIRST_PORT, LAST_PORT);
    const sockets = {
      tcp: createServer().listen(port, "127.0.0.1").unref(),
      udp: createSocket("udp4").bind(port, "127.0.0.1").unref(),
    };
    const binds = await Promise.allSettled([once(sockets.tcp, "listening"), once(sockets.udp, "listening")]);
    if (binds.every(({ status }) => status === "fulfilled")) {
      await once(sockets[wanted].close(), "close");
      return port;
    }
    sockets.tcp.close();
    sockets.udp.close();
  }
}

export const freeUdpPort = (): Promise<number> => reserve("udp");
export const freeTcpPort = (): Promise<number> => reserve("tcp");
