// Runs inside the network and mount namespaces that isolated.test.ts makes. Nothing here can leave them.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { networkInterfaces } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import { Batch } from "../../src/endpoint/batch.ts";
import { resolve } from "../../src/endpoint/resolve.ts";
import { EndpointStatus } from "../../src/endpoint/status.ts";
import { startEngine } from "../../src/index.ts";
import { UdpInput } from "../../src/kinds/udp/input.ts";
import { UdpOutput } from "../../src/kinds/udp/output.ts";
import { OPTION } from "../../src/native/libc.ts";
import { clock } from "../../src/native/libsrt.ts";
import { UdpSocket } from "../../src/native/udp-socket.ts";
import { datagramScenarios } from "./datagram-scenarios.ts";

assert.deepEqual(networkInterfaces(), {}, "This program needs a network namespace of its own.");
execSync("ip link set lo up");
for (const [index, name] of ["red", "blue"].entries()) {
  execSync(`ip link add ${name} type veth peer name ${name}-end && ip link set ${name}-end up`);
  execSync(`ip addr add 10.0.${index}.1/24 dev ${name} && ip addr add fd00:${index}::1/64 dev ${name} nodad`);
  execSync(`ip link set ${name} up`);
}

async function bind(port) {
  const socket = createSocket("udp4");
  await once(socket.bind(port, "127.0.0.1"), "listening");
  return socket;
}

async function until(condition) {
  while (!condition()) await delay(10);
}

const QUIET_OWNER = { log() {}, changed() {}, takeReserved() {}, mark: (work) => work() };
const engine = await startEngine({ logger: console });
const failover = { mode: "passive", switchAfterMs: 500, cooldownMs: 0, primaryStableMs: 0 };
const local = (port) => ({ host: "127.0.0.1", port });
const route = (id, source, destination) =>
  engine.setRoute({
    id,
    failover,
    sources: [{ id: "in", protocol: "udp", ...source }],
    destinations: [{ id: "out", protocol: "udp", ...destination }],
  });
let nextPort = 6000;

/** A route that sends `text` to `destination` every 10 ms. */
async function send(text, destination) {
  const port = nextPort++;
  await route(text, { bind: local(port) }, destination);
  const socket = await bind(0);
  setInterval(() => socket.send(text, port, "127.0.0.1"), 10);
}

/** A route from `source`, and the texts that come out of it. */
async function hear(source) {
  const port = nextPort++;
  const texts = [];
  (await bind(port)).on("message", (text) => texts.push(String(text)));
  await route(`hear ${port}`, source, { peer: local(port) });
  return texts;
}

