import { describe } from "vitest";
import { listener, ports, test, udpIn, udpOut, until } from "./support/rig.ts";

/** A route whose primary is on air, with a standby, an SRT viewer and a UDP one. */
async function onAir(rig, failover, { protocol = "udp", backupBehind = 0, backupEncoder = 0, burstMs } = {}) {
  const [a, b, output] = await ports(3);
  const source = protocol === "srt" ? listener : udpIn;
  const copy = await rig.sink();
  const destinations = [listener("out", output), udpOut("copy", copy.port)];
  const route = await rig.route([source("a", a), source("b", b)], destinations, failover);
  const viewer = await rig.srtReceiver(output);
  await route.hasPeers("out", 1);
  const [primary, backup] = await Promise.all(
    [a, b].map((port) => (protocol === "srt" ? rig.srtSender(port) : { port })),
  );
  const feed = await rig.feed([primary.port], { burstMs });
  feed.behind.set(backupBehind < 0 ? primary.port : backup.port, Math.abs(backupBehind));
  await viewer.gets(1);
  if (backupEncoder) await rig.feed([backup.port], { encoder: backupEncoder });
  else feed.to.add(backup.port);
  await route.reaches("b", "flowing");
  await viewer.gets(100);
  const connectionId = route.endpoint("out").connections[0].id;
  return {
    route,
    feed,
    primary,
    backup,
    viewer,
    copy,
    /** Waits for the switch with this number, and for the viewers to be well past it. */
    async switched(count) {
      await until(() => route.events("switch").length >= count);
      await viewer.gets(130);
      return route.events("switch")[count - 1];
    },
    viewerStayed: () => route.endpoint("out").connections[0]?.id === connectionId,
  };
}

