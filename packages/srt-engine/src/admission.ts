import { createHash, timingSafeEqual } from "node:crypto";
import { BlockList, isIPv4 } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import type { Refusal } from "./snapshot.ts";
import type { SrtListenerSpec } from "./spec.ts";

const familyOf = (ip: string): "ipv4" | "ipv6" => (isIPv4(ip) ? "ipv4" : "ipv6");

function addressList(entries: string[]): BlockList {
  const list = new BlockList();
  for (const entry of entries) {
    const [, ip = "", prefix] = /^([^/]+)(?:\/(\d+))?$/.exec(entry) ?? [];
    try {
      if (prefix === undefined) list.addAddress(ip, familyOf(ip));
      else list.addSubnet(ip, Number(prefix), familyOf(ip));
    } catch {
      throw new Error(`${JSON.stringify(entry)} is no IP address or CIDR range`);
    }
  }
  return list;
}

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
const KEYED = "#!::";

/** An id of the form `#!::key=value,...` may hold the wanted keys in any order, among others. */
function isSameStreamId(wanted: string, offered: string): boolean {
  if (!wanted.startsWith(KEYED) || !offered.startsWith(KEYED)) {
    return timingSafeEqual(digest(wanted), digest(offered));
  }
  const pairsOf = (id: string): Buffer[] => id.slice(KEYED.length).split(",").map(digest);
  const offeredPairs = pairsOf(offered);
  return pairsOf(wanted).every((pair) => offeredPairs.some((other) => timingSafeEqual(pair, other)));
}

/** Returns why a caller is turned away, or undefined to admit it. */
export type Admission = (address: string, streamId: string | null) => Refusal["reason"] | undefined;

/** Throws for a list entry that is no address or range. */
export function admissionFor({ allow = [], deny = [], streamId: wanted }: SrtListenerSpec): Admission {
  const allowed = addressList(allow);
  const denied = addressList(deny);
  return (address, streamId) => {
    if (denied.check(address, familyOf(address))) return "denied_list";
    if (allow.length > 0 && !allowed.check(address, familyOf(address))) return "not_in_allowed_list";
    if (!wanted) return undefined;
    // Some callers send the id with the URL's escapes still in it.
    const forms = streamId === null ? [] : [streamId, percentDecode(streamId)];
    return forms.some((form) => isSameStreamId(wanted, form)) ? undefined : "wrong_stream_id";
  };
}
