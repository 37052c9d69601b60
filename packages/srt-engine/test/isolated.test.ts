import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { describe, test } from "vitest";
import { UdpSocket } from "../src/native/udp-socket.ts";

const SUPPORT = fileURLToPath(new URL("./support", import.meta.url));

/** Runs a scenario of support/isolated.ts with its own network and its own name server. */
async function isolated(...scenario) {
  const script = 'mount --bind resolv.conf /etc/resolv.conf && PATH="$PATH:/usr/sbin:/sbin" exec "$@"';
  const command = ["sh", "-c", script, "sh", process.execPath, "isolated.ts", ...scenario];
  const options = { cwd: SUPPORT, timeout: 40_000, killSignal: "SIGKILL" };
  const { stdout } = await promisify(execFile)(
    "unshare",
    ["--map-root-user", "--net", "--mount", ...command],
    options,
  );
  return JSON.parse(stdout);
}

describe.concurrent("in a network of its own", () => {
  test.for([
    ["239.1.1.1", "239.1.1.2"],
    ["ff15::1", "ff12::2"],
  ])("a source hears only its group %s, on its interface", async ([first, second], { expect }) => {
    const { heard, absent } = await isolated("multicast", first, second);

    expect(heard).toEqual([
      [`${first} on red`],
      [`${first} on blue`],
      [`${second} on red`],
      [`${first} on red`],
    ]);
    expect(absent).toEqual({
      code: "bind_failed",
      message: expect.stringContaining("there is no interface green"),
    });
  });

  test.for([
    ["232.1.1.1", "name", "10.0.0.1", "10.0.0.2"],
    ["232.1.1.1", "route", "10.0.0.1", "10.0.0.2"],
    ["ff3e::8000:1", "name", "fd00::1", "fd00::2"],
    ["ff3e::8000:1", "route", "fd00::1", "fd00::2"],
  ])(
    "a source of %s, its interface chosen by %s, hears only the senders that it names",
    async ([group, chosenBy, first, second], { expect }) => {
      const heard = [
        `group from ${second}`,
        `group from ${first}`,
        `group from ${second}`,
        `unicast from ${second}`,
      ];
      expect(await isolated("senders", group, first, second, chosenBy)).toEqual({
        heard: heard.map((text) => [text]),
        joins: 1,
      });
    },
  );

  test.for([
    ["239.1.1.1", "0.0.0.0", "127.0.0.1"],
    ["ff15::1", "::", "::1"],
  ])("a source hears nothing of %s for another's having joined it", async (addresses, { expect }) => {
    expect(await isolated("strays", ...addresses)).toEqual([]);
  });

  test("TOS and TTL are on the wire", async ({ expect }) => {
    expect(await isolated("marks")).toEqual({ udp4: [0xb8, 7], rtp6: [0xb8, 7], many: [0x20, 9] });
  });

  test("ffmpeg and GStreamer read RTP, and two destinations get the same headers", async ({ expect }) => {
    expect(await isolated("rtpOut")).toEqual({
      frames: 20,
      isParsed: true,
      typesAndSsrcs: [expect.stringMatching(/^8021/)],
      steps: [1],
      areCopies: true,
    });
  });

  test("a reservation sees past the route's own port, and takes none of its packets", async ({ expect }) => {
    expect(await isolated("widen")).toEqual([
      ["0.0.0.0", "port_in_use"],
      ["0.0.0.0", null],
      ["10.9.9.9", "bind_failed"],
      ["127.0.0.1", null],
    ]);
  });

  test.for([1500, 1280])("batched datagrams keep their sizes at an MTU of %i", async (mtu, { expect }) => {
    expect(await isolated("bursts", mtu)).toEqual({ isWhole: true, problem: null });
  });

  test("a UDP output keeps its address for as long as its name has it", async ({ expect }) => {
    expect(await isolated("shuffledDns")).toEqual([2, 2, 3, 3]);
  });

  test("a source takes what buffer it may, and reports one that is too small", async ({ expect }) => {
    const limit = Number(readFileSync("/proc/sys/net/core/rmem_max", "utf8"));
    // CAP_NET_ADMIN is bit 12, and counts only in the first user namespace.
    const mayPassLimit =
      /^CapEff:.*[13579bdf]...$/m.test(readFileSync("/proc/self/status", "utf8")) &&
      readFileSync("/proc/self/uid_map", "utf8").includes("4294967295");
    const socket = new UdpSocket({ host: "127.0.0.1", port: 0 });
    socket.growReceiveBuffer(2 * limit);
    expect(socket.receiveBufferBytes).toBe(mayPassLimit ? 2 * limit : limit);
    socket.close();

    expect(await isolated("receiveBuffer", limit)).toEqual({
      grantedBytes: limit,
      reported: { grantedBytes: 100_000, wantedBytes: 4 << 20 },
    });
  });

  test("a name server that does not answer stalls no stream", async ({ expect }) => {
    expect(await isolated("slowDns")).toEqual({
      state: "connecting",
      meanwhile: null,
      problem: { code: "unknown_host", message: "The host name slow.test does not resolve." },
    });
  });

  test(":: takes IPv4 callers too, and addresses out of reach are reported", async ({ expect }) => {
    expect(await isolated("wildcardAndUnreachable")).toEqual({
      peer: "10.0.0.1",
      problems: [
        { code: "send_failed", message: "Cannot send to 10.9.9.9:5000: network is unreachable." },
        { code: "bind_failed", message: "Cannot open 10.9.9.9:5000: address not available." },
      ],
    });
  });
});