describe.concurrent("failover", () => {
  test.for([
    { protocol: "srt", switchAfterMs: 300 },
    { protocol: "srt", switchAfterMs: 800 },
    { protocol: "udp", switchAfterMs: 100 },
    { protocol: "udp", switchAfterMs: 800 },
    { protocol: "udp", switchAfterMs: 100, backupBehind: 60 },
    { protocol: "udp", switchAfterMs: 100, backupBehind: -60 },
  ])(
    "identical sources switch and return with no packet lost or repeated: %j",
    async ({ switchAfterMs, ...options }, { rig, expect }) => {
      const air = await onAir(rig, { mode: "active", switchAfterMs, primaryStableMs: 700 }, options);
      air.feed.to.delete(air.primary.port);
      const away = await air.switched(1);
      air.feed.to.add(air.primary.port);
      const back = await air.switched(2);

      const clean = { seamless: true, lostPackets: 0 };
      expect(away).toMatchObject({ fromSourceId: "a", toSourceId: "b", reason: "zero_bitrate", ...clean });
      expect(back).toMatchObject({
        fromSourceId: "b",
        toSourceId: "a",
        reason: "primary_recovered",
        ...clean,
      });
      expect(away.gapMs).toBeGreaterThanOrEqual(switchAfterMs);
      expect(away.stallMs).toBeGreaterThanOrEqual(switchAfterMs);
      expect([air.viewer.breaks(), air.copy.breaks()]).toEqual([[], []]);
      expect(air.viewerStayed()).toBe(true);
    },
  );

  test("a killed sender is replaced by the standby, and a passive route stays there", async ({
    rig,
    expect,
  }) => {
    const air = await onAir(rig, { mode: "passive" }, { protocol: "srt" });
    air.primary.process.kill("SIGKILL");
    await air.switched(1);
    air.feed.to.add((await rig.srtSender(air.route.spec().sources[0].bind.port)).port);
    await air.route.reaches("a", "flowing");
    await air.viewer.gets(100);

    expect(air.route.events("switch")).toHaveLength(1);
    expect(air.route.snapshot()).toMatchObject({ activeSourceId: "b", status: "processing" });
    expect(air.viewer.breaks()).toEqual([]);
  });

  test("above 800 ms the route cuts to live, and counts exactly what it skipped", async ({ rig, expect }) => {
    const air = await onAir(rig, { switchAfterMs: 1200 });
    air.feed.to.delete(air.primary.port);
    const event = await air.switched(1);

    const [[before, after], ...others] = air.viewer.breaks();
    expect(others).toEqual([]);
    expect(event).toMatchObject({ seamless: false, lostPackets: after - before - 1, stallMs: event.gapMs });
    expect(event.lostPackets).toBeGreaterThan(100);
    expect(air.viewerStayed()).toBe(true);
  });

  test("a standby that lags by seconds goes on air without a wait", async ({ rig, expect }) => {
    const air = await onAir(rig, {}, { backupBehind: 180 });
    air.feed.to.delete(air.primary.port);

    expect(await air.switched(1)).toMatchObject({ seamless: false, lostPackets: 0 });
    const [[before, after]] = air.viewer.breaks();
    expect(after).toBeLessThan(before);
  });

  test("disabled never switches by itself, and a manual switch ignores the cooldown", async ({
    rig,
    expect,
  }) => {
    const air = await onAir(
      rig,
      { mode: "disabled", switchAfterMs: 100, cooldownMs: 60_000 },
      { backupBehind: 20 },
    );
    for (const to of ["b", "a", "b", "a"]) {
      expect(await rig.engine.switchSource(air.route.id, to)).toMatchObject({ activeSourceId: to });
      await air.viewer.gets(to === "a" ? 30 : 1);
    }
    air.feed.to.delete(air.primary.port);
    await until(() => air.route.snapshot().status === "reconnecting");

    expect(air.viewer.breaks()).toEqual([]);
    expect(air.route.events("switch")).toMatchObject(Array(4).fill({ reason: "manual", seamless: true }));
    expect(air.route.events("status").at(-1)).toMatchObject({
      from: "processing",
      cause: "The sender fell silent.",
    });
    await expect(rig.engine.switchSource(air.route.id, "c")).rejects.toThrow("has no running source c");
  });

  test("the cooldown holds back a return, but never holds a dead source", async ({ rig, expect }) => {
    const air = await onAir(rig, { mode: "active", switchAfterMs: 200, cooldownMs: 60_000 });
    air.feed.to.delete(air.primary.port);
    await air.switched(1);
    air.feed.to.add(air.primary.port);
    await air.viewer.gets(100);
    expect(air.route.snapshot().activeSourceId).toBe("b");

    air.feed.to.delete(air.backup.port);
    expect(await air.switched(2)).toMatchObject({ toSourceId: "a", reason: "zero_bitrate" });
    expect(air.viewer.breaks()).toEqual([]);
  });

  test("removing the active source hands over without loss", async ({ rig, expect }) => {
    const air = await onAir(rig, {}, { backupBehind: -30 });
    await air.route.edit({ sources: air.route.spec().sources.slice(1) });

    expect(await air.switched(1)).toMatchObject({ toSourceId: "b", seamless: true });
    expect([air.viewer.breaks(), air.copy.breaks()]).toEqual([[], []]);
  });

  test("a bursty source keeps the air against a steady standby", async ({ rig, expect }) => {
    const air = await onAir(rig, { switchAfterMs: 100 }, { burstMs: 380, backupEncoder: 1 });
    await air.viewer.gets(400);

    expect(air.route.events("switch")).toEqual([]);
    expect(air.route.events("status").map(({ to }) => to)).toEqual(["starting", "processing"]);
  });

  test("a standby goes on air when the primary never comes", async ({ rig, expect }) => {
    const [a, b] = await ports(2);
    const sink = await rig.sink();
    const route = await rig.route([listener("a", a), udpIn("b", b)], [udpOut("out", sink.port)]);
    await rig.feed([b]);
    await sink.gets(10);

    await until(() => route.events("switch").length > 0);
    expect(route.events("switch")).toMatchObject([
      { toSourceId: "b", reason: "reconnecting", lostPackets: null },
    ]);
  });

  test("between two encoders the cut is on a packet boundary, and ffmpeg decodes on", async ({
    rig,
    expect,
  }) => {
    const [a, b, output] = await ports(3);
    const copy = await rig.sink();
    const route = await rig.route(
      [udpIn("a", a), udpIn("b", b)],
      [listener("out", output), udpOut("copy", copy.port)],
    );
    // Without pkt_size, ffmpeg's datagrams of 1472 bytes end in the middle of packets.
    const encoder = (port, video) => rig.encoder(`udp://127.0.0.1:${port}`, video);
    const primary = encoder(a, "testsrc2=size=320x180");
    await route.reaches("a", "flowing");
    encoder(b, "color=white:size=320x180");
    const decode = `-v error -analyzeduration 700000 -i srt://127.0.0.1:${output} -an -fps_mode passthrough -s 1x1`;
    const decoder = rig.program(
      "ffmpeg",
      `${decode} -pix_fmt gray -flush_packets 1 -f rawvideo -`.split(" "),
    );
    const brightness = [];
    decoder.stdout.on("data", (frames) => brightness.push(...frames));
    await route.reaches("b", "flowing");
    await until(() => brightness.length > 10);
    primary.kill("SIGKILL");
    await until(() => brightness.filter((value) => value > 240).length > 25);

    expect(brightness[0]).toBeLessThan(200);
    expect(route.events("switch")).toMatchObject([{ toSourceId: "b", seamless: false, lostPackets: null }]);
    const bytes = copy.bytes();
    expect(new Set(bytes.filter((_, index) => index % 188 === 0))).toEqual(new Set([0x47]));
  });
});
