import { isIP } from "node:net";
import { BLANK, FieldError, INVALID } from "../tools/errors.ts";
import { isAddressOrRange, isMulticast, isWildcard } from "./hosts.ts";
import { groupOf, ROLE_NAMES, type Role } from "./roles.ts";
import type { EndpointSettings } from "./schema.ts";

/** The handshake carries latency in 16 bits. */
const MAX_LATENCY_MS = 65_535;
const MIN_LATENCY_MS = 20;

/** Refuses settings that could not work, naming the field. */
export function checkSettings(role: Role, settings: EndpointSettings): void {
  checkAddresses(role, settings);
  checkLatency(settings);
  checkSecrets(settings);
  for (const field of ["allowed_list", "denied_list"] as const) {
    const wrong = settings[field]?.findIndex((entry) => !isAddressOrRange(entry)) ?? -1;
    if (wrong < 0) continue;
    throw new FieldError(
      field,
      "must contain only IP addresses or CIDR ranges",
      `entry ${wrong + 1} is neither`,
    );
  }
}

function checkAddresses(role: Role, settings: EndpointSettings): void {
  const { address, host, localaddress, port, localport } = settings;
  if (port === undefined && localport === undefined) {
    throw new FieldError(
      role === "listener" ? "localport" : "port",
      BLANK,
      `${ROLE_NAMES[role]} needs a port`,
    );
  }
  const named = address ?? host ?? localaddress;
  if (settings.schema === "SRT" && named && isMulticast(named)) {
    throw new FieldError("address", INVALID, "SRT cannot use a multicast address; use UDP");
  }
  if (role === "listener" || role === "receiver") return;

  if (!named) throw new FieldError("address", BLANK, `${ROLE_NAMES[role]} needs its peer's host name or IP`);
  if (isWildcard(named))
    throw new FieldError("address", INVALID, `${named} is for listening, and names no peer`);
  const from = address || host ? localaddress : undefined;
  if (
    from &&
    !groupOf(settings) &&
    isIP(from) &&
    isIP(named) &&
    isIP(from) !== isIP(named) &&
    !isWildcard(from)
  ) {
    throw new FieldError(
      "localaddress",
      INVALID,
      `an IPv${isIP(from)} address cannot reach an IPv${isIP(named)} peer`,
    );
  }
}

function checkLatency({ latency }: EndpointSettings): void {
  if (latency === undefined) return;
  if (latency < MIN_LATENCY_MS)
    throw new FieldError("latency", `must be at least ${MIN_LATENCY_MS} milliseconds`);
  if (latency > MAX_LATENCY_MS) {
    throw new FieldError(
      "latency",
      `is in milliseconds, at most ${MAX_LATENCY_MS}. If ${latency} is in the microseconds of ffmpeg and OBS, ` +
        `give ${Math.round(latency / 1000)}`,
    );
  }
}

function checkSecrets({ authentication, passphrase, streamid }: EndpointSettings): void {
  if (authentication && !passphrase) throw new FieldError("passphrase", BLANK, "authentication is true");
  const length = Buffer.byteLength(passphrase ?? "");
  if (passphrase && (length < 10 || length > 80))
    throw new FieldError("passphrase", "must be 10 to 80 bytes long");
  if (Buffer.byteLength(streamid ?? "") > 512)
    throw new FieldError("streamid", "must be at most 512 bytes long");
  for (const [field, secret] of Object.entries({ passphrase, streamid })) {
    // Usually a line end that was copied along; trimming it would alter the secret.
    if (/\p{Cc}/u.test(secret ?? ""))
      throw new FieldError(field, "must hold no line break or control character");
  }
}
