import { INVALID, InvalidError } from "../../model/control-error.ts";
import type { LinkDraft, LinkFields, OptionValues } from "../../model/link.ts";
import type { Direction } from "../../model/route.ts";
import { tidyHost, whyNoHost } from "../../network/hosts.ts";
import type { OptionTable } from "./option.ts";

export interface Query {
  /** What follows the "?". */
  text: string;
  /** By option, what `readOptions` made of it: null if it is ignored. What the link then lacks is reported. */
  asked: Map<string, Options | null>;
}

export interface UrlParts {
  /** Undefined where it is left out. */
  host: string | undefined;
  port: number;
  query: Query;
  direction: Direction;
  /** For a URL that names no mode. */
  mode?: string | undefined;
}

export type UrlReader = (parts: UrlParts) => LinkDraft;

type Options = LinkFields & { mode?: string };
export type OptionReaders = Record<string, (value: string, option: string) => Options>;

/** No message repeats the URL, which may hold a passphrase. */
export const refuse = (message: string, hint?: string) => new InvalidError({ field: "url", message, hint });

export const NO_PEER = "must name the host to send to or to dial";

/** They tune the program that the URL was written for. Where a kind does not read one, the result says so. */
const IGNORED = new Set(
  `buffer_size fc ffs fifo_size inputbw linger listen_timeout maxbw messageapi oheadbw overrun_nonfatal
  payload_size payloadsize pkt_size rcvbuf recv_buffer_size reuse send_buffer_size smoother sndbuf timeout
  tlpktdrop wait-for-connection congestion drifttracer enforced_encryption enforcedencryption kmpreannounce
  kmrefreshrate nakreport peeridletimeo retransmitalgo snddropdelay tsbpd tsbpdmode`.split(/\s+/),
);

/** Undefined for text that is not validly escaped. */
export function percentDecoded(text: string): string | undefined {
  try {
    return decodeURIComponent(text);
  } catch {
    return undefined;
  }
}

/** For what can hold no percent sign of its own, and so has one reading. */
export const plain = (value: string): string => (percentDecoded(value) ?? value).trim();

export function readInteger(value: string, option: string, [least, most]: [number, number]): number {
  const number = /^\d+$/.test(plain(value)) ? Number(plain(value)) : Number.NaN;
  if (number >= least && number <= most) return number;
  throw refuse(`must have a whole number from ${least} to ${most} as its ${option}`);
}

export const readPort = (value: string, option = "port"): number => readInteger(value, option, [1, 65535]);

export function readHost(value: string): string {
  const host = tidyHost(plain(value));
  const hint = whyNoHost(host);
  if (hint) throw refuse(INVALID, hint);
  return host;
}

const readLocalHost = (value: string) => ({ localHost: readHost(value) });
export const readLocalPort = (value: string, option: string) => ({ localPort: readPort(value, option) });

/** Readers that put the keys of a table, by any of their names, into the link's `options`. */
export function optionReaders(table: OptionTable): OptionReaders {
  const readers = Object.entries(table).flatMap(([key, { aliases = [], read, takes }]) => {
    function reader(text: string, option: string) {
      const value = read(plain(text));
      if (value === undefined) throw refuse(`must have ${takes} as its ${option}`);
      return { options: { [key]: value } };
    }
    return [key, ...aliases].map((name) => [name, reader]);
  });
  return Object.fromEntries(readers);
}

const SHARED_READERS: OptionReaders = {
  adapter: readLocalHost,
  localaddr: readLocalHost,
  localaddress: readLocalHost,
  localport: readLocalPort,
};

/** Making one costs more than reading a URL, of which a list of routes has thousands. */
const tables = new WeakMap<OptionReaders, Map<string, OptionReaders[string]>>();

/** Reads a URL's query. An option that is not understood is refused: it may be a misspelt passphrase. */
export function readOptions(query: Query, protocol: string, ownReaders: OptionReaders): Options {
  const readers = tables.get(ownReaders) ?? new Map(Object.entries({ ...SHARED_READERS, ...ownReaders }));
  tables.set(ownReaders, readers);
  const options: Record<string, unknown> = {};
  const tuning: OptionValues = {};
  let previous = "";
  for (const pair of query.text.split("&")) {
    const [name = "", ...rest] = pair.split("=");
    const option = name.trim().toLowerCase();
    const isKnown = rest.length > 0 && (readers.has(option) || IGNORED.has(option));
    if (!isKnown && /passphrase|streamid/.test(previous)) {
      // Not named, since it may be the rest of the secret.
      throw refuse(`has no known option after its ${previous}. One that holds "&" must be given as a field`);
    }
    if (pair === "") continue;
    if (!isKnown) throw refuse(unknownOption(rest.length > 0 ? option : "", protocol));

    const value = rest.join("=");
    const swallowed = swallowedOption(value, readers);
    if (swallowed) {
      throw refuse(
        `has ${swallowed}= inside its ${option}. Put "&" before it; if it is a part of the ${option}, give that as a field`,
      );
    }
    const read = readers.get(option)?.(value, option);
    const { options: keys = {}, ...fields } = read ?? {};
    addOnce(options, fields, option);
    addOnce(tuning, keys, option);
    query.asked.set(option, read && value !== "" ? read : null);
    previous = option;
  }
  return Object.keys(tuning).length > 0 ? { ...options, options: tuning } : options;
}

function addOnce(values: Record<string, unknown>, added: object, option: string): void {
  for (const [field, value] of Object.entries(added)) {
    if (field in values && values[field] !== value)
      throw refuse(`gives two values for ${option.replace(/^(rcv|peer|srt_)/, "")}`);
    values[field] = value;
  }
}

/** An option that was joined on with something other than "&", and would be taken for a part of the value. */
function swallowedOption(value: string, known: Map<string, unknown>): string | undefined {
  const text = plain(value).toLowerCase();
  if (text.includes("passphrase=")) return "passphrase";
  return [...text.matchAll(/[?;\s](\w{1,20})=/g)]
    .map(([, name = ""]) => name)
    .find((name) => known.has(name));
}

function unknownOption(option: string, protocol: string): string {
  if (!/^[\w-]{1,30}$/.test(option)) return "must have its options as name=value, joined by &";
  return `has the option "${option}", which is not known for ${protocol}`;
}
