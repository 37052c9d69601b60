import type { SendHandle } from "node:child_process";
import { once } from "node:events";
import { createServer, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { codeOf, messageOf } from "../errors.ts";
import { connectionCap, limitConnections, TIMEOUTS } from "./connection-limit.ts";

/** A client whose stream breaks off, without the answer that ends it, may wait a minute for that. */
const LAST_BYTES_MS = 500;

export interface Listener {
  port: number;
  /** The listening socket itself. A process that is sent it keeps the port open, and accepts nobody. */
  handle: SendHandle;
  /** Requests that came earlier have waited for this. */
  serve(handler: RequestListener, onError: (error: Error) => void): void;
  /** Gives the open replies a moment, and drops every connection. It may be called twice. */
  close(): Promise<void>;
}

const CAUSES: Record<string, [reason: string, fix: string]> = {
  EADDRINUSE: ["another program is using that port", "stop it, or choose another port with --port"],
  EACCES: ["this user may not use that port", "choose one above 1023 with --port"],
  EADDRNOTAVAIL: ["this machine has no such address", "choose another with --host"],
};

export class ListenError extends Error {
  readonly problem: string;
  readonly fix: string;

  constructor(host: string, port: number, cause: unknown) {
    const [reason, fix] = CAUSES[codeOf(cause) ?? ""] ?? [messageOf(cause), "check --host and --port"];
    const problem = `cannot listen on ${host} port ${port}: ${reason}`;
    super(`${problem}. Fix: ${fix}.`, { cause });
    this.problem = problem;
    this.fix = fix;
  }
}

/** Takes the port before there is anything to serve, so that a clash shows before any route goes on air. */
export async function listen(host: string, port: number, inherited?: SendHandle): Promise<Listener> {
  let setHandler: (handler: RequestListener) => void;
  const handler = new Promise<RequestListener>((resolve) => {
    setHandler = resolve;
  });
  const server = createServer(TIMEOUTS, async (request, response) => (await handler)(request, response));
  limitConnections(server, connectionCap());
  const replies = new Set<ServerResponse>();
  server.on("request", (_request, reply) => replies.add(reply.once("close", () => replies.delete(reply))));
  try {
    await once(inherited ? server.listen(inherited) : server.listen(port, host), "listening");
  } catch (cause) {
    throw new ListenError(host, port, cause);
  }
  const closed = new Promise<void>((resolve) => server.on("close", resolve));
  return {
    port: (server.address() as AddressInfo).port,
    handle: Reflect.get(server, "_handle"),
    serve(handler, onError) {
      server.on("error", onError);
      setHandler(handler);
    },
    async close() {
      server.close();
      const sent = Promise.allSettled(Array.from(replies, (reply) => once(reply, "close")));
      await Promise.race([sent, delay(LAST_BYTES_MS, undefined, { ref: false })]);
      server.closeAllConnections();
      return closed;
    },
  };
}
