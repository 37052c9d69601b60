import { expect, test } from "vitest";
import { SegmentWindow } from "./segment-window.ts";
import { PLAYLIST } from "./status.ts";

const segment = (fields = {}) => ({
  bytes: Buffer.of(1),
  durationMs: 2000,
  startedAt: 0,
  isBreak: false,
  ...fields,
});

/** Each listed segment with the number of its discontinuity, as a player works it out. */
function listed(window) {
  const playlist = window.get(PLAYLIST).body.toString();
  let breaks = Number(/DISCONTINUITY-SEQUENCE:(\d+)/.exec(playlist)[1]);
  let number = Number(/MEDIA-SEQUENCE:(\d+)/.exec(playlist)[1]);
  return playlist.split("\n").flatMap((line) => {
    if (line === "#EXT-X-DISCONTINUITY") breaks++;
    return line.endsWith(".ts") ? [{ name: line, number: number++, breaks }] : [];
  });
}

test("as the window slides, a segment keeps its numbers, and stays a while after it is listed", () => {
  const [window, seen] = [new SegmentWindow(), new Map()];
  let before = [];
  for (let index = 0; index < 60; index++) {
    window.add(segment({ isBreak: index % 7 === 0 }));
    for (const one of listed(window)) {
      expect(one).toEqual(seen.get(one.name) ?? one);
      seen.set(one.name, one);
    }
    if (index > 16) for (const { name } of before) expect(window.get(name)).toBeDefined();
    before = listed(window);
  }
  expect([seen.size, before.length, before.at(-1).breaks]).toEqual([60, 13, 8]);
});

test("memory is bounded, whatever the bitrate", () => {
  const window = new SegmentWindow();
  const bytes = Buffer.allocUnsafe(40e6);
  for (let index = 0; index < 10; index++) window.add(segment({ bytes }));
  expect([window.count, listed(window).length]).toEqual([3, 3]);
});
