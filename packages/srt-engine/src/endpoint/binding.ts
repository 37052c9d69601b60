import { setTimeout as delay, setImmediate as nextTurn } from "node:timers/promises";
import { hostAndPort } from "../addresses.ts";
import type { UdpSocket } from "../native/udp-socket.ts";
import type { Problem } from "../snapshot.ts";
import type { Address, EndpointSpec } from "../spec.ts";
import { UnknownHostError } from "./resolve.ts";

/** A port that was just closed stays taken until libsrt's thread has woken. */
const BUSY_PORT_TRIES = 10;
const BUSY_PORT_RETRY_MS = 20;

/** A local address that an endpoint needs. */
export interface Binding {
  local: Address;
  /** Sets the options that must precede the bind. */
  prepare?(socket: UdpSocket): void;
  /** The endpoints that are open on this address now, and that another may join. `status` tells them apart. */
  sharers?(): { spec: EndpointSpec; status: object }[];
}

const isPortBusy = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === "EADDRINUSE";

export const portInUse = (local: Address): Problem => ({
  code: "port_in_use",
  message: `UDP port ${hostAndPort(local)} is already in use.`,
});

export function problemOf(error: unknown, local: Address | undefined): Problem {
  const { message } = error as Error;
  if (error instanceof UnknownHostError || !local) return { code: "unknown_host", message };
  if (isPortBusy(error)) return portInUse(local);
  return { code: "bind_failed", message: `Cannot open ${hostAndPort(local)}: ${message}.` };
}

let lastInLine = Promise.resolve();

/**
 * Runs `bind` in a turn of the event loop of its own, so that opening a thousand endpoints stalls no stream.
 * It is run again for a moment while its port is busy.
 */
export async function bindInTurn(bind: () => void, maxTries = BUSY_PORT_TRIES): Promise<void> {
  for (let tries = 1; ; tries++) {
    lastInLine = lastInLine.then(() => nextTurn());
    await lastInLine;
    try {
      return bind();
    } catch (error) {
      if (!isPortBusy(error) || tries === maxTries) throw error;
      await delay(BUSY_PORT_RETRY_MS);
    }
  }
}
