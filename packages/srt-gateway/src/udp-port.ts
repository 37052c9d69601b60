import { createSocket } from "node:dgram";
import { once } from "node:events";
import { isIPv6 } from "node:net";

const MULTICAST = /^(22[4-9]|23\d)\.|^ff[\da-f]{2}:/i;

/** Binds a UDP port and frees it again. Returns the port, which for 0 is any free one, or throws. */
export async function tryUdpPort(host: string, port: number): Promise<number> {
  // Receivers of a multicast group share its port.
  const socket = createSocket({ type: isIPv6(host) ? "udp6" : "udp4", reuseAddr: MULTICAST.test(host) });
  try {
    await once(socket.bind(port, host), "listening");
    return socket.address().port;
  } finally {
    await once(socket.close(), "close");
  }
}
