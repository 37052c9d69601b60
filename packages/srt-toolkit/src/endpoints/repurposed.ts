import { groupOf, roleOf } from "./roles.ts";
import type { EndpointKind, EndpointSettings } from "./schema.ts";

const ADDRESS_FIELDS = [
  "address",
  "host",
  "port",
  "localaddress",
  "localport",
  "bind_address_option",
] as const;
type AddressField = (typeof ADDRESS_FIELDS)[number];

function purposeOf(field: AddressField, kind: EndpointKind, settings: EndpointSettings) {
  const role = roleOf(kind, settings);
  const namesHost = Boolean(settings.address ?? settings.host);
  if (field === "bind_address_option") return "send from";
  if (role === "listener" || role === "receiver") {
    return field === "localaddress" && namesHost && groupOf(settings) ? "join on" : "listen on";
  }
  if (field === "localaddress") return namesHost ? "send from" : "peer";
  if (field === "localport") return settings.port ? "send from" : "peer";
  return "peer";
}

/**
 * The stored address fields to which an edit would give another meaning, such as a listener's address
 * becoming the one that a caller dials from.
 */
export function repurposedFields(
  kind: EndpointKind,
  before: EndpointSettings,
  after: EndpointSettings,
): AddressField[] {
  return ADDRESS_FIELDS.filter(
    (field) => field in before && purposeOf(field, kind, before) !== purposeOf(field, kind, after),
  );
}
