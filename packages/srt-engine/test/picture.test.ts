import { encodeWith } from "@patchbay/test-support/encoders";
import { beforeAll, describe } from "vitest";
import { checksumsOf, liveEncoder, replay, watch } from "./support/encoders.ts";
import { ports, test, udpIn, udpOut, until } from "./support/rig.ts";

const DEFAULTS = { switchAfterMs: 500, cooldownMs: 10_000, primaryStableMs: 15_000 };
/** The backup's keyframe interval, and a frame for where the cut falls. */
const KEYFRAME_MS = 1000 + 40;
const UNBROKEN = { pids: [256, 257], continuityErrors: 0, stepsBack: 0 };
let clips = [];
let originals = [];

beforeAll(async () => {
  clips = await Promise.all(["ffmpeg", "gstreamer"].map((make) => encodeWith(make, { seconds: 30 })));
  originals = await Promise.all(clips.map(checksumsOf));
});

/** ffmpeg's stream on air from "a", and GStreamer's standing by at "b". */
async function onAir(
  rig,
  { failover, start = (index, port) => replay(rig, clips[index], port), ...spec } = {},
) {
  const inputs = await ports(2);
  const sink = await rig.sink();
  const sources = [udpIn("a", inputs[0]), udpIn("b", inputs[1])];
  const route = await rig.route(sources, [udpOut("out", sink.port)], { ...DEFAULTS, ...failover });
  await route.edit(spec);
  const main = await start(0, inputs[0]);
  await sink.gets(1);
  const backup = await start(1, inputs[1]);
  await until(() => route.endpoint("b").switchPlan?.method !== "cut" && route.endpoint("b").bytes > 40_000);
  /** Waits for the switch with this number, and for some pictures after it. */
  async function switched(count) {
    await until(() => route.events("switch").length >= count);
    await sink.gets(30);
    return route.events("switch")[count - 1];
  }
  return { route, sink, main, backup, switched };
}

