import type { Address } from "@patchbay/srt-engine";
import { hostAndPort } from "@patchbay/srt-engine/model";
import { shellWord } from "@patchbay/wording";
import { REDACTED } from "../../model/actor.ts";
import { type FarEnd, VLC_CANNOT_SEND } from "../shared/far-end.ts";
import { readLocation, splitPath } from "./location.ts";

const NO_RTMP = { note: "It does not speak RTMP." };

const revealWarnings = (text: string): string[] =>
  text.includes(REDACTED) ? [`Replace ${REDACTED} with the stream key. An admin can reveal it.`] : [];

/** For an encoder that pushes to the gateway. */
export function encoderEnd(end: Address & { bound: string }, path: string): FarEnd {
  const { app, key } = splitPath(path);
  const origin = `rtmp://${hostAndPort(end)}`;
  const [url, server] = [`${origin}${path}`, `${origin}/${app}`];
  const programs: FarEnd["programs"] = {
    obs: {
      url: server,
      fields: { service: "Custom", server, stream_key: key },
      note: "Encode as H.264 and AAC.",
    },
    ffmpeg: { url, shell: `-c:v libx264 -pix_fmt yuv420p -c:a aac -f flv ${shellWord(url)}` },
    vmix_makito: { fields: { protocol: "RTMP", url: server, stream_key: key } },
    vlc: VLC_CANNOT_SEND,
    gstreamer: {
      fields: { element: "rtmp2sink", location: url },
      note: "Put flvmux streamable=true before it.",
    },
    srt_live_transmit: NO_RTMP,
  };
  return {
    ...end,
    protocol: "rtmp",
    transport: "TCP",
    isOnMediaBind: true,
    warnings: revealWarnings(path),
    programs,
  };
}

/** For a server that the gateway dials. There is nothing to set up, but the stream may be watched there. */
export function serverEnd(location: string): FarEnd {
  const { peer, tls } = readLocation(location);
  const note = "The gateway dials this server. The URL plays where the server allows it; platforms do not.";
  const programs: FarEnd["programs"] = {
    obs: { url: location, note },
    ffmpeg: { url: location, shell: `-i ${shellWord(location)}` },
    vmix_makito: { note: "Nothing to set up: the other end is an RTMP server." },
    vlc: { url: location },
    gstreamer: { fields: { element: "rtmp2src", location } },
    srt_live_transmit: NO_RTMP,
  };
  return { ...peer, protocol: tls ? "rtmps" : "rtmp", warnings: revealWarnings(location), programs };
}
