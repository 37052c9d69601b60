import { isIPv6 } from "node:net";
import { isLoopback, isWildcard } from "@patchbay/http-guard";

export const DEFAULT_HOST = "127.0.0.1";
export const DEFAULT_PORT = 4000;

/** What a program on this machine dials to reach a bind address, as a URL writes it. */
export function dialHost(bind: string): string {
  const host = isWildcard(bind) ? "127.0.0.1" : bind;
  return isIPv6(host) ? `[${host}]` : host;
}

/** The URL to hand to clients: the first allowed host, where that tells how they reach the gateway. */
export function clientUrl(host: string, port: number, allowedHosts: readonly string[]): string {
  const first = /[^\s,]+/.exec(allowedHosts.join())?.[0] ?? "";
  if (/^https?:\/\//i.test(first)) return new URL(first).origin;
  // On loopback, an allowed host is a proxy's, whose scheme and port are unknown.
  const name = dialHost(isLoopback(host) ? host : first);
  return /:\d+$/.test(name) ? `http://${name}` : `http://${name}:${port}`;
}

/** Printed configs ask for every toolset. */
export function mcpUrl(gatewayUrl: string): string {
  return `${gatewayUrl}/mcp?toolsets=all`;
}
