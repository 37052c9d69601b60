import { hostAndPort } from "@patchbay/srt-engine/model";
import { BLANK, INVALID, type Mistake } from "../model/control-error.ts";
import type { Link, LinkDraft, LinkField, LinkFields } from "../model/link.ts";
import type { Direction } from "../model/route.ts";
import { file } from "./file/file.ts";
import { hls } from "./hls/hls.ts";
import { rtmpListener, rtmpPlayer, rtmpPublisher } from "./rtmp/rtmp.ts";
import { readRtpUrl, rtpReceiver, rtpSender } from "./rtp/rtp.ts";
import type { Field, LinkType } from "./shared/link-type.ts";
import type { OptionTable } from "./shared/option.ts";
import { readOptionValues } from "./shared/option-values.ts";
import type { UrlReader } from "./shared/url-options.ts";
import { srtCaller, srtListener, srtRendezvous } from "./srt/srt.ts";
import { readSrtUrl } from "./srt/url.ts";
import { udpReceiver, udpSender } from "./udp/udp.ts";
import { readUdpUrl } from "./udp/url.ts";

type InAnyDirection<Some extends Link> =
  LinkType<Some, "source"> | LinkType<Some, "destination"> | LinkType<Some>;

const LINK_TYPES: { [Type in Link["type"]]: InAnyDirection<Extract<Link, { type: Type }>> } = {
  "srt-listener": srtListener,
  "srt-caller": srtCaller,
  "srt-rendezvous": srtRendezvous,
  "udp-receiver": udpReceiver,
  "udp-sender": udpSender,
  "rtp-receiver": rtpReceiver,
  "rtmp-listener": rtmpListener,
  "rtmp-player": rtmpPlayer,
  "rtmp-publisher": rtmpPublisher,
  "rtp-sender": rtpSender,
  file,
  hls,
};

export const URL_READERS: Partial<Record<string, UrlReader>> = {
  srt: readSrtUrl,
  udp: readUdpUrl,
  rtp: readRtpUrl,
};

const TYPES = Object.keys(LINK_TYPES) as Link["type"][];

/** What is known of a type of link. The table's own type has made sure that the two belong together. */
export const linkType = (type: Link["type"]) =>
  LINK_TYPES[type] as Omit<LinkType, "fields" | "options"> & {
    fields: Partial<Record<LinkField, Field>>;
    options?: OptionTable;
  };

/** The types that a source or a destination can have. */
export const typesFor = (direction: Direction) =>
  TYPES.filter((type) => linkType(type).directions.includes(direction));

/** A field as the first type that has it describes it. Its checks and its secrecy are the same in all. */
export function describeField(field: LinkField): Field | undefined {
  return TYPES.map((type) => linkType(type).fields[field]).find(Boolean);
}

/** Every reason why a link could not work. With none, the draft is a `Link`. */
export function checkLink(draft: LinkDraft, direction: Direction): Mistake[] {
  const { type, options = {}, ...values } = draft;
  if (!typesFor(direction).includes(type))
    return [{ field: "type", message: INVALID, hint: `must be one of ${typesFor(direction).join(", ")}` }];
  const { fields, noun, idleFields, check } = linkType(type);
  const mistakes = (Object.keys({ ...fields, ...values }) as LinkField[]).flatMap((field): Mistake[] => {
    const [described, value] = [fields[field], values[field]];
    if (value === undefined)
      return described?.required
        ? [{ field, message: BLANK, hint: `${noun} needs ${described.required}` }]
        : [];
    const wrong = described ? described.check?.(value) : { message: `has no effect on ${noun}` };
    return wrong ? [{ field, ...wrong }] : [];
  });
  mistakes.push(...readOptionValues(options, linkType(type), direction).mistakes);
  if (mistakes.some(({ message }) => message === BLANK)) return mistakes;
  return [...mistakes, ...idleFields(draft as Link), ...check(draft as Link)];
}

/** A link in a few words and with no secret, such as "SRT listener on port 9000 · 200 ms · encrypted". */
export function describeLink(link: Link, { withOptions = false } = {}): string {
  const { peerHost, listenHost, peerPort, listenPort = 0, ...options }: LinkFields = link;
  const [host, port] = [peerHost ?? listenHost, peerPort ?? listenPort];
  const place = host ? hostAndPort({ host, port }) : `port ${port}`;
  const { title, fields, describe } = linkType(link.type);
  const told = Object.entries(withOptions ? fields : {}).map(([name, { summary }]) => {
    const value = options[name as keyof typeof options];
    return value && summary?.(value);
  });
  return [describe?.(link) ?? `${title} ${peerHost ? "to" : "on"} ${place}`, ...told]
    .filter(Boolean)
    .join(" · ");
}
