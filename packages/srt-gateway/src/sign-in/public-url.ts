import { isLoopback } from "@patchbay/http-guard";

/** How clients reach the gateway. Only the settings decide it: a header can at most choose among them. */
export interface PublicUrl {
  /** The OAuth issuer, where people sign in: an origin. */
  issuer: string;
  /** The origin that a client dialled, going by its Host header. */
  originFor(host: string | undefined): string;
  /** Whether a URL is this gateway's MCP endpoint, in any form that people paste. */
  isResource(url: string): boolean;
}

interface Settings {
  host: string;
  allowedHosts: readonly string[];
  /** The URL that the gateway gives to clients with a token. */
  url: string;
}

export const MCP_PATH = /^(\/mcp)?\/?$/;

/** Throws where passwords and tokens would cross a network unencrypted. */
export function publicUrlOf({ host, allowedHosts, url }: Settings): PublicUrl {
  const entries: string[] = allowedHosts.join().match(/[^\s,]+/g) ?? [];
  // On loopback, any other name is a proxy's, and OAuth leaves that no choice of scheme.
  const proxied = isLoopback(host) ? entries.filter((entry) => !entry.includes("://")) : [];
  const origins = [
    ...entries.filter((entry) => /^https:\/\//i.test(entry)).map((entry) => new URL(entry)),
    ...proxied.flatMap((name) => URL.parse(`https://${name}`) ?? []).filter((it) => !isLoopback(it.host)),
  ];
  const issuer = origins[0] ?? new URL(url);
  const isLocal = issuer.protocol === "http:";
  if (isLocal && !isLoopback(issuer.host)) {
    throw new Error(
      `--sign-in needs HTTPS, and ${url} is plain HTTP. Put a TLS proxy in front, and give its URL, ` +
        "as in --allowed-hosts https://gateway.example.com.",
    );
  }

  const isOwn = ({ origin, protocol, hostname, port }: URL) =>
    isLocal
      ? protocol === "http:" && isLoopback(hostname) && port === issuer.port
      : origins.some((own) => own.origin === origin);
  return {
    issuer: issuer.origin,
    originFor(dialled) {
      const candidate = URL.parse(`${issuer.protocol}//${dialled ?? ""}`);
      return (candidate && isOwn(candidate) ? candidate : issuer).origin;
    },
    isResource(text) {
      const resource = URL.parse(text);
      return resource !== null && isOwn(resource) && MCP_PATH.test(resource.pathname) && !resource.hash;
    },
  };
}
