import { isDeepStrictEqual } from "node:util";
import {
  type Direction,
  type Endpoint,
  type EndpointSettings,
  InvalidError,
  type LinkFields,
  REDACTED,
} from "@patchbay/srt-control";
import { folded } from "../define/names.ts";
import { flatOf } from "../hydra/endpoint.ts";
import { ENDPOINT_DEFAULTS, fieldNamed, SECRET_NAMES, trimmed } from "../hydra/endpoint-input.ts";
import { byOptionPath } from "../hydra/endpoint-options.ts";
import { applyPatch } from "../hydra/endpoint-patch.ts";
import type { EndpointPatch } from "../hydra/endpoint-schema.ts";
import { newKey, newStreamId, withPort } from "./generated.ts";
import type { ListedEndpoint } from "./read-list.ts";

export interface Editing {
  /** Whether a field that is left out goes back to its default. */
  replace: boolean;
  pickPort(isShared: boolean): number;
  routeName: string;
}

/** An endpoint's fields under their usual names, without those that say what happens anyway. */
export function meaningOf({ annotations, ...settings }: EndpointSettings): Record<string, unknown> {
  const {
    options,
    multicast: _,
    ...flat
  } = flatOf({ ...settings, annotations: { inert: annotations?.inert } });
  const fields = Object.entries({ ...flat, ...byOptionPath(options) });
  return Object.fromEntries(
    fields.filter(
      ([name, value]) => value !== undefined && !isDeepStrictEqual(value, ENDPOINT_DEFAULTS[name]),
    ),
  );
}

export const ownPortOf = ({ listenPort, localPort }: LinkFields): number | undefined =>
  listenPort ?? localPort;

/** What was left to the gateway is made once, and kept from then on. Clearing it too has it made anew. */
function granted(
  { patch, wishes, clear, name }: ListedEndpoint,
  stored: Endpoint | undefined,
  editing: Editing,
) {
  const renewed = new Set<string>();
  function kept<Value>(value: Value | undefined, ...fields: string[]): Value | undefined {
    for (const field of fields) renewed.add(field);
    return clear.some((field) => fields.includes(field.trim())) ? undefined : value;
  }
  const link: LinkFields = stored?.link ?? {};
  const filled: EndpointPatch = { ...patch };
  const port =
    wishes.port && (kept(ownPortOf(link), "localport", "port") ?? editing.pickPort(wishes.port.isShared));
  if (port && wishes.port?.field === "url") filled.url = withPort(String(filled.url), port);
  else if (port && wishes.port) Object.assign(filled, { [wishes.port.field]: port });
  if (wishes.passphrase) filled.passphrase = kept(link.passphrase, "passphrase") ?? newKey();
  if (wishes.streamid)
    filled.streamid = kept(link.streamId, "streamid") ?? newStreamId(editing.routeName, name ?? stored?.name);
  if (wishes.path) filled.path = kept(link.path, "path") ?? wishes.path + newKey();
  return { patch: filled, port, clear: clear.filter((field) => !renewed.has(field.trim())) };
}

/** A record that replaces an endpoint is read as a new one's, so its masks are filled in first. */
function unmasked(patch: EndpointPatch, stored: Endpoint): EndpointPatch {
  const [typed, flat] = [trimmed(patch), flatOf(stored)];
  const isMask = (name: (typeof SECRET_NAMES)[number]) =>
    flat[name] && [REDACTED, fieldNamed(name).mask?.(flat[name])].includes(typed[name] ?? "");
  return { ...patch, ...Object.fromEntries(SECRET_NAMES.filter(isMask).map((name) => [name, flat[name]])) };
}

/** The settings that a listed endpoint is to have. They are the stored one's own where they mean the same. */
export function editEndpoint(
  direction: Direction,
  listed: ListedEndpoint,
  stored: Endpoint | undefined,
  editing: Editing,
) {
  const { patch, port, clear } = granted(listed, stored, editing);
  // The name only found the endpoint, however it was typed.
  if (!editing.replace && folded(patch.name ?? "") === folded(stored?.name ?? "")) delete patch.name;
  const { settings, position, notes } = applyPatch(
    direction,
    stored && editing.replace ? { patch: unmasked(patch, stored), clear } : { patch, clear, stored },
  );
  if (port && ownPortOf(settings.link) !== port) {
    const hint = "only a port that the gateway binds can be picked";
    throw new InvalidError({
      field: listed.wishes.port?.field ?? "port",
      message: "must be the far end's port",
      hint,
    });
  }
  const isSame = stored && isDeepStrictEqual(meaningOf(settings), meaningOf(stored));
  return { settings: isSame ? stored : settings, position, notes };
}
