import { isIP } from "node:net";
import type { Address } from "@patchbay/srt-engine";
import { isMulticast } from "@patchbay/srt-engine";
import { hostAndPort } from "@patchbay/srt-engine/model";
import { shellWord } from "@patchbay/wording";
import type { Direction } from "../../model/route.ts";
import { isLoopback, isPrivate, isWildcard, wildcardFor } from "../../network/hosts.ts";
import type { Network } from "../../network/network.ts";

export const PROGRAMS = {
  browser: "A browser",
  obs: "OBS",
  ffmpeg: "ffmpeg",
  vmix_makito: "vMix or Makito",
  vlc: "VLC",
  gstreamer: "GStreamer",
  srt_live_transmit: "srt-live-transmit",
};

/** How to set up one program. With neither a URL nor fields, the note says why it cannot connect. */
export interface Instructions {
  url?: string;
  fields?: Record<string, string | number>;
  /** The same as arguments, quoted for a POSIX shell. */
  shell?: string;
  note?: string;
}

/** What the other end of a link must be set to. */
export interface FarEnd extends Address {
  protocol: string;
  mode?: string;
  latencyMs?: number;
  /** The local address that it must reach, where the gateway waits for it. */
  bound?: string;
  /** Whether the endpoint has no address of its own to set. */
  isOnMediaBind?: boolean;
  /** UDP when unset. */
  transport?: "TCP";
  /** For one with no `bound`. */
  isLocalOnly?: boolean;
  warnings?: string[];
  programs: Partial<Record<keyof typeof PROGRAMS, Instructions>>;
}

export type Options = Record<string, string | number | undefined>;

export const VLC_CANNOT_SEND = { note: "It is for watching a destination." };

export function present(options: Options): Record<string, string | number> {
  return Object.fromEntries(
    Object.entries(options).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])),
  );
}

export function urlOf(scheme: string, address: Address, options: Options = {}): string {
  const query = Object.entries(present(options)).map(([name, value]) => `${name}=${value}`);
  return `${scheme}://${hostAndPort(address)}${query.length > 0 ? `?${query.join("&")}` : ""}`;
}

/** Adds the arguments that make the link ffmpeg's input, or its output where it feeds a source. */
export function forFfmpeg(settings: Instructions, direction: Direction, format = "mpegts"): Instructions {
  const role = direction === "source" ? ["-f", format] : ["-i"];
  const words = [...Object.entries(settings.fields ?? {}).flat(), ...role, settings.url];
  return { ...settings, shell: words.map((word) => shellWord(String(word))).join(" ") };
}

/** The address of this gateway that the far end should use for a bound socket. */
export function towards({ host, port }: Address, network: Network): Address & { bound: string } {
  const suits = (address: string) => host !== "0.0.0.0" || isIP(address) === 4;
  const own = isWildcard(host) ? (network.externalAddresses().find(suits) ?? "127.0.0.1") : host;
  return { host: isMulticast(host) ? host : network.publicHost || own, port, bound: host };
}

/** The address on which the far end must listen for what is sent to `peer`. */
export function listeningAt(peer: Address): Address {
  if (isMulticast(peer.host) || isLoopback(peer.host)) return peer;
  return { host: wildcardFor(peer.host), port: peer.port };
}

/** What may keep the far end from reaching the gateway. */
export function reachabilityWarning(end: FarEnd, network: Network): string | undefined {
  const { bound, host, transport = "UDP" } = end;
  if (bound && isLoopback(bound)) {
    const fix = end.isOnMediaBind ? "Start the gateway with --media-bind" : "Set its local address to";
    return `It is bound to ${bound}, which cannot be reached from another machine. ${fix} 0.0.0.0.`;
  }
  if (!bound || network.publicHost || !(isPrivate(host) || isLoopback(host))) return undefined;
  return `${host} cannot be reached from outside this network. For a crew elsewhere, forward the ${transport} port and start the gateway with --public-host.`;
}
