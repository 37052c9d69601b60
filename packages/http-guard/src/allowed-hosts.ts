import { type Authority, isWildcard, parseAuthority } from "./addresses.ts";

const DEFAULT_PORTS = [80, 443];

/** Reads entries as people write them: with commas, spaces or capitals, or as a whole URL. */
export function parseAllowedHosts(entries: readonly string[] = []): Authority[] {
  return entries
    .flatMap((entry) => entry.split(","))
    .map((entry) => entry.trim())
    .filter((entry) => entry !== "")
    .map(parseEntry);
}

function parseEntry(entry: string): Authority {
  const authority = parseAuthority(entry.replace(/^https?:\/\/([^/]*).*$/i, "$1"));
  if (!authority) {
    throw new Error(
      `--allowed-hosts: "${entry}" is not a host. List each name in full, such as box.example.com or box:8808.`,
    );
  }
  if (isWildcard(authority.name)) {
    throw new Error(
      `--allowed-hosts: "${entry}" is an address to listen on, which no caller dials. List the names that callers use.`,
    );
  }
  return authority;
}

/** A bare name matches any port or none, because proxies and port maps change or drop the port. */
export function isAllowed(allowed: readonly Authority[], { name, port }: Authority): boolean {
  return allowed.some((entry) => {
    if (entry.name !== name) return false;
    if (entry.port === undefined) return true;
    return port === undefined ? DEFAULT_PORTS.includes(entry.port) : entry.port === port;
  });
}
