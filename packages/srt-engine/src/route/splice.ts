import { NULL_PID, PACKET_BYTES, pidAt, SYNC_BYTE } from "../analysis/packet.ts";
import type { History } from "./history.ts";

/**
 * How many packets make the fingerprint. The short one survives the holes that a dying link leaves, and the
 * long one tells apart a stream that repeats itself.
 */
const FINGERPRINT_PACKETS = [7, 64];
const MAX_FINGERPRINT_BYTES = 1 << 20;

/** The bytes before `end`, reaching back over `packets` packets that are not padding. */
function fingerprint(history: History, end: number, packets: number): Buffer | undefined {
  const bytes = history.slice(Math.max(history.start, end - MAX_FINGERPRINT_BYTES), end);
  let found = 0;
  for (let at = bytes.length - PACKET_BYTES; at >= 0; at -= PACKET_BYTES) {
    const isPadding = bytes[at] === SYNC_BYTE && pidAt(bytes, at + 1) === NULL_PID;
    if (!isPadding && ++found === packets) return bytes.subarray(at);
  }
  return undefined;
}

/** The position just past `needle`, if the history holds it exactly once. */
function findOnce(history: History, needle: Buffer): number | undefined {
  const bytes = history.slice(history.start, history.end);
  const at = bytes.indexOf(needle);
  return at < 0 || bytes.includes(needle, at + 1) ? undefined : history.start + at + needle.length;
}

/** The position in `other` of the moment that is `position` in `own`. */
function locate(own: History, position: number, other: History): number | undefined {
  for (const packets of FINGERPRINT_PACKETS) {
    const needle = fingerprint(own, position, packets);
    if (needle && findOnce(own, needle) !== undefined) return findOnce(other, needle);
  }
  return undefined;
}

/**
 * Where `to` continues what `from` holds up to `position`. That lies past the end of `to` when it lags.
 * Undefined when the two carry different streams, or nothing tells one moment from another.
 */
export function findSplice(from: History, position: number, to: History): number | undefined {
  const known = Math.min(position, from.end);
  if (known < from.start) return undefined;
  const ahead = locate(from, known, to);
  if (ahead !== undefined) return ahead + (position - known);
  const behind = locate(to, to.end, from);
  if (behind === undefined) return undefined;
  const splice = to.end + (position - behind);
  return splice >= to.start ? splice : undefined;
}
