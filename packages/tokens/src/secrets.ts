import { hash, randomBytes } from "node:crypto";

/** 40 URL-safe characters, from 30 random bytes. */
export function createSecret(): string {
  const secret = randomBytes(30).toString("base64url");
  // Pasted into a command, a leading dash would read as a flag.
  return secret.startsWith("-") ? createSecret() : secret;
}

/** SHA-256, in hex. A random secret cannot be guessed, so it needs neither salt nor a slow hash. */
export function hashSecret(secret: string): string {
  return hash("sha256", secret);
}
