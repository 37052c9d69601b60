import { hostAndPort, isMulticast } from "../endpoints/hosts.ts";
import type { FarEnd } from "./far-end.ts";

/** How to set up one program. With neither a URL nor fields, the note says why it cannot connect. */
export interface Instructions {
  url?: string;
  fields?: Record<string, string | number>;
  note?: string;
}

type Options = Record<string, string | number | undefined>;

/** Seven transport packets, the size that fits a datagram on any link. */
const PACKET_SIZE = 1316;
/** What ffmpeg's URLs cannot carry, or carry differently from one version to the next. */
const AWKWARD_IN_FFMPEG = /[&+%\s]/;
const AWKWARD_IN_LIVE_TRANSMIT = /[&%]/;
const AWKWARD_IN_VLC = /[^\w.[\]-]/;

function present(options: Options): Record<string, string | number> {
  return Object.fromEntries(
    Object.entries(options).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])),
  );
}

function url(end: FarEnd, options: Options = {}): string {
  const query = Object.entries(present(options)).map(([name, value]) => `${name}=${value}`);
  return `${end.protocol}://${hostAndPort(end)}${query.length > 0 ? `?${query.join("&")}` : ""}`;
}

/** The stream id goes last, since some programs drop whatever follows a "#". */
function secrets({ keyLength, passphrase, streamId }: FarEnd, encode = (text: string) => text): Options {
  return {
    pbkeylen: keyLength,
    passphrase: passphrase && encode(passphrase),
    streamid: streamId && encode(streamId),
  };
}

const holds = ({ passphrase = "", streamId = "" }: FarEnd, awkward: RegExp) =>
  awkward.test(passphrase + streamId);

const CHOOSE_PLAIN = {
  note: "Its URLs cannot carry this passphrase or stream id. Choose ones of letters and digits only.",
};

function ffmpeg(end: FarEnd): Instructions {
  if (end.protocol === "rtp") return { url: url(end), note: "Send with -f rtp_mpegts." };
  if (end.protocol === "udp") return { url: url(end, { pkt_size: end.sends ? PACKET_SIZE : undefined }) };
  if (end.mode === "rendezvous" && end.localPort !== end.port) {
    return { note: "Its rendezvous needs the same port on both ends." };
  }
  const link = { mode: end.mode, latency: (end.latencyMs ?? 0) * 1000 };
  const note = "Its latency is in microseconds.";
  if (!holds(end, AWKWARD_IN_FFMPEG)) return { url: url(end, { ...link, ...secrets(end) }), note };
  return {
    url: url(end, { ...link, pbkeylen: end.keyLength }),
    fields: present({ "-passphrase": end.passphrase, "-srt_streamid": end.streamId }),
    note: `${note} Put these options before the URL, which cannot carry them.`,
  };
}

function obs(end: FarEnd): Instructions {
  if (end.protocol === "rtp") return { note: "It streams over SRT or UDP, not RTP." };
  return holds(end, AWKWARD_IN_FFMPEG) ? CHOOSE_PLAIN : ffmpeg(end);
}

function vmixOrMakito(end: FarEnd): Instructions {
  const fields = present({
    protocol: end.protocol.toUpperCase(),
    mode: end.mode,
    address: end.host,
    port: end.port,
    local_port: end.localPort,
    latency_ms: end.latencyMs,
    passphrase: end.passphrase,
    key_length_bytes: end.keyLength,
    stream_id: end.streamId,
  });
  return { fields };
}

function vlc(end: FarEnd): Instructions {
  if (end.sends) return { note: "It is for watching a destination." };
  if (end.protocol !== "srt")
    return { url: `udp://@${isMulticast(end.host) ? hostAndPort(end) : `:${end.port}`}` };
  if (end.mode !== "caller") return { note: "It only dials, so it needs a listener destination." };
  if (holds(end, AWKWARD_IN_VLC)) return CHOOSE_PLAIN;
  return {
    url: url(end, {
      mode: end.mode,
      latency: end.latencyMs,
      passphrase: end.passphrase,
      streamid: end.streamId,
    }),
  };
}

function gstreamer(end: FarEnd): Instructions {
  const element = `${end.protocol === "srt" ? "srt" : "udp"}${end.sends ? "sink" : "src"}`;
  if (end.protocol !== "srt") {
    const fields = { element, [end.sends ? "host" : "address"]: end.host, port: end.port };
    return { fields, ...(end.protocol === "rtp" && { note: "Put rtpmp2tpay before it." }) };
  }
  const link = { mode: end.mode, latency: end.latencyMs, localport: end.localPort };
  return {
    url: url(end, { ...link, ...secrets(end, encodeURIComponent) }),
    note: `Give it as the uri of ${element}.`,
  };
}

function liveTransmit(end: FarEnd): Instructions {
  if (end.protocol === "rtp") return { note: "It cannot send RTP." };
  if (holds(end, AWKWARD_IN_LIVE_TRANSMIT)) return CHOOSE_PLAIN;
  return { url: url(end, { mode: end.mode, latency: end.latencyMs, port: end.localPort, ...secrets(end) }) };
}

export const DIALECTS = {
  obs: { title: "OBS", instruct: obs },
  ffmpeg: { title: "ffmpeg", instruct: ffmpeg },
  vmix_makito: { title: "vMix or Makito", instruct: vmixOrMakito },
  vlc: { title: "VLC", instruct: vlc },
  gstreamer: { title: "GStreamer", instruct: gstreamer },
  srt_live_transmit: { title: "srt-live-transmit", instruct: liveTransmit },
};

export type Client = keyof typeof DIALECTS;
