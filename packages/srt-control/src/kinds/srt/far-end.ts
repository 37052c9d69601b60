import { PACKET_BYTES } from "@patchbay/mpegts";
import { type Address, DEFAULT_LATENCY_MS, type SrtSpec } from "@patchbay/srt-engine";
import type { SrtOptions } from "../../model/link.ts";
import type { Direction } from "../../model/route.ts";
import {
  type FarEnd,
  forFfmpeg,
  type Instructions,
  type Options,
  present,
  urlOf,
  VLC_CANNOT_SEND,
} from "../shared/far-end.ts";
import { HEADER_BYTES } from "./options.ts";

interface End extends Address, SrtOptions {
  mode: "caller" | "listener" | "rendezvous";
  /** For a rendezvous, the port that it must dial from. */
  localPort?: number;
  bound?: string;
  tuning?: SrtSpec["tuning"];
}

/** What each program's URLs cannot carry, or carry differently from one version to the next. */
const AWKWARD = { ffmpeg: /[&+%\s]/, liveTransmit: /[&%]|\s$/, vlc: /[^\w.[\]-]/ };

const CHOOSE_PLAIN = {
  note: "Its URLs cannot carry this passphrase or stream id. Choose ones of letters and digits only.",
};
const SAME_PORTS_ONLY = { note: "Its rendezvous needs the same port on both ends." };
const MICROSECONDS = "Its latency is in microseconds.";

const NO_IPV6_ANY = "With libsrt 1.5.3 or later it may not listen on [::]; then put its own address there.";
const USUAL_PAYLOAD_BYTES = 1316;

/** A sender does not shrink its packets to the MSS that was agreed, so it must be told. IPv6 and FEC take 24 bytes more. */
function payloadFor({ tuning }: End, direction: Direction): number | undefined {
  const room = (tuning?.mss ?? Number.POSITIVE_INFINITY) - HEADER_BYTES - 24;
  return direction === "source" && room < USUAL_PAYLOAD_BYTES ? room - (room % PACKET_BYTES) : undefined;
}

export function srtFarEnd(end: End, direction: Direction): FarEnd {
  const { host, port, bound, mode, localPort, keyLength, passphrase, streamId } = end;
  const { mss, packetFilter: packetfilter, receiveLatencyMs, peerLatencyMs } = end.tuning ?? {};
  const latency =
    (direction === "source" ? receiveLatencyMs : peerLatencyMs) ?? end.latencyMs ?? DEFAULT_LATENCY_MS;
  const payloadsize = payloadFor(end, direction);
  // From 1.5.3, libsrt binds [::] only if it is told whether that takes IPv4 too.
  const ipv6only = mode === "listener" && host === "::" ? 0 : undefined;
  const tuned = { mss, payloadsize, packetfilter, ipv6only };
  const ffmpegNote = ipv6only === undefined ? MICROSECONDS : `${MICROSECONDS} ${NO_IPV6_ANY}`;
  const holds = (awkward: RegExp) => [passphrase, streamId].some((secret = "") => awkward.test(secret));
  // The stream id goes last, since some programs drop whatever follows a "#".
  const url = (options: Options, encode = (text: string) => text) =>
    urlOf("srt", end, {
      mode,
      latency,
      ...options,
      passphrase: passphrase && encode(passphrase),
      streamid: streamId && encode(streamId),
    });

  const ffmpegOptions = { mode, latency: latency * 1000, pbkeylen: keyLength, mss, pkt_size: payloadsize };
  const hasTwoPorts = mode === "rendezvous" && localPort !== port;
  const inUrl = hasTwoPorts ? SAME_PORTS_ONLY : { url: url(ffmpegOptions), note: ffmpegNote };
  const inOptions = {
    url: urlOf("srt", end, ffmpegOptions),
    fields: present({ "-passphrase": passphrase, "-srt_streamid": streamId }),
    note: `${ffmpegNote} Put these options before the URL, which cannot carry them.`,
  };

  function vlc(): Instructions {
    if (direction === "source") return VLC_CANNOT_SEND;
    if (mode !== "caller") return { note: "It only dials, so it needs a listener destination." };
    return holds(AWKWARD.vlc) ? CHOOSE_PLAIN : { url: url({}) };
  }

  const fields = {
    protocol: "SRT",
    mode,
    address: host,
    port,
    local_port: localPort,
    latency_ms: latency,
    mtu: mss,
    fec: packetfilter,
  };
  const programs = {
    obs: holds(AWKWARD.ffmpeg) ? CHOOSE_PLAIN : inUrl,
    ffmpeg: hasTwoPorts ? SAME_PORTS_ONLY : forFfmpeg(holds(AWKWARD.ffmpeg) ? inOptions : inUrl, direction),
    vmix_makito: {
      fields: present({ ...fields, passphrase, key_length_bytes: keyLength, stream_id: streamId }),
    },
    vlc: vlc(),
    gstreamer: {
      url: url({ localport: localPort, pbkeylen: keyLength, ...tuned }, encodeURIComponent),
      note: `Give it as the uri of ${direction === "source" ? "srtsink" : "srtsrc"}.`,
    },
    srt_live_transmit: holds(AWKWARD.liveTransmit)
      ? CHOOSE_PLAIN
      : {
          url: url({ port: localPort, pbkeylen: keyLength, ...tuned }),
          ...(payloadsize && {
            note: `Its input must come in pieces of at most ${payloadsize} bytes (-chunk:${payloadsize}).`,
          }),
        },
  };
  return { protocol: "srt", host, port, bound, mode, latencyMs: latency, programs };
}
