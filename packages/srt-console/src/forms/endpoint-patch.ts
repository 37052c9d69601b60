import type { EndpointKind } from "../api/types.ts";
import { blankAsNull, changedFields, type Fields, givenFields } from "./changes.ts";
import { ENDPOINT_TYPES, type EndpointDraft } from "./endpoint-draft.ts";
import { inputNames } from "./endpoint-inputs.ts";

const NO_ADDRESS = {
  address: null,
  host: null,
  port: null,
  localaddress: null,
  localport: null,
  bind_address_option: null,
};

function fieldsOf(kind: EndpointKind, draft: EndpointDraft): Fields {
  const own = { name: blankAsNull(draft.name), enabled: draft.enabled };
  if (draft.byUrl) return { ...own, url: draft.url };
  const { schema, mode } = ENDPOINT_TYPES[draft.type];
  const typed = inputNames(kind, draft).map((name) => [name, blankAsNull(draft[name])]);
  return { ...own, schema, mode, ...Object.fromEntries(typed) };
}

/** What create_source and create_destination take. */
export function newEndpointFields(kind: EndpointKind, draft: EndpointDraft): Fields {
  return givenFields(fieldsOf(kind, draft));
}

/** What update_source and update_destination take: only what the user changed. */
export function endpointPatch(kind: EndpointKind, stored: EndpointDraft, draft: EndpointDraft): Fields {
  const fields = fieldsOf(kind, draft);
  const patch = changedFields(fieldsOf(kind, stored), fields);
  // The form has no input for `authentication`, which would go on demanding the passphrase.
  if (stored.passphrase && patch.passphrase === null) patch.authentication = null;

  const addressFields = Object.keys(NO_ADDRESS);
  const moves = !draft.byUrl && (draft.type !== stored.type || addressFields.some((field) => field in patch));
  if (!moves) return patch;
  // An address goes whole, or a synonym that the form does not show would keep a part of the old one.
  const address = Object.entries(fields).filter(([field]) => addressFields.includes(field));
  return { ...patch, ...NO_ADDRESS, ...Object.fromEntries(address) };
}
