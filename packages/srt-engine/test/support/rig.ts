import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { breaksIn, freeUdpPort, numberedChunk, readNumberedChunks } from "@patchbay/test-support";
import { test as base, vi } from "vitest";
import { startEngine } from "../../src/index.ts";

const LOOPBACK = "127.0.0.1";
export const PASSPHRASE = "correct-horse-battery";
const CHUNK_MS = 10;
const FAILOVER = { mode: "passive", switchAfterMs: 500, cooldownMs: 0, primaryStableMs: 0 };

export const at = (port, host = LOOPBACK) => ({ host, port });
export const listener = (id, port, more = {}) => ({
  id,
  protocol: "srt",
  mode: "listener",
  bind: at(port),
  ...more,
});
export const caller = (id, port, more = {}) => ({
  id,
  protocol: "srt",
  mode: "caller",
  peer: at(port),
  ...more,
});
export const udpIn = (id, port, more = {}) => ({ id, protocol: "udp", bind: at(port), ...more });
export const udpOut = (id, port, more = {}) => ({ id, protocol: "udp", peer: at(port), ...more });
export const ports = (count) => Promise.all(Array.from({ length: count }, freeUdpPort));
export const until = (condition) => vi.waitUntil(condition, { timeout: 25_000, interval: 10 });

/** Real peers for one test. Tests run concurrently, so each rig keeps its own list of what to close. */
export class Rig {
  #cleanUps = [];
  #encoders = 0;

  constructor(engine) {
    this.engine = engine;
  }

  onFinished = (cleanUp) => void this.#cleanUps.push(cleanUp);

