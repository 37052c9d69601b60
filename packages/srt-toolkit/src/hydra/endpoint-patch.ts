import { isDeepStrictEqual } from "node:util";
import {
  assertNone,
  BLANK,
  canonicalHost,
  checkLink,
  type Direction,
  describeLink,
  type Endpoint,
  type EndpointSettings,
  InvalidError,
  type Link,
  type LinkField,
  type LinkFields,
  linkFromUrl,
  linkType,
  type Mistake,
  type OptionValues,
  REDACTED,
} from "@patchbay/srt-control";
import { without } from "../define/raw-input.ts";
import { flatLink, flatOf, hasLists, settingsOf, shownDefaults } from "./endpoint.ts";
import { ADDRESS_NAMES, fieldNamed, SECRET_NAMES, trimmed, valueMistakes } from "./endpoint-input.ts";
import { editOptions, isOptionPath } from "./endpoint-options.ts";
import { ENDPOINT_INPUTS, type EndpointPatch, type Flat, type FlatField } from "./endpoint-schema.ts";
import { dropLeftovers, type Editing } from "./leftovers.ts";
import { movingNotes } from "./moved.ts";
import { assertCurrent, readUpdate } from "./patch.ts";
import { unresolved } from "./references.ts";
import { FIELD_NAMES, meaningsOf, namesOf, typeOf, usualName } from "./synonyms.ts";

const NOTHING_TO_KEEP = `is ${REDACTED}, but none is stored to keep; give the real one`;

interface Request {
  patch: EndpointPatch;
  clear?: string[] | undefined;
  /** Undefined for a new endpoint. */
  stored?: EndpointSettings & Partial<Endpoint>;
  /** Where the stored endpoint's connect info sends the other end. */
  farEnd?: { host: string; port: number } | undefined;
}

/** What an endpoint is after a create or a partial update. Every mistake is told at once. */
export function applyPatch(direction: Direction, request: Request) {
  const { patch, stored } = request;
  assertCurrent("lock_version", patch.lock_version, stored?.version);
  const before = stored ? flatOf(stored) : {};
  const clear = request.clear?.map((name) => name.trim()) ?? [];
  const { urlOptions = {}, ...editing } = readRequest(
    direction,
    { patch, clear: clear.filter((name) => !isOptionPath(name)) },
    before,
  );
  const { flat, mistakes, notes } = editing;
  const type = typeOf(direction, flat, editing.changes);
  if (!type) throw new InvalidError(...mistakes, noType(flat));

  if (stored) dropOldMeanings(editing, meaningsOf(stored.link.type, before), type);
  switchLists(editing);
  const moving = movingNotes(patch.options);
  notes.push(...moving.notes);
  for (const name of SECRET_NAMES) mistakes.push(...unresolved(name, editing.changes[name]));
  const options = {
    given: moving.options,
    fromUrl: urlOptions,
    clear,
    stored: (before.options ?? {}) as OptionValues,
  };
  editOptions(editing, options, { type, direction });
  dropLeftovers(editing, type, stored?.link);
  align(editing, type);
  const settings = settingsOf(type, flat);
  if (patch.url && stored) {
    assertOwnEnd(stored.link, settings.link, request.farEnd);
    refuseCarriedSecrets(editing, stored.link, settings.link);
  }
  if (!isDeepStrictEqual(settings.link, stored?.link)) checkAsLink(editing, settings.link, direction);
  assertNone(mistakes);

  const isSame = stored && isDeepStrictEqual(flatOf(settings), before);
  return { settings: isSame ? stored : settings, position: patch.position ?? undefined, notes };
}

/** Lays the fields, the URL and `clear` over the record. Options are left for when its type is known. */
function readRequest(
  direction: Direction,
  { patch, clear }: Request,
  { options: _options, ...before }: Flat,
): Editing & { urlOptions?: OptionValues } {
  const { url, position: _, options: __, lock_version, ...fields } = trimmed(patch);
  const mistakes = valueMistakes(direction, patch);
  // A mask with another server in it keeps nothing: that server would be handed the key.
  const isAsRead = (name: (typeof SECRET_NAMES)[number]) =>
    fields[name] === REDACTED ||
    (before[name] && fields[name] === (fieldNamed(name).mask?.(before[name]) ?? REDACTED));
  for (const field of SECRET_NAMES.filter(isAsRead)) {
    if (!before[field]) mistakes.push({ field, message: NOTHING_TO_KEEP });
    Object.assign(fields, { [field]: before[field] });
  }
  if (mistakes.some(({ field }) => field === "url")) assertNone(mistakes);

  const known = without(ENDPOINT_INPUTS[direction].properties, ["url", "position", "schema", "mode"]);
  const update = { clear, known, stored: before, defaults: shownDefaults(before) };
  const typed = readUpdate({ ...update, patch: fields });
  // A record with no list reads as limit_access: false, so writing that back with a first list says nothing.
  if (lock_version && !hasLists(before) && !typed.given.limit_access) delete typed.given.limit_access;
  if (!url) return { ...typed, flat: typed.merged, mistakes };

  const urlNotes: string[] = [];
  const { options: urlOptions, ...link } = linkFromUrl(url, {
    direction,
    mode: fields.mode ?? undefined,
    notes: urlNotes,
  });
  const fromUrl = flatLink(link);
  for (const field of Object.keys(fromUrl) as Exclude<FlatField, "options">[]) {
    if (field in typed.changes && typed.changes[field] !== fromUrl[field])
      mistakes.push({ field, message: "differs from the one in url" });
  }
  const rest = clear?.filter((field) => !(field.trim() in fromUrl));
  const {
    merged: flat,
    cleared,
    notes,
  } = readUpdate({ ...update, clear: rest, patch: { ...fields, ...fromUrl } });
  const changes = { ...typed.changes, ...fromUrl };
  // Beside a URL, an address that repeats the record was not meant for the new link, nor is any of a record written back.
  return {
    flat,
    given: lock_version ? changes : { ...without(typed.given, ADDRESS_NAMES), ...changes },
    changes,
    cleared,
    mistakes,
    notes: [...urlNotes, ...notes],
    urlOptions,
  };
}

