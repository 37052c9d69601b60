import { isDeepStrictEqual } from "node:util";
import { BLANK, FieldError } from "../tools/errors.ts";
import { merge } from "../tools/patch.ts";
import { cleanHost } from "./hosts.ts";
import { repurposedFields } from "./repurposed.ts";
import { groupOf, ROLE_NAMES, type Role, roleOf, synonymsOf, unusedFields } from "./roles.ts";
import { checkSettings } from "./rules.ts";
import type { EndpointField, EndpointKind, EndpointPatch, EndpointSettings } from "./schema.ts";
import { REDACTED, SECRET_FIELDS } from "./secrets.ts";
import { parseEndpointUrl } from "./url.ts";

type Changes = Omit<EndpointPatch, "url" | "position">;

const HOST_FIELDS = ["address", "host", "localaddress", "bind_address_option"] as const;

/** The settings that an endpoint has after a create (with `stored` empty) or a partial update. */
export function applyPatch(
  kind: EndpointKind,
  stored: EndpointSettings,
  patch: EndpointPatch,
): EndpointSettings {
  const { url, position: _, ...fields } = patch;
  const fromUrl = url?.trim() ? parseEndpointUrl(url, { kind, mode: fields.mode }) : undefined;
  const typed = changesFrom(stored, clean(fields));
  const changes = fromUrl ? withUrl(typed, fromUrl) : typed;
  keepRedactedSecrets(changes, stored);

  const settings: EndpointSettings = merge(stored, changes);
  if (!settings.schema) throw new FieldError("schema", BLANK, "give schema, or a url");
  if (settings.schema === "SRT" && !settings.mode) {
    throw new FieldError("mode", BLANK, "listener waits for the peer to dial in; caller dials the peer");
  }
  // Beside a URL, a field that only repeats the record was not meant for the new role.
  const given: Changes = fromUrl ? changes : fields;
  for (const field of repurposedFields(kind, stored, settings)) if (!given[field]) delete settings[field];
  const role = roleOf(kind, settings);
  dropLeftovers(role, settings, changes);
  for (const synonyms of synonymsOf(role, settings)) align(synonyms, settings, changes);
  checkSettings(role, settings);
  return settings;
}

/** Passphrases and stream ids are never altered; an empty one is none. */
function clean(fields: Changes): Changes {
  const cleaned = { ...fields };
  for (const field of SECRET_FIELDS) if (fields[field] === "") cleaned[field] = null;
  for (const field of HOST_FIELDS) {
    const typed = fields[field];
    if (typeof typed === "string") cleaned[field] = typed.trim() ? cleanHost(field, typed) : null;
  }
  for (const field of ["name", "alias", "node", "interface_sys_name", "multicast_iface"] as const) {
    if (typeof fields[field] === "string") cleaned[field] = fields[field].trim() || null;
  }
  for (const field of ["allowed_list", "denied_list"] as const) {
    const entries = fields[field]?.map((entry) => entry.trim()).filter(Boolean);
    if (entries) cleaned[field] = [...new Set(entries)];
  }
  return cleaned;
}

/** What a record that was read shows for the fields that are unset, where that is not null. */
export function shownDefaults(settings: EndpointSettings) {
  const multicast = groupOf(settings) !== undefined;
  return { enabled: true, multicast, limit_access: false, allowed_list: [], denied_list: [] };
}

/** Leaves out what only repeats the record, so that writing back a whole record equals sending the edit. */
function changesFrom(stored: EndpointSettings, fields: Changes): Changes {
  const shown: Record<string, unknown> = { ...shownDefaults(stored), ...stored };
  const isChange = ([field, value]: [string, unknown]) => !isDeepStrictEqual(value, shown[field] ?? null);
  return Object.fromEntries(Object.entries(fields).filter(isChange));
}

function withUrl(typed: Changes, fromUrl: EndpointSettings): Changes {
  for (const field of Object.keys(fromUrl) as EndpointField[]) {
    const value = typed[field] ?? REDACTED;
    if (value !== REDACTED && value !== fromUrl[field])
      throw new FieldError(field, "differs from the one in url");
  }
  return { ...typed, ...fromUrl };
}

function keepRedactedSecrets(changes: Changes, stored: EndpointSettings): void {
  for (const field of SECRET_FIELDS) {
    if (changes[field] !== REDACTED) continue;
    if (!stored[field])
      throw new FieldError(field, `is ${REDACTED}, but none is stored to keep; give the real one`);
    delete changes[field];
  }
}

/** A stored field that an edit left without a use is unset; one that the edit itself asks for is refused. */
function dropLeftovers(role: Role, settings: EndpointSettings, changes: Changes): void {
  const drop = (field: EndpointField, problem: string) => {
    if (field in changes) throw new FieldError(field, problem);
    delete settings[field];
  };
  for (const field of unusedFields(role, settings)) drop(field, `has no effect on ${ROLE_NAMES[role]}`);
  if (settings.pbkeylen && !settings.passphrase) drop("pbkeylen", "encrypts nothing without a passphrase");
  if (groupOf(settings)) return;
  for (const field of ["multicast", "multicast_iface", "ttl"] as const) {
    if (settings[field]) drop(field, "needs a multicast address (224.0.0.0/4 or ff00::/8)");
  }
}

/** Gives synonyms one value, the edited one's if there is one, so that none of them shows what is not in use. */
function align(synonyms: EndpointField[], settings: EndpointSettings, changes: Changes): void {
  const set = synonyms.filter((field) => field in settings);
  const winner = set.find((field) => field in changes) ?? set[0];
  if (winner) Object.assign(settings, Object.fromEntries(set.map((field) => [field, settings[winner]])));
}