  async close() {
    for (const cleanUp of this.#cleanUps.reverse()) await cleanUp();
  }

  async route(sources, destinations, failover = {}) {
    const { engine } = this;
    const id = randomUUID();
    const events = [];
    this.onFinished(engine.subscribe((event) => event.routeId === id && events.push(event)));
    this.onFinished(() => engine.removeRoute(id));
    const snapshot = () => engine.snapshot(id);
    const endpoint = (name) => [...snapshot().sources, ...snapshot().destinations].find((e) => e.id === name);
    let spec = { id, sources, destinations, failover: { ...FAILOVER, ...failover } };
    return {
      id,
      first: await engine.setRoute(spec),
      spec: () => spec,
      snapshot,
      endpoint,
      events: (type) => events.filter((event) => event.type === type),
      reaches: (name, ...states) => until(() => states.includes(endpoint(name).state)),
      hasPeers: (name, count) => until(() => endpoint(name).connections.length === count),
      edit(changes) {
        spec = { ...spec, ...changes };
        return engine.setRoute(spec);
      },
    };
  }

  program(command, args) {
    const child = spawn(command, args, { stdio: ["ignore", "pipe", "ignore"] });
    const exited = once(child, "close");
    this.onFinished(() => child.kill("SIGKILL") && exited);
    return Object.assign(child, { exited });
  }

  /** ffmpeg, live, for at most a minute. Without `video` it sends audio alone. */
  encoder(url, video) {
    // Two encoders of one tone would now and then send the same bytes.
    const tone = `sine=${440 + 100 * this.#encoders++}`;
    const picture = `-re -f lavfi -i ${video} -c:v libx264 -preset ultrafast -tune zerolatency -threads 1 -g 12`;
    const args = `-nostdin -v error -re -f lavfi -i ${tone} ${video ? picture : ""} -t 60 -c:a aac -f mpegts ${url}`;
    return this.program("ffmpeg", args.split(/ +/));
  }

  async socket({ port = 0, host = LOOPBACK } = {}) {
    const socket = createSocket({ type: host.includes(":") ? "udp6" : "udp4", recvBufferSize: 4 << 20 });
    await once(socket.bind(port, host), "listening");
    this.onFinished(() => socket.close());
    return socket;
  }

  /** An encoder: a numbered chunk every 10 ms to each port in `to`, which may change at any time. */
  async feed(targets, { encoder = 0, host = LOOPBACK, burstMs = CHUNK_MS } = {}) {
    const socket = await this.socket({ host });
    const start = performance.now();
    const feed = { to: new Set(targets), sent: 0, behind: new Map() };
    const timer = setInterval(() => {
      for (; feed.sent < (performance.now() - start) / CHUNK_MS; feed.sent++) {
        for (const port of feed.to) {
          const number = feed.sent - (feed.behind.get(port) ?? 0);
          if (number >= 0) socket.send(numberedChunk(number, encoder), port, host);
        }
      }
    }, burstMs);
    this.onFinished(() => clearInterval(timer));
    return feed;
  }

  /** A UDP receiver, which checks every byte of the chunks that it is asked about. */
  async sink(host = LOOPBACK) {
    const port = await freeUdpPort();
    const datagrams = [];
    (await this.socket({ port, host })).on("message", (data) => datagrams.push(data));
    const chunks = () => readNumberedChunks(Buffer.concat(datagrams));
    const numbers = () => chunks().map(({ number }) => number);
    return {
      port,
      datagrams,
      chunks,
      numbers,
      breaks: () => breaksIn(numbers()),
      bytes: () => Buffer.concat(datagrams),
      /** Waits for so many more datagrams. */
      gets(count) {
        const wanted = datagrams.length + count;
        return until(() => datagrams.length >= wanted);
      },
    };
  }

  /** A route on air from a UDP feed, with a healthy SRT viewer whose stream must stay whole. */
  async liveRoute(destinations = [], options = {}) {
    const [input, output] = await ports(2);
    const route = await this.route([udpIn("in", input)], [listener("out", output, options), ...destinations]);
    const viewer = await this.srtReceiver(output, options.streamId && `streamid=${options.streamId}`);
    const feed = await this.feed([input]);
    await viewer.gets(10);
    return { route, viewer, feed, input, output };
  }

  /** srt-live-transmit, which sends on what reaches its UDP `port`. */
  async srtSender(srtPort, query = "", host = LOOPBACK) {
    const port = await freeUdpPort();
    return { port, process: this.#transmit(`udp://${LOOPBACK}:${port}`, srtUrl(host, srtPort, query)) };
  }

  /** srt-live-transmit in front of a sink. */
  async srtReceiver(srtPort, query = "", host = LOOPBACK) {
    const sink = await this.sink();
    return {
      ...sink,
      process: this.#transmit(srtUrl(host, srtPort, query), `udp://${LOOPBACK}:${sink.port}`),
    };
  }

  #transmit(from, to) {
    return this.program("srt-live-transmit", ["-q", "-a:no", "-chunk:1316", from, to]);
  }
}

/** Without `adapter`, a listener would bind every interface. */
function srtUrl(host, port, query) {
  const mode = query.includes("mode=") ? `adapter=${host}` : "mode=caller";
  return `srt://${host}:${port}?${[mode, query].filter(Boolean).join("&")}`;
}

/** The tests of a file share one engine, as the routes of a gateway do. */
export const test = base.extend({
  engine: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's dependencies from this pattern.
    async ({}, use) => {
      const faults = [];
      const engine = await startEngine({ logger: { error: (fields) => faults.push(fields) } });
      engine.subscribe((event) => event.category === "engine" && faults.push(event));
      await use(engine);
      await engine.stop();
      if (faults.length > 0) throw new Error(`The engine failed: ${JSON.stringify(faults)}`);
    },
    { scope: "file" },
  ],
  rig: async ({ engine }, use) => {
    const rig = new Rig(engine);
    await use(rig);
    await rig.close();
  },
});

/** For tests that break their engine, so that each has its own. */
export const ownEngineTest = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's dependencies from this pattern.
  rig: async ({}, use) => {
    const faults = [];
    const engine = await startEngine({ logger: { error: ({ reason }) => faults.push(reason) } });
    const rig = Object.assign(new Rig(engine), { faults });
    await use(rig);
    await rig.close();
    await engine.stop();
  },
});
