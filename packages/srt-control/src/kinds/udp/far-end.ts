import type { Address } from "@patchbay/srt-engine";
import { isMulticast } from "@patchbay/srt-engine";
import { hostAndPort } from "@patchbay/srt-engine/model";
import type { Direction } from "../../model/route.ts";
import { type FarEnd, forFfmpeg, urlOf, VLC_CANNOT_SEND } from "../shared/far-end.ts";

/** Seven transport packets, the size that fits a datagram on any link. */
const PACKET_SIZE = 1316;

export function udpFarEnd(end: Address, direction: Direction): FarEnd {
  const { host, port } = end;
  const sends = direction === "source";
  const url = urlOf("udp", end, { pkt_size: sends ? PACKET_SIZE : undefined });
  const programs: FarEnd["programs"] = {
    obs: { url },
    ffmpeg: forFfmpeg({ url }, direction),
    vmix_makito: { fields: { protocol: "UDP", address: host, port } },
    vlc: sends ? VLC_CANNOT_SEND : { url: `udp://@${isMulticast(host) ? hostAndPort(end) : `:${port}`}` },
    gstreamer: {
      fields: sends ? { element: "udpsink", host, port } : { element: "udpsrc", address: host, port },
    },
    srt_live_transmit: { url: urlOf("udp", end) },
  };
  return { ...end, protocol: "udp", programs };
}