const scenarios = {
  ...datagramScenarios({ engine, hear, local, send, until }),

  async multicast(first, second) {
    const paths = [
      [first, "red"],
      [first, "blue"],
      [second, "red"],
    ].map(([host, multicastInterface]) => ({ address: { host, port: 5000 }, multicastInterface }));
    const heard = await Promise.all(
      [...paths, paths[0]].map(({ address, ...on }) => hear({ bind: address, ...on })),
    );
    for (const { address, ...on } of paths) {
      await send(`${address.host} on ${on.multicastInterface}`, { peer: address, multicastTtl: 4, ...on });
    }
    await until(() => heard.every((texts) => texts.length > 30));
    const absent = await route(
      "absent",
      { bind: paths[0].address, multicastInterface: "green" },
      { peer: local(9) },
    );
    return { heard: heard.map((texts) => [...new Set(texts)]), absent: absent.sources[0].problem };
  },

  /** Another source joins the group on blue, and the routing table picks red. */
  async strays(group, wildcard, own) {
    if (wildcard === "0.0.0.0") execSync("ip route add 224.0.0.0/4 dev red");
    const at = (host, port) => ({ host, port });
    const [joined, unicast] = [
      await hear({ bind: at(group, 5000), multicastInterface: "blue" }),
      await hear({ bind: at(wildcard, 5002) }),
    ];
    const byRoute = wildcard === "0.0.0.0" ? await hear({ bind: at(group, 5000) }) : [];
    for (const port of [5002, 5000])
      await send(`group to ${port}`, { peer: at(group, port), multicastInterface: "blue" });
    await until(() => joined.length > 30);
    const strays = [...new Set([...unicast, ...byRoute])];
    await send("unicast", { peer: at(own, 5002) });
    if (strays.length === 0) await until(() => unicast.includes("unicast"));
    return strays;
  },

  async widen() {
    const heard = await hear({ protocol: "srt", mode: "listener", bind: local(5000) });
    await send("media", { protocol: "srt", mode: "caller", peer: local(5000) });
    const steps = [];
    async function move(host, applies) {
      const spec = engine.specs().find(({ id }) => id === "hear 6000");
      spec.sources[0].bind.host = host;
      const { failures, release } = await engine.reserve(spec);
      const before = heard.length;
      await until(() => heard.length > before + 30);
      const problem = applies ? (await engine.setRoute(spec)).sources[0].problem : null;
      await release();
      steps.push([host, failures[0]?.problem.code ?? problem]);
    }
    const rival = createSocket("udp4");
    await once(rival.bind(5000, "10.0.0.1"), "listening");
    await move("0.0.0.0", false);
    rival.close();
    await move("0.0.0.0", true);
    await move("10.9.9.9", false);
    await move("127.0.0.1", true);
    return steps;
  },

  /** Bursts of datagrams, out through a path with this MTU. */
  async bursts(mtu) {
    execSync(`ip link set lo mtu ${mtu}`);
    const heard = await hear({ bind: local(5000) });
    const sent = [1316, 1316, 1316, 188, 376, 376, 1316, 940, 940, 1, 1316].map((size) => "x".repeat(size));
    const socket = await bind(0);
    for (let round = 1; round <= 3; round++) {
      for (const text of sent) socket.send(text, 5000, "127.0.0.1");
      await until(() => heard.length >= round * sent.length);
    }
    return {
      isWhole: heard.join() === [sent, sent, sent].join(),
      problem: engine.snapshot("hear 6000").destinations[0].problem,
    };
  },

  /** The addresses that an output uses, when its name server gives each of these answers in turn. */
  async shuffledDns() {
    let addresses = [];
    const dns = await bind(53);
    dns.on("message", (query, { port, address }) => {
      const asksForIpv4 = query.at(-3) === 1;
      const records = (asksForIpv4 ? addresses : []).map((last) => [
        0xc0,
        12,
        0,
        1,
        0,
        1,
        0,
        0,
        0,
        0,
        0,
        4,
        10,
        0,
        0,
        last,
      ]);
      const answer = Buffer.from([...query, ...records.flat()]);
      answer.set([0x81, 0x80, 0, 1, 0, records.length], 2);
      dns.send(answer, port, address);
    });
    const used = [];
    for (const last of [2, 3]) {
      execSync(`ip addr add 10.0.0.${last}/32 dev lo`);
      createSocket("udp4")
        .bind(5000, `10.0.0.${last}`)
        .on("message", () => used.push(last));
    }
    addresses = [2, 3];
    const spec = { id: "out", protocol: "udp", peer: { host: "pool.test", port: 5000 } };
    const status = new EndpointStatus(spec, "udp", QUIET_OWNER);
    const output = new UdpOutput(spec, status);
    await status.port.opened;
    const batch = Batch.take();
    batch.add(Buffer.from("media"), 0);
    for (const [index, answer] of [[2, 3], [3, 2], [3], [2, 3]].entries()) {
      addresses = answer;
      output.sample(clock() + (index + 1) * 31_000);
      // It shares the output's lookup, or follows it.
      await resolve(spec.peer);
      await delay(0);
      output.send(batch);
      await until(() => used.length > index);
    }
    return used;
  },

  /** Here the process lacks the right to pass the system's limit. */
  async receiveBuffer(limit) {
    const spec = { id: "in", protocol: "udp", bind: local(5000) };
    const socket = new UdpSocket(spec.bind);
    socket.growReceiveBuffer(2 * limit);
    const grantedBytes = socket.receiveBufferBytes;
    socket.set(OPTION.receiveBuffer, 100_000);
    const status = new EndpointStatus(spec, "udp", { ...QUIET_OWNER, takeReserved: () => socket });
    const input = new UdpInput(spec, status, {});
    await status.port.opened;
    return { grantedBytes, reported: input.shortReceiveBuffer };
  },

  async slowDns() {
    const dns = await bind(53);
    const heard = await hear({ bind: local(5000) });
    await send("media", { peer: local(5000) });
    const asked = once(dns, "message");
    const slow = await route("slow", { bind: local(5001) }, { peer: { host: "slow.test", port: 5002 } });
    await asked;
    const before = heard.length;
    await until(() => heard.length > before + 30);
    const meanwhile = engine.snapshot("slow").destinations[0].problem;
    await until(() => engine.snapshot("slow").destinations[0].problem);
    return {
      state: slow.destinations[0].state,
      meanwhile,
      problem: engine.snapshot("slow").destinations[0].problem,
    };
  },

  async wildcardAndUnreachable() {
    const heard = await hear({
      protocol: "srt",
      mode: "listener",
      bind: { host: "::", port: 5000 },
      allow: ["10.0.0.0/24"],
    });
    await send("media", { protocol: "srt", mode: "caller", peer: { host: "10.0.0.1", port: 5000 } });
    await send("nowhere", { peer: { host: "10.9.9.9", port: 5000 } });
    const foreign = await route("foreign", { bind: { host: "10.9.9.9", port: 5000 } }, { peer: local(9) });
    await until(() => heard.length > 0 && engine.snapshot("nowhere").destinations[0].droppedPackets > 0);
    return {
      peer: engine.snapshot("hear 6000").sources[0].connections[0].address,
      problems: [engine.snapshot("nowhere").destinations[0].problem, foreign.sources[0].problem],
    };
  },
};

const [name, ...args] = process.argv.slice(2);
console.log(JSON.stringify(await scenarios[name](...args)));
await engine.stop();
process.exit();
