import type { Verify } from "./bearer-guard.ts";

/** An import would load it for a stdio server too. */
const crypto = () => process.getBuiltinModule("node:crypto");
const digestOf = (secret: string) => crypto().hash("sha256", secret, "buffer");

/** Compares in constant time. Comparing digests hides the length too. */
export function secretsMatch(given: string, expected: string): boolean {
  return crypto().timingSafeEqual(digestOf(given), digestOf(expected));
}

/** A `verify` for `bearerGuard` that accepts one key, whose holder has `scopes`. */
export function staticKey(key: string, { scopes = [] }: { scopes?: readonly string[] } = {}): Verify {
  // HTTP drops the spaces around a header, and a key read from a file ends in a newline.
  const expected = key.trim();
  if (!/^[\x20-\x7e]+$/.test(expected)) {
    throw new Error("The key must be printable ASCII and not empty. Make one with: openssl rand -hex 32");
  }
  const verified = { caller: { id: "api-key", name: "api-key", scopes } };
  const digest = digestOf(expected);
  return async (secret) => (crypto().timingSafeEqual(digestOf(secret), digest) ? verified : undefined);
}
