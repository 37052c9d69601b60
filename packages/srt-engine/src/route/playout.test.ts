import { numberedChunk } from "@patchbay/test-support";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Playout } from "./playout.ts";
import { ReplayBuffer } from "./replay-buffer.ts";

const STEP_MS = 10;
const NULL_CHUNK = Buffer.concat(
  Array(7).fill(Buffer.from([0x47, 0x1f, 0xff, 0x10, ...Array(184).fill(0xff)])),
);
const padded = (number) => (number % 40 < 25 ? NULL_CHUNK : numberedChunk(number));
const streamOf = (content, chunks) =>
  Buffer.concat(Array.from({ length: chunks }, (_, number) => content(number)));

/** Two sources and a playout. `deliveries[n](step)` gives the chunks that source n delivers at that step. */
function play(deliveries, switchSteps, { steps = 600, thresholdMs = 100 } = {}) {
  const buffers = deliveries.map(() => new ReplayBuffer());
  for (const buffer of buffers) buffer.keep(3300);
  const sent = [];
  const cuts = [];
  let now = 0;
  let active = 0;
  const playout = new Playout((bytes, time) => sent.push({ bytes: Buffer.from(bytes), time, now }));
  const cutTo = (index) => playout.cutTo(buffers[index], { now, thresholdMs, slackMs: 120, isLive: true });
  cutTo(0);
  for (let step = 0; step < steps; step++) {
    now = step * STEP_MS;
    for (const [index, buffer] of buffers.entries()) {
      for (const chunk of deliveries[index](step)) {
        buffer.append(chunk, now);
        if (index === active) playout.forward(chunk, now);
      }
    }
    if (switchSteps.includes(step)) {
      active = 1 - active;
      cuts.push(cutTo(active));
    }
    playout.advance(now);
  }
  return { sent, cuts, bytes: Buffer.concat(sent.map(({ bytes }) => bytes)) };
}

const steady =
  (content, lag = 0) =>
  (step) =>
    step >= lag ? [content(step - lag)] : [];
const until = (last, delivery) => (step) => (step <= last ? delivery(step) : []);

test("any switches between skewed copies of a stream give that stream", () => {
  const lag = fc.nat(60);
  const switchSteps = fc.uniqueArray(fc.integer({ min: 150, max: 400 }), { minLength: 1, maxLength: 6 });
  const contents = fc.constantFrom(numberedChunk, padded);
  const property = fc.property(
    lag,
    lag,
    switchSteps,
    contents,
    fc.nat(6),
    (lagA, lagB, steps, content, cutAt) => {
      // The second source may also cut its datagrams elsewhere.
      const recut = (step) =>
        steady(
          content,
          lagB,
        )(step)
          .flatMap((chunk) => [chunk.subarray(0, cutAt * 188), chunk.subarray(cutAt * 188)])
          .filter(({ length }) => length > 0);
      const { bytes, sent, cuts } = play([steady(content, lagA), recut], steps);

      expect(cuts.map(({ seamless }) => seamless)).toEqual(steps.map(() => true));
      expect(bytes.equals(streamOf(content, 600 - (steps.length % 2 ? lagB : lagA)))).toBe(true);
      expect(sent.every(({ time }, index) => index === 0 || time >= sent[index - 1].time)).toBe(true);
    },
  );
  fc.assert(property, { seed: 5, numRuns: 40 });
});

test("a gap within the outputs' latency is hidden, and the packets keep their times", () => {
  const { sent, cuts } = play([until(200, steady(numberedChunk)), steady(numberedChunk)], [211]);

  expect(cuts).toEqual([{ gapMs: 110, stallMs: 10, seamless: true, lostPackets: 0, isSameStream: true }]);
  expect(sent.map(({ time }) => time)).toEqual(Array.from({ length: 600 }, (_, step) => step * STEP_MS));
});

test("a long replay is paced, and no packet is old enough for libsrt to drop", () => {
  const deliveries = [until(200, steady(numberedChunk)), steady(numberedChunk)];
  const { sent, cuts, bytes } = play(deliveries, [320], { thresholdMs: 800 });

  expect(cuts).toEqual([{ gapMs: 1200, stallMs: 1080, seamless: true, lostPackets: 0, isSameStream: true }]);
  expect(bytes.equals(streamOf(numberedChunk, 600))).toBe(true);
  expect(Math.max(...sent.map(({ now, time }) => now - time))).toBe(800);
  expect(sent.filter(({ now }) => now === 3210)).toHaveLength(4);
});

test("a standby that lags is waited for, and its lag is a stall that no latency hides", () => {
  const { cuts, sent } = play([until(300, steady(numberedChunk)), steady(numberedChunk, 60)], [311]);

  expect(sent[301]).toEqual({ bytes: numberedChunk(301), time: 3610, now: 3610 });
  // The stall is foretold from the pace of the last chunks.
  expect(Math.abs(cuts[0].stallMs - 610)).toBeLessThanOrEqual(2 * STEP_MS);
});

test("a standby that lags by more than 800 ms goes on air at once", () => {
  const { cuts, sent } = play([until(300, steady(numberedChunk)), steady(numberedChunk, 250)], [311]);

  expect(cuts).toEqual([{ gapMs: 110, stallMs: 110, seamless: false, lostPackets: 0, isSameStream: true }]);
  expect(sent[301]).toEqual({ bytes: numberedChunk(62), time: 3120, now: 3120 });
});

test("a standby that matched by chance and then slows down is not waited for", () => {
  const slowing = (step) => (step > 311 && step % 20 !== 0 ? [] : steady(numberedChunk, 70)(step));
  const { sent } = play([until(300, steady(numberedChunk)), slowing], [311]);

  expect(sent[301].now).toBe(4400);
});

test("a source that lost packets as it died is still joined", () => {
  const dying = (step) => (step > 200 || step === 199 ? [] : [numberedChunk(step)]);
  expect(play([dying, steady(numberedChunk)], [211]).cuts).toMatchObject([{ seamless: true }]);
});

test("a source that turned to padding is joined where its content ended", () => {
  const { cuts, sent } = play(
    [(step) => [step > 200 ? NULL_CHUNK : numberedChunk(step)], steady(numberedChunk)],
    [250],
  );
  const content = sent.map(({ bytes }) => bytes).filter((bytes) => !bytes.equals(NULL_CHUNK));

  expect(cuts).toMatchObject([{ gapMs: 500, stallMs: 380, seamless: true }]);
  expect(Buffer.concat(content).equals(streamOf(numberedChunk, 600))).toBe(true);
});

test.for([
  ["another encoder", numberedChunk, (number) => numberedChunk(number, 1)],
  ["nothing but padding", () => NULL_CHUNK, () => NULL_CHUNK],
  ["a short loop", (number) => numberedChunk(number % 16), (number) => numberedChunk(number % 16)],
])("with %s, the switch is a plain cut", ([, first, second]) => {
  const { cuts, sent } = play([until(200, steady(first)), steady(second)], [211]);

  expect(cuts).toEqual([
    { gapMs: 110, stallMs: 110, seamless: false, lostPackets: null, isSameStream: false },
  ]);
  expect(sent[201]).toEqual({ bytes: second(212), time: 2120, now: 2120 });
});