describe.concurrent("the picture between two makes of encoder", () => {
  test("survives a frozen encoder, and then a killed one", async ({ rig, expect }) => {
    const start = (index, port) => liveEncoder(rig, ["ffmpeg", "gstreamer"][index], port);
    // A busy machine may hold a live encoder up for longer than the default allows.
    const { route, sink, main, backup, switched } = await onAir(rig, {
      start,
      failover: { switchAfterMs: 1500 },
    });
    main.process.kill("SIGSTOP");
    await switched(1);
    main.process.kill("SIGCONT");
    const { bytes } = route.endpoint("a");
    await until(() => route.endpoint("a").bytes > bytes + 150_000);
    backup.process.kill("SIGKILL");
    await switched(2);
    const stream = sink.bytes();
    const seen = await watch(stream, await Promise.all([main.sent(), backup.sent()].map(checksumsOf)));

    expect(seen).toMatchObject({ ...UNBROKEN, makers: [0, 1, 0] });
    expect(Math.max(seen.damaged, seen.missedByGStreamer)).toBeLessThanOrEqual(2);
    expect(route.events("switch")).toMatchObject(Array(2).fill({ reason: "zero_bitrate", method: "splice" }));
  });

  test.for([
    ["dies", "zero_bitrate", { keeps: () => false }],
    ["sends only padding", "no_media", { blanks: () => true }],
    ["loses its picture", "missing_track", { blanks: (pid) => pid === 256 }],
  ])(
    "is back within the threshold and a keyframe interval when the main %s",
    async ([, reason, fault], { rig, expect }) => {
      const { route, sink, main, switched } = await onAir(rig);
      expect(route.endpoint("b").switchPlan).toEqual({ method: "splice", hasOpenGops: false });
      const faultAt = Date.now();
      Object.assign(main, fault);
      const event = await switched(1);
      const seen = await watch(sink.bytes(), originals);

      expect(seen).toMatchObject({ ...UNBROKEN, makers: [0, 1] });
      expect(Math.max(seen.damaged, seen.missedByGStreamer)).toBeLessThanOrEqual(1);
      expect(event).toMatchObject({ toSourceId: "b", reason, method: "splice" });
      expect(event.pictureGapMs).toBeGreaterThanOrEqual((seen.gapsMs[0] ?? 0) - 41);
      // However early the replay finds a keyframe, a UDP taker has waited out the threshold.
      if (reason !== "missing_track") expect(event.pictureGapMs).toBeGreaterThanOrEqual(500);
      // Counted from the switch, since how soon a busy machine gets round to that is for the benchmark to say.
      expect(event.pictureGapMs).toBeLessThanOrEqual(event.at - faultAt + KEYFRAME_MS);
    },
  );

  test("has no gap and no damaged frame over switches by hand", async ({ rig, expect }) => {
    // A busy machine may hold these senders up, which must not look like their death.
    const { route, sink, switched } = await onAir(rig, { failover: { switchAfterMs: 5000 } });
    for (const [index, to] of ["b", "a", "b"].entries()) {
      await rig.engine.switchSource(route.id, to);
      expect(await switched(index + 1)).toMatchObject({
        reason: "manual",
        method: "splice",
        pictureGapMs: 0,
      });
    }
    const seen = await watch(sink.bytes(), originals);

    expect(seen).toMatchObject({ ...UNBROKEN, makers: [0, 1, 0, 1], damaged: 0, gapsMs: [] });
    expect(seen.missedByGStreamer).toBeLessThanOrEqual(1);
    expect(route.events("status").map(({ to }) => to)).toEqual(["starting", "processing"]);
  });

  test("leaves a main that loses 30%, and returns to none that is sick", async ({ rig, expect }) => {
    const { route, sink, main, switched } = await onAir(rig, {
      failover: { mode: "active", cooldownMs: 0, primaryStableMs: 300 },
    });
    let count = 0;
    main.keeps = () => ++count % 10 > 2;
    expect(await switched(1)).toMatchObject({ reason: "damaged", toSourceId: "b" });
    await sink.gets(30);
    expect(route.endpoint("a").verdict).toBe("damaged");
    main.blanks = () => true;
    await until(() => route.endpoint("a").verdict === "no_media");
    await sink.gets(30);

    expect(route.events("switch")).toHaveLength(1);
    expect(route.snapshot().status).toBe("processing");
  });

  test("is the backup's own bytes with splice off", async ({ rig, expect }) => {
    const { sink, main, switched } = await onAir(rig, { splice: "off" });
    main.keeps = () => false;

    expect(await switched(1)).toMatchObject({ method: "cut", pictureGapMs: null });
    expect(clips[1].includes(Buffer.concat(sink.datagrams.slice(-25)))).toBe(true);
  });

  test("is the main's own bytes after a switch to a dead source was undone", async ({ rig, expect }) => {
    const { route, sink, backup, switched } = await onAir(rig);
    backup.keeps = () => false;
    await until(() => route.endpoint("b").verdict === "silent");
    await rig.engine.switchSource(route.id, "b");

    expect(await switched(2)).toMatchObject({ toSourceId: "a" });
    expect(clips[0].indexOf(sink.bytes())).toBe(0);
  });

  test("runs through a test signal and a slate, which count as an outage", async ({ rig, expect }) => {
    const { route, sink, main, backup, switched } = await onAir(rig, { slate: true });
    const slate = await encodeWith("gstreamer", { seconds: 1 });
    await expect(rig.engine.setSlate(route.id, { id: "bad", bytes: Buffer.alloc(999) })).rejects.toThrow(
      "no transport stream",
    );
    await rig.engine.setSlate(route.id, { id: "ball", bytes: slate });
    for (const sender of [main, backup]) sender.blanks = () => true;
    await until(() => route.snapshot().slate.onAir);
    expect(route.snapshot().status).toBe("reconnecting");
    await sink.gets(90);
    const signal = rig.engine.inject(route.id);
    signal.end(clips[0].subarray(0, 188 * 40));
    await sink.gets(60);
    backup.blanks = () => false;
    const event = await switched(1);
    await until(() => route.snapshot().status === "processing");

    expect(route.snapshot().slate).toEqual({ id: "ball", onAir: false });
    expect(event.pictureGapMs).toBeGreaterThan(1000);
    expect(route.events("status").at(-2).cause).toBe(
      "The sender keeps sending, but no audio or video advances. The slate is on air.",
    );
    const seen = await watch(sink.bytes(), originals);
    expect(seen).toMatchObject(UNBROKEN);
    expect(seen.makers.at(-1)).toBe(1);
  });
});
