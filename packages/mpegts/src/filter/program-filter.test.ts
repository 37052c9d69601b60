import fc from "fast-check";
import { expect, test } from "vitest";
import { Analyzer } from "../analysis/analyzer.ts";
import { pidAt } from "../packet.ts";
import { crc32 } from "../tables/sections.ts";
import { packetsOf } from "../tables/write.ts";
import { ProgramFilter } from "./program-filter.ts";

const u16 = (value) => [value >> 8, value & 0xff];

function table(id, extension, version, body) {
  const section = Buffer.from([
    id,
    ...u16(0xb000 | (body.length + 9)),
    ...u16(extension),
    0xc1 | (version << 1),
    0,
    0,
    ...body,
    0,
    0,
    0,
    0,
  ]);
  section.writeUInt32BE(crc32(section, section.length - 4), section.length - 4);
  return section;
}

/** One round of a multiplex: its tables, then a packet with a PCR on each track. */
function round(programs, version = 0) {
  const listed = programs.flatMap(({ number, pmtPid }) => [...u16(number), ...u16(0xe000 | pmtPid)]);
  const present = programs.filter(({ tracks }) => tracks);
  const pmts = present.flatMap(({ number, pmtPid, tracks, pcrPid = tracks[0], ecmPid }) => {
    const descriptors = ecmPid ? [9, 4, 1, 1, ...u16(0xe000 | ecmPid)] : [];
    const entries = tracks.flatMap((pid) => [0x1b, ...u16(0xe000 | pid), 0xf0, 0]);
    return packetsOf(
      table(2, number, version, [
        ...u16(0xe000 | pcrPid),
        0xf0,
        descriptors.length,
        ...descriptors,
        ...entries,
      ]),
      pmtPid,
    );
  });
  const media = [
    0x11,
    0x1fff,
    ...present.flatMap(({ tracks, ecmPid }) => [...tracks, ...(ecmPid ? [ecmPid] : [])]),
  ].map((pid) => {
    const packet = Buffer.alloc(188, pid);
    packet.set([0x47, ...u16(pid), 0x30, 7, 0x10, 0, 0, 0, 0, 0x7e, 0]);
    return packet;
  });
  return [...packetsOf(table(0, 1, version, listed), 0), ...pmts, ...media];
}

function filtered(number, rounds) {
  const counters = new Map();
  const packets = rounds.flat();
  const kept = [];
  const analyzer = new Analyzer(0);
  const filter = new ProgramFilter(number, (chunk) => {
    analyzer.push(chunk, 0);
    for (let at = 0; at < chunk.length; at += 188) kept.push(Buffer.from(chunk.subarray(at, at + 188)));
  });
  for (const packet of packets) {
    const pid = pidAt(packet, 1);
    counters.set(pid, (counters.get(pid) ?? 0) + 1);
    packet[3] |= counters.get(pid) % 16;
    filter.push(packet, 0);
  }
  filter.flush();
  const on = (pid, from = kept) => from.filter((packet) => pidAt(packet, 1) === pid);
  const pids = [...new Set(kept.map((packet) => pidAt(packet, 1)))].sort((a, b) => a - b);
  return { filter, packets, on, pids, ...analyzer.snapshot() };
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const program = (number, more = {}) => ({
  number,
  pmtPid: 0x1000 + number,
  tracks: [number * 32, number * 32 + 1],
  ...more,
});

test("one program leaves whole and sound, from a PAT of any length and a PMT PID that may be shared", () => {
  const property = fc.property(
    fc.integer({ min: 1, max: 100 }),
    fc.nat(),
    fc.boolean(),
    (count, pick, isShared) => {
      const programs = times(count, (index) => program(index + 1, isShared && { pmtPid: 0x1000 }));
      const { number, pmtPid, tracks } = programs[pick % count];
      const result = filtered(
        number,
        times(5, () => round(programs)),
      );

      expect(result.pids).toEqual([0, ...tracks, pmtPid]);
      expect(result.programs).toMatchObject([{ number, pmtPid, streams: tracks.map((pid) => ({ pid })) }]);
      expect(result.errors.continuity).toBe(0);
      expect(result.on(pmtPid).map((packet) => packet.readUInt16BE(8))).toEqual(Array(5).fill(number));
      for (const pid of tracks)
        expect(Buffer.concat(result.on(pid)).equals(Buffer.concat(result.on(pid, result.packets)))).toBe(
          true,
        );
    },
  );
  fc.assert(property, { seed: 15, numRuns: 25 });
});

test("it follows new tracks, a PMT that moves, and a program that leaves", () => {
  const result = filtered(2, [
    ...times(3, () => round([program(1), program(2)])),
    ...times(3, () =>
      round([program(1, { tracks: [65] }), program(2, { pmtPid: 0x500, tracks: [64, 70] })], 1),
    ),
    ...times(3, () => round([program(1, { tracks: [64] })], 2)),
  ]);
  expect([64, 65, 70, 0x1002, 0x500].map((pid) => result.on(pid).length)).toEqual([6, 3, 3, 3, 3]);
  expect(result.programs).toMatchObject([{ number: 2, pmtPid: 0x500 }]);
  expect(result.filter.present).toEqual([1]);
});

test("it keeps what unscrambles the program, and of another program's video only the clock", () => {
  const result = filtered(
    2,
    times(3, () => round([program(1), program(2, { pcrPid: 32, ecmPid: 99 })])),
  );
  expect(result.pids).toEqual([0, 32, 64, 65, 99, 0x1002]);
  expect(result.on(32).map((packet) => packet.toString("hex", 3, 13))).toEqual(
    Array(3).fill("20b710000000007e00ff"),
  );
});

test("a program that is only listed is not present", () => {
  const result = filtered(7, [round([program(1), program(3, { tracks: undefined }), program(4)])]);
  expect([result.pids, result.filter.present]).toEqual([[], [1, 4]]);
  expect(filtered(1, []).filter.present).toBeNull();
});

test("no table, however damaged, makes it throw", () => {
  const property = fc.property(
    fc.uint8Array({ maxLength: 300 }),
    fc.uint8Array({ maxLength: 60 }),
    (pmt, pat) => {
      const odd = [...packetsOf(table(2, 1, 1, [...pmt]), 0x1001), ...packetsOf(table(0, 1, 1, [...pat]), 0)];
      expect(filtered(1, [round([program(1)]), odd, round([program(1)], 2)]).on(32)).toHaveLength(2);
    },
  );
  fc.assert(property, { seed: 15, numRuns: 200 });
});
