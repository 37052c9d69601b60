import fc from "fast-check";
import { expect, test } from "vitest";
import { planSplice } from "../src/index.ts";
import { joined, play, until } from "./gallery.ts";
import { hostileStreams } from "./hostile-streams.ts";
import { encode, WRAP } from "./synthetic-encoder.ts";
import { since, steps, take } from "./taker.ts";

const habits = fc.record({
  pid: fc.constantFrom(256, 257, 512),
  program: fc.integer({ min: 1, max: 3 }),
  clock: fc.oneof(
    fc.integer({ min: 0, max: WRAP - 1 }),
    fc.integer({ min: 1, max: 3000 }).map((ms) => WRAP - ms * 90),
  ),
  delayMs: fc.constantFrom(100, 200, 700),
  frameMs: fc.constantFrom(20, 33, 40),
  bFrames: fc.nat(3),
  groups: fc.integer({ min: 2, max: 4 }),
  isOpen: fc.boolean(),
  hasPcrPid: fc.boolean(),
  tablesMs: fc.constantFrom(100, 60_000),
});
const content = fc.record({
  codec: fc.constantFrom("h264", "hevc", "mpeg2video"),
  languages: fc.shuffledSubarray(["eng", "fra", "deu"]),
  hasSubtitles: fc.boolean(),
  hasCues: fc.boolean(),
});
const check = (numRuns, ...parts) =>
  fc.assert(fc.property(...parts), { seed: 14, numRuns, endOnFailure: true });
const videoOf = ({ frames }) => frames.filter(({ isVideo }) => isVideo);
const versionsOf = ({ sections }) => [
  ...new Set(sections.filter(({ section }) => section[0] === 2).map(({ section }) => (section[5] >> 1) & 31)),
];
/** What was cut off by the end of the test is no damage. */
const damaged = ({ frames }) =>
  frames.filter((frame) => !frame.isWhole && frame !== frames.findLast(({ pid }) => pid === frame.pid));

function expectUnbroken(taken) {
  expect(taken.continuityErrors).toBe(0);
  expect([...taken.flagged]).toEqual([]);
  expect(new Set(taken.pcrs.map(({ pid }) => pid)).size).toBe(1);
  expect(Math.min(...steps(taken.pcrs.map(({ ticks }) => ticks)))).toBeGreaterThan(0);
  for (const pid of new Set(taken.frames.map((frame) => frame.pid))) {
    const frames = taken.frames.filter((frame) => frame.pid === pid);
    expect(Math.min(...steps(frames.map(({ dts }) => dts)))).toBeGreaterThan(0);
    expect(frames.filter(({ pts, dts }) => since(pts, dts) < 0)).toEqual([]);
  }
  const video = videoOf(taken).filter(({ source }) => source);
  for (const [index, frame] of video.entries()) {
    if (index === 0 || frame.source === video[index - 1].source) continue;
    expect(frame.isKey).toBe(true);
    const latest = Math.max(...video.slice(0, index).map(({ pts }) => since(pts, frame.pts)));
    const earliest = Math.min(...video.slice(index).map(({ pts }) => since(pts, frame.pts)));
    expect([latest < 0, earliest]).toEqual([true, 0]);
  }
}

test("a switch between live encoders, and the switch back, damage no frame and leave no gap", () => {
  check(25, content, habits, habits, fc.integer({ min: 300, max: 700 }), (tracks, a, b, at) => {
    const reversed = { ...tracks, languages: tracks.languages.toReversed() };
    const sources = [
      encode({ name: "a", ms: 4200, ...tracks, ...a }),
      encode({ name: "b", ms: 4200, ...reversed, ...b }),
    ];
    const { stream, reports } = play(sources, [
      { at, to: 1 },
      { at: 2200, to: 0 },
    ]);
    const taken = take(stream);
    const original = take(joined(sources[0]));

    expectUnbroken(taken);
    expect(damaged(taken)).toEqual([]);
    expect(reports).toMatchObject([1, 0].map((to) => ({ to, method: "splice", pictureGapMs: 0 })));
    const tables = ({ sections }) =>
      new Set(
        sections.filter(({ cueTime }) => cueTime === undefined).map(({ section }) => section.toString("hex")),
      );
    expect(tables(taken)).toEqual(tables(original));
    const homes = ({ frames }) =>
      new Set(frames.filter(({ isWhole }) => isWhole).map(({ pid, language }) => `${pid} ${language}`));
    expect(homes(taken)).toEqual(homes(original));
    const video = videoOf(taken);
    const shown = video.map(({ pts }) => since(pts, video[0].pts)).sort((x, y) => x - y);
    expect(Math.max(...steps(shown.slice(0, -4)))).toBe(Math.max(a.frameMs, b.frameMs) * 90);
    expect(video.filter(({ pts, pcr }) => since(pts, pcr) <= 0)).toEqual([]);
  });
});

