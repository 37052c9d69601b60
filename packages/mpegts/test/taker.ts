// Reads a stream as a taker would, with none of the splicer's own code.
import { Analyzer } from "../src/index.ts";
import { crc32 } from "../src/tables/sections.ts";
import { WRAP } from "./synthetic-encoder.ts";

export const since = (a, b) => ((((a - b) % WRAP) + WRAP * 1.5) % WRAP) - WRAP / 2;
export const steps = (ticks) => ticks.slice(1).map((value, index) => since(value, ticks[index]));
const stamp = (bytes, at) =>
  (bytes[at] & 0x0e) * 2 ** 29 +
  (bytes.readUInt16BE(at + 1) >> 1) * 2 ** 15 +
  (bytes.readUInt16BE(at + 3) >> 1);
const read33 = (bytes, at) => bytes.readUIntBE(at, 5) % WRAP;

export function take(stream) {
  const units = [];
  const open = new Map();
  const pcrs = [];
  const flagged = new Set();
  for (let at = 0; at < stream.length; at += 188) {
    const packet = stream.subarray(at, at + 188);
    const pid = packet.readUInt16BE(1) & 0x1fff;
    const field = packet[3] & 0x20 ? packet[4] + 1 : 0;
    const flags = field > 1 ? packet[5] : 0;
    if (flags & 0x80) flagged.add(pid);
    if (flags & 0x10)
      pcrs.push({ pid, ticks: Math.floor(packet.readUIntBE(6, 5) / 128), isFlagged: flags >= 0x80 });
    if (packet[1] & 0x40) {
      units.push({ pid, parts: [], pcr: pcrs.at(-1)?.ticks });
      open.set(pid, units.at(-1));
    }
    open.get(pid)?.parts.push(packet.subarray(4 + field));
  }
  const frames = [];
  const sections = [];
  for (const { pid, parts, pcr } of units) {
    const bytes = Buffer.concat(parts);
    const [, source, number, key, language] = /<(\w+) (\d+)(K?) ?(\w*)/.exec(bytes.toString("latin1")) ?? [];
    const label = { pid, source, number: Number(number), isKey: key === "K", language };
    if (bytes.length >= 3 && bytes.readUIntBE(0, 3) === 1) {
      if (bytes.length < 19) continue;
      const isWhole = /<[^<>]*>$/.test(bytes.toString("latin1"));
      const dts = stamp(bytes, bytes[7] & 0x40 ? 14 : 9);
      frames.push({ ...label, isVideo: bytes[3] === 0xe0, pts: stamp(bytes, 9), dts, pcr, isWhole, bytes });
      continue;
    }
    const section = bytes.subarray(1, 4 + (bytes.readUInt16BE(2) & 0xfff));
    const cueTime = section[0] === 0xfc ? (read33(section, 4) + read33(section, 14)) % WRAP : undefined;
    sections.push({ ...label, section, isIntact: crc32(section, section.length) === 0, cueTime });
  }
  const analyzer = new Analyzer(0);
  analyzer.push(stream, 0);
  const { errors, programs } = analyzer.snapshot();
  return { frames, sections, pcrs, flagged, continuityErrors: errors.continuity, program: programs[0] };
}
