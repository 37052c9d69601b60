import { FieldError } from "../tools/errors.ts";
import { cleanHost, isWildcard } from "./hosts.ts";
import type { EndpointKind, EndpointPatch, EndpointSettings } from "./schema.ts";
import { readPort, readUrlOptions } from "./url-options.ts";

// Not `new URL`: it refuses an empty host, ends a stream id at "#" and reads "+" as a space.
const URL_PARTS = /^(?<scheme>[a-z][a-z0-9+.-]*):\/\/(?<authority>[^/?]*)(?<path>[^?]*)(?:\?(?<query>.*))?$/i;
const AUTHORITY = /^@?(?<host>\[[^\]]*\]|[^:@]*):(?<port>[^:@]*)$/;
const SCHEMAS = ["SRT", "UDP", "RTP"] as const;

const refuse = (problem: string) => new FieldError("url", problem);

/**
 * Reads the gateway's own end of a link from a URL as OBS, ffmpeg, VLC or srt-live-transmit write it.
 * `mode` is used where the URL names none. No error repeats the URL, which may hold a passphrase.
 */
export function parseEndpointUrl(
  url: string,
  { kind, mode }: { kind: EndpointKind; mode?: EndpointPatch["mode"] },
): EndpointSettings {
  const unquoted = url.trim().replace(/^(["'])(.*)\1$/, "$2");
  const { scheme = "", authority = "", path, query = "" } = URL_PARTS.exec(unquoted)?.groups ?? {};
  const schema = readSchema(scheme, kind);
  if (path && path !== "/") throw refuse("must have no path; a stream id goes in ?streamid=");
  const { host, port } = readAuthority(authority);
  const options = readUrlOptions(query, schema);

  const namesNoPeer = host === undefined || isWildcard(host);
  if (schema === "SRT") options.mode ??= mode ?? (namesNoPeer ? "listener" : "caller");
  if (options.mode === "listener") {
    const localaddress = namesNoPeer ? (options.localaddress ?? host) : host;
    return { ...options, schema, ...(localaddress && { localaddress }), localport: port };
  }
  const receives = schema !== "SRT" && kind === "source";
  if (namesNoPeer && !receives) throw refuse("must name the host to send to or to dial");
  return { ...options, schema, ...(host && { address: host }), port };
}

function readSchema(scheme: string, kind: EndpointKind): (typeof SCHEMAS)[number] {
  if (/^(rtmps?|ndi)$/i.test(scheme)) throw refuse(`is ${scheme.toUpperCase()}, which is not supported yet`);
  const schema = SCHEMAS.find((known) => known === scheme.toUpperCase());
  if (!schema) throw refuse("must be one line that starts with srt://, udp:// or rtp://");
  if (schema === "RTP" && kind === "destination") throw refuse("is RTP, which only a source can be");
  return schema;
}

function readAuthority(authority: string): { host: string | undefined; port: number } {
  const parts = AUTHORITY.exec(authority.trim())?.groups;
  if (!parts) throw refuse("must have host:port after the //, with an IPv6 address in brackets");
  const host = parts.host?.trim();
  return { host: host ? cleanHost("url", host) : undefined, port: readPort(parts.port ?? "") };
}