test("a switch from a dead encoder damages only what was cut, and reports how long the picture was gone", () => {
  check(25, content, habits, habits, fc.integer({ min: 300, max: 900 }), (tracks, a, b, diesAt) => {
    const main = until(encode({ name: "a", ms: 900, ...tracks, ...a }), diesAt);
    const backup = encode({ name: "b", ms: 2500, ...tracks, ...b });
    const { stream, reports } = play([main, backup], [{ at: diesAt + 500, to: 1, old: "drop" }]);
    const taken = take(stream);
    const before = take(joined(main));

    expectUnbroken(taken);
    expect(damaged(taken).length).toBe(before.frames.filter(({ isWhole }) => !isWhole).length);
    const first = videoOf(taken).find(({ source }) => source === "b");
    const gapMs = Math.min(...videoOf(before).map(({ pts }) => since(first.pts, pts))) / 90 - a.frameMs;
    expect(Math.abs(reports[0].pictureGapMs - gapMs)).toBeLessThanOrEqual(1);
    expect(reports[0].waitedMs).toBeLessThanOrEqual((b.groups * (b.bFrames + 1) + 2) * b.frameMs);
  });
});

test("after a drop, tables, clock and sound go on while the picture waits for its keyframe", () => {
  check(10, habits, habits, (a, b) => {
    const backup = encode({ name: "b", ...b, groups: Math.ceil(1900 / b.frameMs / (b.bFrames + 1)) });
    const { stream, sent } = play(
      [encode({ name: "a", ms: 500, ...a }), backup],
      [{ at: 600, to: 1, old: "drop" }],
    );
    const waiting = take(joined(sent.filter(({ time }) => time > 600 && time < 1800)));

    expectUnbroken(take(stream));
    expect(videoOf(waiting)).toEqual([]);
    expect(waiting.frames.length).toBeGreaterThan(7);
    expect(waiting.pcrs.length).toBeGreaterThan(25);
    expect(videoOf(take(stream)).at(-2).source).toBe("b");
  });
});

test("any switches between any programs keep counters, clocks and checksums right", () => {
  const source = fc.tuple(content, habits);
  const change = fc.record({ afterMs: fc.nat(600), to: fc.nat(2), old: fc.constantFrom("finish", "drop") });
  check(
    25,
    fc.tuple(source, source, source),
    fc.array(change, { minLength: 3, maxLength: 8 }),
    (specs, changes) => {
      let at = 200;
      const switches = changes.map(({ afterMs, ...rest }) => {
        at += afterMs;
        return { at, ...rest };
      });
      const sources = specs.map(([tracks, own], index) =>
        encode({ name: `s${index}`, ms: at + 3000, ...tracks, ...own }),
      );
      const { stream, reports, sent } = play(sources, switches);
      const taken = take(stream);

      expectUnbroken(taken);
      expect(taken.sections.filter(({ isIntact }) => !isIntact)).toEqual([]);
      expect(videoOf(taken).findLast(({ isWhole }) => isWhole).source).toBe(`s${switches.at(-1).to}`);
      // After a drop, new tables go out with the sound, also for a source that is left before its keyframe.
      const unreported =
        versionsOf(taken).length - 1 - reports.filter(({ method }) => method === "new_tables").length;
      expect(unreported).toBeGreaterThanOrEqual(0);
      expect(unreported).toBeLessThanOrEqual(switches.length - reports.length);
      expect(sent.filter(({ bytes }) => bytes.length > 1316)).toEqual([]);
    },
  );
});

