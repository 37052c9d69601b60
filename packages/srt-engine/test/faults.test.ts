import { startLossyProxy } from "@patchbay/test-support";
import { describe } from "vitest";
import { at, caller, listener, ports, test, udpIn, udpOut, until } from "./support/rig.ts";

/** A route from an SRT listener to a UDP sink, with a sender on air. */
async function contribution(rig, options) {
  const [input] = await ports(1);
  const sink = await rig.sink();
  const route = await rig.route([listener("in", input, options)], [udpOut("out", sink.port)]);
  const sender = await rig.srtSender(input);
  const feed = await rig.feed([sender.port]);
  await sink.gets(60);
  return { route, sink, sender, feed, input };
}

describe.concurrent("faults", () => {
  test("a receiver that stalls and one that vanishes cost the healthy one nothing", async ({
    rig,
    expect,
  }) => {
    const { route, viewer, output } = await rig.liveRoute();
    const [stalled, vanished] = await Promise.all([rig.srtReceiver(output), rig.srtReceiver(output)]);
    await Promise.all([stalled.gets(10), vanished.gets(10)]);
    stalled.process.kill("SIGSTOP");
    vanished.process.kill("SIGKILL");
    const suffering = () =>
      route.endpoint("out").connections.filter(({ srt }) => srt.stalled && srt.droppedPackets > 50);
    await until(() => suffering().length === 2);
    await route.hasPeers("out", 1);
    await viewer.gets(10);

    expect(viewer.breaks()).toEqual([]);
    expect(route.endpoint("out").connections).toMatchObject([{ srt: { stalled: false, droppedPackets: 0 } }]);
  });

  test("the drops of a stalled receiver are counted packet by packet", async ({ rig, expect }) => {
    const [input, output] = await ports(2);
    const route = await rig.route([udpIn("in", input)], [listener("out", output)]);
    const receiver = await rig.srtReceiver(output);
    await rig.feed([input], { burstMs: 200 });
    await receiver.gets(10);
    receiver.process.kill("SIGSTOP");

    // libsrt's own count is one for each burst of 20, which would not pass 25 before the link breaks.
    await expect.poll(() => route.endpoint("out").connections[0]?.srt.droppedPackets).toBeGreaterThan(100);
  });

  test("a dead receiver stays stalled when libsrt's drops shorten its queue", async ({ rig, expect }) => {
    const { route, viewer, feed, input } = await rig.liveRoute();
    const seen = [];
    rig.onFinished(rig.engine.subscribe(() => seen.push(route.endpoint("out")?.connections[0]?.srt.stalled)));
    viewer.process.kill("SIGKILL");
    await until(() => seen.includes(true));
    feed.to.clear();
    await rig.feed([input], { burstMs: 600 });
    await route.hasPeers("out", 0);

    expect(seen.slice(seen.indexOf(true))).not.toContain(false);
  });

  test("a caller destination finds its peer when that comes up, and again after it was down", async ({
    rig,
    expect,
  }) => {
    const [far] = await ports(1);
    const { route, viewer } = await rig.liveRoute([caller("far", far, { connectTimeoutMs: 500 })]);
    await until(() => route.endpoint("far").problem?.code === "no_answer");
    expect(route.endpoint("far").droppedPackets).toBe(0);
    async function servedPeer() {
      const peer = await rig.srtReceiver(far, "mode=listener");
      await peer.gets(30);
      expect(peer.breaks()).toEqual([]);
      return peer.process;
    }
    for (const signal of ["SIGKILL", "SIGINT"]) {
      const peer = await servedPeer();
      peer.kill(signal);
      await peer.exited;
    }

    // A peer that is back at once can be redialled between two packets, so the last one stays away until one is missed.
    const { droppedPackets } = route.endpoint("far");
    await until(() => route.endpoint("far").droppedPackets > droppedPackets);
    await servedPeer();
    await until(() => route.endpoint("far").problem === null);
    expect(viewer.breaks()).toEqual([]);
  });

  test("a sender that crashes and redials takes its own place at once", async ({ rig, expect }) => {
    const { route, sink, sender, feed, input } = await contribution(rig);
    const [crashed] = route.endpoint("in").connections;
    sender.process.kill("SIGKILL");
    feed.to.add((await rig.srtSender(input)).port);
    await until(() => route.endpoint("in").connections.some(({ id }) => id !== crashed.id));
    await sink.gets(30);

    // libsrt alone would hold the place for 5 s, and the log would say that the caller left.
    expect(route.events("log").map(({ message }) => message)).toContainEqual(
      expect.stringMatching(/was replaced/),
    );
    expect(route.endpoint("in")).toMatchObject({ refusals: [], problem: null });
    expect(sink.breaks().length).toBeLessThanOrEqual(1);
  });

  test("the last packets of a sender that closes cleanly arrive", async ({ rig, expect }) => {
    const { route, sink, sender, feed } = await contribution(rig, { latencyMs: 2000 });
    feed.to.clear();
    const last = feed.sent - 1;
    const held = sink.datagrams.length;
    await sink.gets(30);
    sender.process.kill("SIGINT");
    await route.reaches("in", "waiting");

    expect(sink.datagrams.length - held).toBeGreaterThan(100);
    expect(sink.numbers().at(-1)).toBe(last);
    expect(sink.breaks()).toEqual([]);
    expect(route.endpoint("in").problem.code).toBe("connection_lost");
  });

  test("a second SRT sender is refused and logged while the first is healthy", async ({ rig, expect }) => {
    const { route, sink, input } = await contribution(rig);
    const intruder = await rig.srtSender(input);
    await rig.feed([intruder.port], { encoder: 1 });
    await intruder.process.exited;
    await sink.gets(30);

    expect(sink.chunks().filter(({ encoder }) => encoder !== 0)).toEqual([]);
    expect(sink.breaks()).toEqual([]);
    expect(route.endpoint("in").refusals).toMatchObject([{ address: "127.0.0.1", reason: "source_busy" }]);
    expect(route.events("log").at(-1)).toMatchObject({
      level: "WARN",
      category: "srt_access",
      endpointId: "in",
    });
  });

  test("a second UDP sender is not heard until the first stops", async ({ rig, expect }) => {
    const { route, viewer, feed, input } = await rig.liveRoute();
    await rig.feed([input], { encoder: 1 });
    await until(() => route.endpoint("in").droppedPackets > 20);
    expect(viewer.breaks()).toEqual([]);
    expect(route.endpoint("in").refusals).toMatchObject([{ reason: "source_busy" }]);

    feed.to.clear();
    await until(() => viewer.chunks().at(-1).encoder === 1);
  });

  test("5% loss at a round trip of 20 ms is fully recovered, in and out", async ({ rig, expect }) => {
    const [input, output] = await ports(2);
    // Room for a proxy that is held up on a busy machine. The benchmark repeats this at 120 ms.
    const latency = { latencyMs: 1500 };
    const route = await rig.route([listener("in", input, latency)], [listener("out", output, latency)]);
    const proxies = await Promise.all(
      [input, output].map((to) => startLossyProxy({ to, delayMs: 10, onFinished: rig.onFinished })),
    );
    const viewer = await rig.srtReceiver(proxies[1].port);
    await rig.feed([(await rig.srtSender(proxies[0].port)).port]);
    await viewer.gets(10);
    for (const proxy of proxies) proxy.set({ loss: 0.05 });
    await viewer.gets(500);

    expect(viewer.breaks()).toEqual([]);
    for (const id of ["in", "out"]) {
      const { srt } = route.endpoint(id).connections[0];
      expect(srt.droppedPackets).toBe(0);
      expect(Math.min(srt.lostPackets, srt.retransmittedPackets, srt.nacks)).toBeGreaterThan(5);
      expect(srt.rttMs).toBeGreaterThan(18);
    }
  });

  test("loss that is not recovered is counted exactly", async ({ rig, expect }) => {
    const [input] = await ports(1);
    const sink = await rig.sink();
    const route = await rig.route([listener("in", input)], [udpOut("out", sink.port)]);
    const proxy = await startLossyProxy({ to: input, delayMs: 100, onFinished: rig.onFinished });
    await rig.feed([(await rig.srtSender(proxy.port)).port]);
    await sink.gets(100);
    proxy.set({ loss: 0.2 });
    await until(() => sink.breaks().length > 5);
    proxy.set({ loss: 0 });
    await sink.gets(50);

    const missing = sink.breaks().reduce((sum, [before, after]) => sum + after - before - 1, 0);
    await expect.poll(() => route.endpoint("in").connections[0].srt.droppedPackets).toBe(missing);
  });

  test.for([listener, udpIn])(
    "a port in use fails the route until it is free (%#)",
    async (source, { rig, expect }) => {
      const [port] = await ports(1);
      const holder = await rig.route([udpIn("in", port)], []);
      const route = await rig.route([source("in", port)], []);
      const message = `UDP port 127.0.0.1:${port} is already in use.`;
      expect(route.first).toMatchObject({
        status: "failed",
        sources: [{ problem: { code: "port_in_use", message } }],
      });
      expect(route.events("status").at(-1)).toMatchObject({ to: "failed", cause: message });

      await rig.engine.removeRoute(holder.id);
      await route.reaches("in", "waiting");
      expect(route.snapshot()).toMatchObject({ status: "starting", sources: [{ problem: null }] });
    },
  );

  test("a destination that cannot bind leaves the route on air", async ({ rig, expect }) => {
    const taken = await rig.sink();
    const { route } = await rig.liveRoute([
      listener("taken", taken.port),
      udpOut("v6", 0, { peer: at(taken.port, "::1"), bind: { host: "127.0.0.1" } }),
    ]);

    expect(route.endpoint("taken")).toMatchObject({ state: "failed", problem: { code: "port_in_use" } });
    expect(route.endpoint("v6").problem.message).toBe(
      "::1 has no IPv4 address, which the local address needs.",
    );
    await until(() => route.endpoint("v6").droppedPackets > 0 && route.snapshot().status === "processing");
  });

  test("a stopped route's ports are free at once, for any use", async ({ rig, expect }) => {
    const { route, input } = await contribution(rig);
    await rig.engine.removeRoute(route.id);
    expect(route.snapshot()).toBeUndefined();
    expect(route.events("status").at(-1)).toMatchObject({ from: "processing", to: null });

    for (const source of [udpIn, listener, udpIn]) {
      const next = await rig.route([source("in", input)], []);
      expect(next.first.sources).toMatchObject([{ state: "waiting", problem: null }]);
      await rig.engine.removeRoute(next.id);
    }
    const sink = await rig.sink();
    await rig.route([listener("in", input)], [udpOut("out", sink.port)]);
    await rig.feed([(await rig.srtSender(input)).port]);
    await sink.gets(10);
  });

  test("a caller source redials a link that stays up without media", async ({ rig, expect }) => {
    const { route: upstream, feed, output } = await rig.liveRoute();
    const route = await rig.route([caller("in", output)], []);
    await route.reaches("in", "flowing");
    const [silent] = route.endpoint("in").connections;
    feed.to.clear();

    await until(() => route.endpoint("in").connections.some(({ id }) => id !== silent.id));
    await upstream.hasPeers("out", 2);
    expect(route.snapshot().status).toBe("reconnecting");
  });

  test("endpoints that were told not to come back end", async ({ rig, expect }) => {
    const { route, sender, input } = await contribution(rig, { keepListening: false });
    sender.process.kill("SIGINT");
    await route.reaches("in", "ended");
    const once = await rig.route([caller("in", input, { autoReconnect: false, connectTimeoutMs: 300 })], []);
    await once.reaches("in", "ended");

    expect(once.snapshot()).toMatchObject({
      status: "failed",
      sources: [{ problem: { code: "no_answer" } }],
    });
    await route.edit({ sources: [listener("in", input)] });
    expect(route.endpoint("in").state).toBe("waiting");
  });
});