function noType({ schema, mode }: Flat): Mistake {
  if (!schema) return { field: "schema", message: BLANK, hint: "give schema, or a url" };
  return {
    field: "mode",
    message: mode ? "is invalid" : BLANK,
    hint: "listener waits for the peer to dial in; caller dials the peer",
  };
}

/** Unsets the synonyms of a cleared field, and an address that would come to mean something else. */
function dropOldMeanings(
  { flat, given, changes, cleared }: Editing,
  was: Map<FlatField, LinkField>,
  type: Link["type"],
) {
  const [is, gone] = [meaningsOf(type, flat), cleared.map((name) => was.get(name))];
  for (const [name, field] of was) {
    const isRepurposed = is.has(name) && is.get(name) !== field;
    if (isRepurposed ? !(name in given) : gone.includes(field) && !(name in changes)) delete flat[name];
  }
}

/** Giving a list switches it on, unless the same call says otherwise. */
function switchLists({ flat, given, changes, cleared, notes }: Editing): void {
  if (hasLists(given)) flat.limit_access = given.limit_access ?? !cleared.includes("limit_access");
  if (hasLists(flat)) flat.limit_access ??= false;
  else if (!flat.limit_access) delete flat.limit_access;
  if (hasLists(changes) && !flat.limit_access)
    notes.push("The lists do not apply, since limit_access is false.");
}

/** Gives synonyms one value, the edited one's if there is one, so that none of them shows what is not in use. */
function align({ flat, changes }: Editing, type: Link["type"]): void {
  for (const synonyms of namesOf(type, flat).values()) {
    const set = synonyms.filter((name) => name in flat);
    const winner = set.find((name) => name in changes) ?? set[0];
    if (winner) Object.assign(flat, Object.fromEntries(set.map((name) => [name, flat[winner]])));
  }
}

/** Connect info describes the other end. Pasted back, it would turn the link around, or aim it at itself. */
export function assertOwnEnd(old: Link, link: Link, farEnd: Request["farEnd"]): void {
  const hostOf = ({ peerHost, listenHost }: LinkFields) => peerHost ?? listenHost;
  const { peerPort, listenPort }: LinkFields = link;
  const end = linkType(link.type).peer?.(link) ?? { host: hostOf(link), port: peerPort ?? listenPort };
  if (!farEnd || end.host !== farEnd.host || end.port !== farEnd.port) return;
  // The same server with another key, or in another scheme.
  if (link.type === old.type && linkType(link.type).peer) return;
  if (
    link.type === old.type &&
    describeLink({ ...link, ...(!hostOf(old) && { listenHost: undefined }) }) === describeLink(old)
  )
    return;
  const message = "is the one for this link's other end, and url describes the gateway's own";
  throw new InvalidError({ field: "url", message, hint: "if that change is meant, give it as fields" });
}

const peerOf = ({ peerHost, peerPort }: LinkFields) => peerHost && `${canonicalHost(peerHost)} ${peerPort}`;
export const isSamePeer = (old: Link, link: Link) => peerOf(old) === peerOf(link);

/** A URL reads as the whole link, so one for a new peer must not hand that peer the old one's secrets unseen. */
function refuseCarriedSecrets({ flat, given, mistakes }: Editing, old: Link, link: Link): void {
  if (isSamePeer(old, link)) return;
  for (const field of SECRET_NAMES.filter((name) => flat[name] && !(name in given))) {
    const hint = `give the new one, or name it in clear. To keep it, send only url and ${field}: "${REDACTED}"`;
    mistakes.push({ field, message: "is the old peer's, and the url names a new one", hint });
  }
}

/** Adds what control finds wrong, under the names that the caller used. */
function checkAsLink({ flat, mistakes }: Editing, link: Link, direction: Direction): void {
  const names = namesOf(link.type, flat);
  for (const mistake of checkLink(link, direction)) {
    const field = mistake.field as LinkField;
    const isTold = mistakes.some(({ message, hint }) => message === mistake.message && hint === mistake.hint);
    const name =
      names.get(field)?.find((synonym) => synonym in flat) ??
      (field in FIELD_NAMES ? usualName(link.type, field) : field);
    if (!isTold) mistakes.push({ ...mistake, field: name });
  }
}