test("sound, subtitles and cues keep their place beside the picture", () => {
  check(12, habits, habits, fc.boolean(), (a, b, splitsHeaders) => {
    const tracks = { hasSubtitles: true, hasCues: true, languages: ["eng", "fra"] };
    const backup = encode({ name: "b", ...tracks, ...b, splitsHeaders });
    const taken = take(play([encode({ name: "a", ...tracks, ...a }), backup], [{ at: 400, to: 1 }]).stream);
    const timesOf = ({ frames, sections }) =>
      [...frames.filter(({ isWhole }) => isWhole), ...sections]
        .filter(({ source }) => source === "b")
        .map(({ pid, isVideo, number, language, pts, cueTime }) => ({
          pid,
          id: `${isVideo} ${number} ${language}`,
          ticks: pts ?? cueTime,
        }));
    const original = new Map(timesOf(take(joined(backup))).map(({ id, ticks }) => [id, ticks]));
    const moved = timesOf(taken);

    expect(new Set(moved.map(({ id, ticks }) => since(ticks, original.get(id)))).size).toBe(1);
    expect(new Set(moved.map(({ pid }) => pid - a.pid))).toEqual(new Set([0, 1, 2, 7, 8]));
    expect(taken.continuityErrors).toBe(0);
    expect(damaged(taken)).toEqual([]);
  });
});

test("chunks pass as they are until a splice, also over a switch to a copy and one that is called off", () => {
  const main = encode({ name: "a" });
  const copy = main.filter(({ time }) => time >= 1000);
  const { stream, reports } = play(
    [until(main, 1000), copy, encode({ name: "b", groups: 50 })],
    [
      { at: 1000, to: 1, old: "continue" },
      { at: 1200, to: 2 },
      { at: 1500, to: 1 },
    ],
  );
  expect(stream.equals(joined(main))).toBe(true);
  expect(reports).toEqual([]);
});

test("other tracks get a new table version as planned, and a track that returns gets its PID again", () => {
  const main = encode({ name: "a", languages: ["eng", "fra"] });
  const backup = encode({
    name: "b",
    pid: 512,
    program: 2,
    codec: "hevc",
    languages: ["fra"],
    hasCues: true,
  });
  const [from, to] = play([main, backup], []).feeds.map(({ layout }) => layout);
  const { stream, reports } = play(
    [main, backup],
    [
      { at: 500, to: 1 },
      { at: 1500, to: 0 },
    ],
  );
  const taken = take(stream);

  expect(planSplice(from, to)).toEqual({
    method: "new_tables",
    changes: [
      { change: "codec", pid: 256, from: "h264", to: "hevc" },
      { change: "added", pid: 520, from: null, to: "scte_35" },
      { change: "removed", pid: 257, from: "aac", to: null },
    ],
  });
  expect(reports[0]).toMatchObject(planSplice(from, to));
  expect(versionsOf(taken)).toEqual([0, 1, 2]);
  expect(taken.program).toEqual(take(joined(main)).program);
});

test("a source that restarts its clock, as a looped file does, is spliced onto itself", () => {
  const loop = encode({ name: "a", ms: 1000, bFrames: 2 });
  const again = (ms) => loop.map(({ bytes, time }) => ({ bytes, time: time + ms }));
  const switches = [1100, 2200].map((at) => ({ at, to: 0, old: "drop" }));
  const taken = take(play([[...loop, ...again(1100), ...again(2200)]], switches).stream);
  expectUnbroken(taken);
  expect(videoOf(taken).length).toBe(75);
});

test("a spliced encoder that restarts unannounced, on any clock and PIDs, is spliced in again", () => {
  check(15, habits, habits, habits, (a, b, again) => {
    fc.pre(Math.abs(since(again.clock, b.clock + 2000 * 90)) > 3500 * 90);
    const before = encode({ name: "b", ms: 2000, ...b });
    const startsAt = before.at(-1).time + 100;
    const restarted = encode({ name: "c", ms: 1500, ...again }).map((one) => ({
      ...one,
      time: one.time + startsAt,
    }));
    const sources = [encode({ name: "a", ms: 2000, ...a }), [...before, ...restarted]];
    const { stream, reports } = play(sources, [{ at: 300, to: 1 }]);
    const taken = take(stream);
    expectUnbroken(taken);
    expect(reports).toMatchObject([1, 1].map((to) => ({ to, method: "splice" })));
    expect(videoOf(taken).at(-2).source).toBe("c");
  });
});

test("sound alone is spliced, and a source that dies while it is leaving is not waited for", () => {
  const radio = (name, clock) => encode({ name, clock, codec: null });
  const { stream, reports } = play([until(radio("a", 0), 500), radio("b", 7e9)], [{ at: 490, to: 1 }]);
  expectUnbroken(take(stream));
  expect(reports).toMatchObject([{ method: "splice", pictureGapMs: null }]);
  expect(reports[0].waitedMs).toBeLessThan(600);
});

