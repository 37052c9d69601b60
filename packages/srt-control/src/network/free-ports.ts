import { createSocket } from "node:dgram";
import { once } from "node:events";

/** Any other failure is of the family, as on a machine with no IPv6. */
const HELD = ["EADDRINUSE", "EACCES"];

async function isFree(port: number, type: "udp4" | "udp6"): Promise<boolean> {
  const socket = createSocket({ type, ipv6Only: type === "udp6" });
  try {
    await once(socket.bind({ port, exclusive: true }), "listening");
    return true;
  } catch (error) {
    return !HELD.includes(String((error as NodeJS.ErrnoException).code));
  } finally {
    await once(socket.close(), "close");
  }
}

/** Those of these UDP ports that no program holds on any address of this machine. */
export async function freePorts(ports: number[]): Promise<number[]> {
  const free: number[] = [];
  for (const port of ports) if ((await isFree(port, "udp4")) && (await isFree(port, "udp6"))) free.push(port);
  return free;
}
