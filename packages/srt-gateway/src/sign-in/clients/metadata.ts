import { isLoopback } from "@patchbay/http-guard";

const MAX_NAME_LENGTH = 60;
/** No other field is of use here, and some would have the gateway fetch a URL or refuse a working client. */
const KEPT = new Set([
  ...["client_id", "client_id_issued_at", "client_secret", "client_secret_expires_at", "client_name"],
  ...["redirect_uris", "token_endpoint_auth_method", "token_endpoint_auth_methods_supported"],
  ...["token_endpoint_auth_signing_alg", "jwks", "jwks_uri"],
]);

/** Reduces, in place, what a client says of itself to what is used. Defaults fill in the rest. */
export function tidyMetadata(metadata: Record<string, unknown>): void {
  for (const [key, value] of Object.entries(metadata))
    if (!KEPT.has(key) || value === null || value === "") delete metadata[key];
  // Many programs do not say that they are native. That type may use any port on loopback, and plain HTTP only there.
  const isWeb = [metadata.redirect_uris].flat().every((uri) => /^https:/i.test(String(uri)));
  metadata.application_type = isWeb ? "web" : "native";
}

/** Who is asking, as a person is told. */
export interface Asker {
  /** The client's own claim, on one line and with nothing invisible. */
  name: string;
  /** Where the answer goes: a site's host, or the address of a program on the person's own device. */
  destination: string;
  isOnDevice: boolean;
  /** The site that publishes the client's metadata, if one does. */
  publisher: string | undefined;
}

export function askerOf(client: { clientId: string; clientName?: string }, redirectUri: string): Asker {
  const { protocol, host, href } = new URL(redirectUri);
  const isWeb = /^https?:$/.test(protocol);
  const words = (client.clientName ?? "").replace(/\s+/g, " ").replace(/\p{C}/gu, "").trim();
  const name = words.slice(0, MAX_NAME_LENGTH).replace(/\p{Cs}$/u, "");
  return {
    name: name || "Unnamed client",
    // `host` is in Punycode, so a look-alike letter shows.
    destination: isWeb ? host : href.slice(0, 100),
    isOnDevice: !isWeb || isLoopback(host),
    publisher: URL.parse(client.clientId)?.host,
  };
}
