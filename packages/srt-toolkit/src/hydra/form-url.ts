import { attempt, type Direction, InvalidError, type Link, linkFromUrl } from "@patchbay/srt-control";
import { flatLink } from "./endpoint.ts";
import { SECRET_NAMES } from "./endpoint-input.ts";
import { byOptionPath } from "./endpoint-options.ts";
import { assertOwnEnd, isSamePeer } from "./endpoint-patch.ts";
import { errorsEnvelope } from "./envelope.ts";

export interface PastedUrl {
  type: Link["type"];
  /** By input. */
  values: Record<string, unknown>;
  /** The inputs whose stored secrets were the old peer's, and go to this new one only if the user says so. */
  doubtful: string[];
  notes: string[];
}

interface Stored {
  link: Link;
  farEnd: { host: string; port: number } | undefined;
}

/** What a URL puts in an endpoint's form. It is read and judged as a tool's `url` is, and nothing is stored. */
export function formOfUrl(direction: Direction, url: string, stored?: Stored) {
  const data = attempt((): PastedUrl => {
    const notes: string[] = [];
    const link = linkFromUrl(url, { direction, notes }) as Link;
    if (stored) assertOwnEnd(stored.link, link, stored.farEnd);
    const { options, ...fields } = flatLink(link);
    const old = stored && !isSamePeer(stored.link, link) ? flatLink(stored.link) : {};
    const doubtful = SECRET_NAMES.filter((name) => old[name] && !(name in fields));
    return { type: link.type, values: { ...fields, ...byOptionPath(options) }, doubtful, notes };
  });
  return data instanceof InvalidError ? errorsEnvelope(data.mistakes) : { data };
}
