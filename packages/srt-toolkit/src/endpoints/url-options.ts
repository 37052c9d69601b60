import { FieldError } from "../tools/errors.ts";
import { cleanHost } from "./hosts.ts";
import type { EndpointSettings } from "./schema.ts";

type Readers = Record<string, (value: string, option: string) => EndpointSettings>;

const refuse = (problem: string) => new FieldError("url", problem);

/** ffmpeg's shortest useful latency, 20 ms, in its microseconds. */
const LEAST_MICROSECONDS = 20_000;

const MODES = new Map<string, NonNullable<EndpointSettings["mode"]>>([
  ["caller", "caller"],
  ["client", "caller"],
  ["listener", "listener"],
  ["server", "listener"],
  ["rendezvous", "rendezvous"],
]);

/** They tune the buffers, time-outs and packet size of the program that the URL was written for. */
const IGNORED = new Set(
  `buffer_size fc ffs fifo_size inputbw linger listen_timeout maxbw messageapi oheadbw overrun_nonfatal
  payload_size payloadsize pkt_size rcvbuf recv_buffer_size reuse send_buffer_size smoother sndbuf timeout
  tlpktdrop wait-for-connection`.split(/\s+/),
);

function readInteger(value: string, option: string, [least, most]: [number, number]): number {
  const number = /^\d+$/.test(value.trim()) ? Number(value) : Number.NaN;
  if (number >= least && number <= most) return number;
  throw refuse(`must have a whole number from ${least} to ${most} as its ${option}`);
}

export const readPort = (value: string, option = "port"): number => readInteger(value, option, [1, 65535]);

function readLatency(value: string, option: string): EndpointSettings {
  const latency = Number(value);
  if (latency >= LEAST_MICROSECONDS) {
    throw refuse(
      `has ${option}=${latency}, which looks like the microseconds of ffmpeg and OBS. Latency here is in ` +
        `milliseconds: write latency=${Math.round(latency / 1000)}`,
    );
  }
  return { latency: readInteger(value, option, [20, LEAST_MICROSECONDS - 1]) };
}

/** Taken letter for letter, percent signs included, as ffmpeg and srt-live-transmit take them. */
function readVerbatim(value: string, field: string): string {
  if (!value.includes("+")) return value;
  throw refuse(
    `has a "+" in its ${field}, which ffmpeg and OBS read as a space and other programs keep. ` +
      `Take it out of the URL and give it as the field ${field}`,
  );
}

function readMode(value: string): EndpointSettings {
  const mode = MODES.get(value.trim().toLowerCase());
  if (!mode) throw refuse("must have caller, listener or rendezvous as its mode");
  return { mode };
}

function readKeyLength(value: string): EndpointSettings {
  const pbkeylen = ([0, 16, 24, 32] as const).find((length) => String(length) === value.trim());
  if (pbkeylen === undefined) throw refuse("must have 0, 16, 24 or 32 as its pbkeylen");
  return { pbkeylen };
}

function readTransferType(value: string): EndpointSettings {
  if (value.trim().toLowerCase() !== "live") throw refuse("must have live as its transtype");
  return {};
}

const readLocalAddress = (value: string) => ({ localaddress: cleanHost("url", value) });
const readLocalPort = (value: string, option: string) => ({ localport: readPort(value, option) });
const readStreamId = (value: string) => ({ streamid: readVerbatim(value, "streamid") });
const readDialTimeout = (value: string, option: string) => ({
  poll_timeout: readInteger(value, option, [100, 60_000]),
});

const SHARED_READERS: Readers = {
  adapter: readLocalAddress,
  localaddr: readLocalAddress,
  localaddress: readLocalAddress,
  localport: readLocalPort,
};

const SRT_READERS: Readers = {
  ...SHARED_READERS,
  mode: readMode,
  port: readLocalPort,
  latency: readLatency,
  rcvlatency: readLatency,
  peerlatency: readLatency,
  passphrase: (value) => ({ passphrase: readVerbatim(value, "passphrase") }),
  pbkeylen: readKeyLength,
  streamid: readStreamId,
  srt_streamid: readStreamId,
  conntimeo: readDialTimeout,
  connect_timeout: readDialTimeout,
  transtype: readTransferType,
};

const UDP_READERS: Readers = {
  ...SHARED_READERS,
  ttl: (value, option) => ({ ttl: readInteger(value, option, [1, 255]) }),
};

/** Reads a URL's query. An option that is not understood is refused: it may be a misspelt passphrase. */
export function readUrlOptions(query: string, schema: "SRT" | "UDP" | "RTP"): EndpointSettings {
  const readers = schema === "SRT" ? SRT_READERS : UDP_READERS;
  const settings: Record<string, unknown> = {};
  let previous = "";
  for (const pair of query.split("&")) {
    const [name = "", ...rest] = pair.split("=");
    const option = name.trim().toLowerCase();
    const read = Object.hasOwn(readers, option) ? readers[option] : undefined;
    const isKnown = rest.length > 0 && (read !== undefined || IGNORED.has(option));
    if (!isKnown && /passphrase|streamid/.test(previous)) {
      // Not named, since it may be the rest of the secret.
      throw refuse(`has no known option after its ${previous}. One that holds "&" must be given as a field`);
    }
    if (pair === "") continue;
    if (!isKnown) throw refuse(unknownOption(rest.length > 0 ? option : "", schema));

    for (const [field, value] of Object.entries(read?.(rest.join("="), option) ?? {})) {
      if (field in settings && settings[field] !== value) throw refuse(`gives two values for ${field}`);
      settings[field] = value;
    }
    previous = option;
  }
  return settings;
}

function unknownOption(option: string, schema: string): string {
  if (!/^[\w-]{1,30}$/.test(option)) return "must have its options as name=value, joined by &";
  return `has the option "${option}", which is not known for ${schema}`;
}