test("a loss in the new source still shows", () => {
  const backup = encode({ name: "b", pid: 512 });
  const lost = backup.findLastIndex(({ pid, time }) => pid === 512 && time < 2000);
  const { stream } = play([encode({ name: "a" }), backup.toSpliced(lost, 1)], [{ at: 500, to: 1 }]);
  expect(take(stream).continuityErrors).toBe(1);
});

test.each([
  ["multiplex", { otherPrograms: 2 }],
  ["scrambled", { isScrambled: true }],
])("a %s source is cut to, and from, with its discontinuities flagged", (reason, traits) => {
  const backup = encode({ name: "b", clock: 5e9 + 3, ...traits });
  const { stream, reports } = play(
    [encode({ name: "a" }), backup],
    [
      { at: 1000, to: 1 },
      { at: 2000, to: 0 },
    ],
  );
  const { continuityErrors, pcrs } = take(stream);
  const jumps = pcrs.filter(({ ticks }, index) => index > 0 && since(ticks, pcrs[index - 1].ticks) !== 3600);

  expect(reports).toMatchObject([1, 0].map((to) => ({ to, method: "cut", reason })));
  expect(continuityErrors).toBe(0);
  expect(jumps.map(({ isFlagged }) => isFlagged)).toEqual([true, true]);
  expect(stream.includes(joined(backup.filter(({ time }) => time > 1300 && time < 2000)))).toBe(true);
});

test("bytes that are no transport stream are cut to, and pass as they are", () => {
  const main = encode({ name: "a" });
  const noise = Array.from({ length: 200 }, (_, index) => ({
    time: index * 10,
    bytes: Buffer.alloc(99, index),
  }));
  const { stream, reports } = play([main, noise], [{ at: 1000, to: 1 }]);
  expect(reports).toMatchObject([{ method: "cut", reason: "not_transport_stream" }]);
  expect(stream.equals(joined([...main.filter(({ time }) => time <= 1000), ...noise.slice(100)]))).toBe(true);
});

test("no damage makes it throw, or send more than a few times what it was given", () => {
  const clean = [0, 1].map((index) =>
    encode({
      name: "a",
      ms: 1500,
      pid: 256 << index,
      codec: "hevc",
      hasCues: true,
      splitsHeaders: index > 0,
    }),
  );
  const hits = fc.array(fc.tuple(fc.nat(), fc.nat(24), fc.nat(255)), { maxLength: 400, size: "max" });
  check(
    40,
    hits,
    hostileStreams(20_000),
    fc.shuffledSubarray([0, 1, 2, 0, 1, 2]),
    (damage, hostile, order) => {
      const sources = clean.map((chunks) =>
        chunks.map(({ time, bytes }) => ({ time, bytes: Buffer.from(bytes) })),
      );
      const packets = sources.flat();
      for (const [index, at, byte] of damage) packets[index % packets.length].bytes[at] = byte;
      const chunkAt = (_, index) => ({
        time: index * 14,
        bytes: hostile.stream.subarray(index * 188, index * 188 + 188),
      });
      sources.push(Array.from({ length: 106 }, chunkAt));
      const switches = order.map((to, index) => ({
        at: 150 + index * 220,
        to,
        old: index % 2 ? "drop" : "finish",
      }));
      expect(play(sources, switches).stream.length).toBeLessThan(2 * joined(sources.flat()).length);
    },
  );
});

test("a source that sends no keyframe goes on air in the end, and is reported as no clean start", () => {
  const backup = encode({ name: "b", ms: 13_500, groups: 1000, languages: [] });
  const main = encode({ name: "a", ms: 500, languages: [] });
  const { stream, reports } = play([main, backup], [{ at: 1000, to: 1, old: "drop" }]);
  expect(reports).toMatchObject([{ method: "splice", startsClean: false }]);
  expect(videoOf(take(stream)).at(-1).source).toBe("b");
});

test("another language needs new tables, and a missing one does not", () => {
  const sources = ["eng", "fra", ""].map((language) => encode({ name: "a", ms: 100, languages: [language] }));
  const [english, french, unnamed] = play(sources, []).feeds.map(({ layout }) => layout);
  expect(planSplice(english, french)).toMatchObject({ changes: [{ change: "described", pid: 257 }] });
  expect([planSplice(english, unnamed), planSplice(unnamed, french)]).toEqual(
    Array(2).fill({ method: "splice" }),
  );
});
