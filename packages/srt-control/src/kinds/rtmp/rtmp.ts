import { hostAndPort } from "@patchbay/srt-engine/model";
import { INVALID } from "../../model/control-error.ts";
import type { RtmpDiallingLink, RtmpListenerLink } from "../../model/link.ts";
import type { Network } from "../../network/network.ts";
import { towards } from "../shared/far-end.ts";
import type { Field, LinkType } from "../shared/link-type.ts";
import {
  keyFindings,
  LISTENER_ADVICE,
  PLAYER_ADVICE,
  PUBLISHER_ADVICE,
  publisherFindings,
  sourceFindings,
} from "./advice.ts";
import { encoderEnd, serverEnd } from "./far-end.ts";
import {
  maskLocation,
  maskPath,
  RTMP_PORT,
  readLocation,
  tidyLocation,
  tidyPath,
  whyNoLocation,
  whyNoPath,
} from "./location.ts";

const RTMP = { speaks: "rtmp", connects: true, idleFields: () => [], check: () => [] };

const keyField = (why: (value: string) => string | undefined) =>
  ({
    input: "text",
    secret: "reveal",
    wide: true,
    check(value) {
      const hint = why(value);
      return hint ? { message: INVALID, hint } : undefined;
    },
  }) satisfies Partial<Field<string>>;

const LOCATION: Field<string> = {
  ...keyField(whyNoLocation),
  label: "URL with stream key",
  placeholder: "rtmps://server/app/key",
  description: "The server's URL, a slash, and the key.",
  required: "the server's URL with its stream key",
  tidy: tidyLocation,
  mask: maskLocation,
};

const portOf = ({ mediaBind, rtmpPort = RTMP_PORT }: Network) => ({ host: mediaBind, port: rtmpPort });
const streamOf = (path: string): string => path.split("/").filter(Boolean).join("/");

export const rtmpListener: LinkType<RtmpListenerLink, "source"> = {
  ...RTMP,
  title: "RTMP",
  noun: "an RTMP source with a path",
  description: "OBS or another encoder pushes to the gateway.",
  directions: ["source"],
  answers: true,
  fields: {
    path: {
      ...keyField(whyNoPath),
      label: "Path with stream key",
      placeholder: "/live/a-long-random-key",
      description: "Whoever knows it can publish here.",
      required: "a path such as /live/KEY",
      tidy: tidyPath,
      mask: maskPath,
    },
  },
  resolve: ({ path }, id, network) => ({
    spec: { id, protocol: "rtmp", mode: "listener", listen: portOf(network), path },
    tcpPort: portOf(network),
    streamKey: streamOf(path),
  }),
  describe: ({ path }) => `RTMP on ${maskPath(path)}`,
  farEnd: ({ path }, _direction, network) => encoderEnd(towards(portOf(network), network), path),
  url: ({ path }, network) => `rtmp://${hostAndPort(portOf(network))}${maskPath(path)}`,
  findings: keyFindings,
  liveFindings: sourceFindings,
  advice: LISTENER_ADVICE,
};

function dialling(preposition: string) {
  return {
    ...RTMP,
    answers: false,
    fields: { location: LOCATION },
    resolve({ location }: RtmpDiallingLink<unknown>, id: string) {
      const read = readLocation(location);
      const spec = { id, protocol: "rtmp", mode: "caller", ...read } as const;
      return { spec, target: read.peer, streamKey: streamOf(`${read.app}/${read.key}`) };
    },
    describe({ location }: RtmpDiallingLink<unknown>) {
      const { tls, peer } = readLocation(location);
      return `${tls ? "RTMPS" : "RTMP"} ${preposition} ${hostAndPort(peer)}`;
    },
    peer: ({ location }: RtmpDiallingLink<unknown>) => readLocation(location).peer,
    farEnd: ({ location }: RtmpDiallingLink<unknown>) => serverEnd(location),
    url: ({ location }: RtmpDiallingLink<unknown>) => maskLocation(location),
  };
}

export const rtmpPlayer: LinkType<RtmpDiallingLink<"rtmp-player">, "source"> = {
  ...dialling("from"),
  title: "RTMP pull",
  noun: "an RTMP source with a location",
  description: "The gateway plays a stream from an RTMP server.",
  directions: ["source"],
  liveFindings: sourceFindings,
  advice: PLAYER_ADVICE,
};

export const rtmpPublisher: LinkType<RtmpDiallingLink<"rtmp-publisher">, "destination"> = {
  ...dialling("to"),
  title: "RTMP",
  noun: "an RTMP destination",
  description: "To YouTube, Twitch, Facebook or another RTMP or RTMPS server.",
  directions: ["destination"],
  liveFindings: publisherFindings,
  advice: PUBLISHER_ADVICE,
};
