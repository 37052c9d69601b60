import { randomBytes } from "node:crypto";
import { numberedChunk } from "@patchbay/test-support";
import { describe } from "vitest";
import { at, caller, listener, PASSPHRASE, ports, test, udpIn, udpOut, until } from "./support/rig.ts";

const secured = { passphrase: PASSPHRASE, keyLength: 32, streamId: "cam1", latencyMs: 200 };
const SECURED = `passphrase=${PASSPHRASE}&pbkeylen=32`;

/** The engine's end of a link in each mode, and the port and query for the other end. */
function link(mode, id, [ours, theirs]) {
  const rendezvous = { ...caller(id, theirs, secured), mode, bind: at(ours) };
  return {
    listener: [listener(id, ours, secured), ours, `${SECURED}&streamid=cam1`],
    caller: [caller(id, theirs, secured), theirs, `${SECURED}&mode=listener`],
    rendezvous: [rendezvous, ours, `${SECURED}&mode=rendezvous&port=${theirs}`],
  }[mode];
}

const stream = (chunks) =>
  Buffer.concat(Array.from({ length: chunks }, (_, number) => numberedChunk(number)));

describe.concurrent("endpoints", () => {
  test.for(["listener", "caller", "rendezvous"])(
    "an encrypted %s carries every byte in and out",
    async (mode, { rig, expect }) => {
      const [source, ...senderEnd] = link(mode, "in", await ports(2));
      const [destination, ...receiverEnd] = link(mode, "out", await ports(2));
      const copy = await rig.sink();
      const route = await rig.route([source], [destination, udpOut("copy", copy.port)]);
      const sender = await rig.srtSender(...senderEnd);
      const receiver = await rig.srtReceiver(...receiverEnd);
      await route.hasPeers("out", 1);
      await rig.feed([sender.port]);
      await receiver.gets(150);

      expect(receiver.breaks()).toEqual([]);
      expect(receiver.numbers()).toEqual(copy.numbers().slice(0, receiver.datagrams.length));
      expect(route.snapshot()).toMatchObject({ status: "processing", activeSourceId: "in" });
      for (const id of ["in", "out"]) {
        await until(() => route.endpoint(id).connections[0].srt.packets > 50);
        expect(route.endpoint(id)).toMatchObject({ state: "flowing", problem: null, droppedPackets: 0 });
        expect(route.endpoint(id).connections).toMatchObject([
          {
            address: "127.0.0.1",
            streamId: "cam1",
            srt: { negotiatedLatencyMs: 200, droppedPackets: 0, stalled: false },
          },
        ]);
      }
      await until(() => Math.abs(route.endpoint("in").bytesPerSecond - 131_600) < 10_000);
      expect(JSON.stringify([route.snapshot(), route.events("log")])).not.toContain(PASSPHRASE);
      expect(JSON.stringify(route.events("log"))).not.toContain("cam1");
    },
  );

  test.for([7, 100, 188, 1316, 1472, 9000, 65_507])(
    "UDP datagrams of %i bytes leave as whole packets",
    async (size, { rig, expect }) => {
      const [input, output] = await ports(2);
      const route = await rig.route([udpIn("in", input)], [listener("out", output)]);
      const receiver = await rig.srtReceiver(output);
      await route.hasPeers("out", 1);
      const bytes = stream(size <= 188 ? Math.ceil(size / 10) : 60);
      const socket = await rig.socket();
      for (let start = 0; start < bytes.length; start += size) {
        socket.send(bytes.subarray(start, start + size), input, "127.0.0.1");
      }
      await until(() => receiver.bytes().length >= bytes.length);

      expect(receiver.bytes().equals(bytes)).toBe(true);
      expect(receiver.datagrams.filter(({ length }) => length % 188 !== 0 || length > 1316)).toEqual([]);
    },
  );

  test("bytes that are no transport stream pass unchanged, to the last one", async ({ rig, expect }) => {
    const [input] = await ports(1);
    const sink = await rig.sink();
    const route = await rig.route([udpIn("in", input)], [udpOut("out", sink.port)]);
    const datagrams = [randomBytes(5000), Buffer.alloc(0), Buffer.from("hello"), Buffer.from("Goodbye")];
    const socket = await rig.socket();
    for (const datagram of datagrams) socket.send(datagram, input, "127.0.0.1");
    await until(() => sink.bytes().length >= 5012 && route.endpoint("in").stream);

    expect(sink.bytes()).toEqual(Buffer.concat(datagrams));
    expect(route.endpoint("in").stream).toMatchObject({ inSync: false, programs: [] });
  });

  test("RTP loses its header, extension and padding, and what is not RTP is counted", async ({
    rig,
    expect,
  }) => {
    const [input] = await ports(1);
    const sink = await rig.sink();
    const route = await rig.route([udpIn("in", input, { protocol: "rtp" })], [udpOut("out", sink.port)]);
    const header = (flags, type = 33) => Buffer.from([0x80 | flags, type, ...Array(10).fill(7)]);
    const extension = Buffer.from([0xbe, 0xde, 0, 2, ...Array(8).fill(0x47)]);
    const socket = await rig.socket();
    for (const parts of [
      [header(0), numberedChunk(0)],
      [header(0x10), extension, numberedChunk(1)],
      [header(0, 200), Buffer.alloc(16)],
      [numberedChunk(99)],
      [header(0x10), Buffer.from([0, 0, 0xff, 0xff])],
      [header(0x32), Buffer.alloc(8), extension, numberedChunk(2), Buffer.from([0, 0, 3])],
    ]) {
      socket.send(parts, input, "127.0.0.1");
    }
    await until(() => sink.datagrams.length === 3 && route.endpoint("in").droppedPackets > 0);

    expect(sink.numbers()).toEqual([0, 1, 2]);
    expect(route.endpoint("in").droppedPackets).toBe(2);
    expect(route.events("log").at(-1).message).toMatch(/not RTP/);
  });

  test.for(["::1", "localhost"])("%s works wherever an address does", async (host, { rig, expect }) => {
    const [input, hop, meetA, meetB, last] = await ports(5);
    const ip = host === "localhost" ? "127.0.0.1" : host;
    const sink = await rig.sink(ip);
    const meet = (ours, theirs) => ({ mode: "rendezvous", bind: at(ours, host), peer: at(theirs, host) });
    const chain = [
      [udpIn("in", 0, { bind: at(input, host) }), caller("out", 0, { peer: at(hop, host) })],
      [listener("in", 0, { bind: at(hop, host) }), caller("out", 0, meet(meetA, meetB))],
      [caller("in", 0, meet(meetB, meetA)), listener("out", 0, { bind: at(last, host) })],
      [
        caller("in", 0, { peer: at(last, host), bind: { host } }),
        udpOut("out", 0, { peer: at(sink.port, host) }),
      ],
    ];
    const routes = await Promise.all(
      chain.map(([source, destination]) => rig.route([source], [destination])),
    );
    await rig.feed([input], { host: ip });
    await sink.gets(50);

    expect(sink.breaks()).toEqual([]);
    expect(routes.map((route) => route.endpoint("in").connections[0].address)).toEqual([ip, ip, ip, ip]);
  });
});
