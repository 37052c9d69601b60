import { freeUdpPort, receiveUdp, sendPattern } from "@patchbay/test-support";
import { expect, test } from "vitest";
import { listedDestination, listedRoute, listedSource } from "../../test/hydra-records.ts";
import { listener, startTestToolkit } from "../../test/toolkit.ts";
import { tidyEndpoint } from "./endpoint-input.ts";
import { applyPatch } from "./endpoint-patch.ts";

const RECORDS = { source: listedSource, destination: listedDestination };
const read = (direction, record) => applyPatch(direction, { patch: tidyEndpoint(record, { direction }) });
const here = { localaddress: "0.0.0.0", localport: 9000 };
const listening = { type: "srt-listener", listenHost: "0.0.0.0", listenPort: 9000 };
const dialling = { schema: "SRT", mode: "caller", address: "192.0.2.1", port: 9000 };
const dialler = { type: "srt-caller", peerHost: "192.0.2.1", peerPort: 9000 };

test.for([
  ["source", here, listening, /keep_listening: false was dropped/],
  ["source", { ...here, address: "192.0.2.1", port: 1, pbkeylen: 16, multicast: true }, listening],
  ["source", { ...here, streamid: "left-over" }, listening, /streamid was dropped/],
  [
    "source",
    { ...here, streamid: "cam", streamid_match_mode: "prefix", max_callers: 2 },
    { ...listening, streamId: "cam" },
    /exactly its streamid/,
  ],
  ["source", { ...here, authentication: true }, listening, /not encrypted/],
  ["source", { ...here, latency: 0 }, { ...listening, latencyMs: 20 }, /raised to 20/],
  [
    "source",
    { localport: 9000, address: "192.0.2.1" },
    { type: "srt-listener", listenPort: 9000 },
    /media-bind/,
  ],
  [
    "source",
    { ...here, allowed_list: ["10.0.0.0/8"], authentication: false, passphrase: "0123456789", pbkeylen: 32 },
    { ...listening, allow: ["10.0.0.0/8"], limitAccess: false, passphrase: "0123456789", keyLength: 32 },
  ],
  [
    "source",
    { ...dialling, streamid: "a", auto_reconnect: false },
    { ...dialler, streamId: "a" },
    /dials again/,
  ],
  ["source", { ...dialling, position: 1, poll_timeout: -1, limit_access: true }, dialler, /stays connected/],
  [
    "source",
    { schema: "UDP", address: "239.1.1.1", port: 5000, localaddress: "10.9.9.9", latency: 200 },
    { type: "udp-receiver", listenHost: "239.1.1.1", listenPort: 5000 },
  ],
  [
    "source",
    { schema: "RTP", address: "0.0.0.0", port: 5000, multicast_iface: "eth0" },
    { type: "rtp-receiver", listenHost: "0.0.0.0", listenPort: 5000 },
  ],
  [
    "source",
    { schema: "RTMP", path: "/live/key", location: "rtmp://old/app/key", ...here },
    { type: "rtmp-listener", path: "/live/key" },
    /players cannot read/,
  ],
  [
    "destination",
    { port: 5000, localport: 5000, passphrase: "left over here" },
    { type: "udp-sender", peerHost: "127.0.0.1", peerPort: 5000 },
  ],
  ["destination", { ...dialling, poll_timeout: 5 }, dialler, /poll_timeout was dropped/],
  [
    "destination",
    { schema: "SRT", mode: "listener", ...here, limit_access: true, allowed_list: ["10.0.0.1"] },
    listening,
    /access lists were dropped/,
  ],
])("a %s of HydraSRT's does what it did there: %j", ([direction, fields, link, note]) => {
  const { settings, notes } = read(direction, RECORDS[direction](fields));
  expect(settings.link).toEqual(link);
  if (note) expect(notes.join("\n")).toMatch(note);
});

test("a record that was typed means what it says, and one from before NDI is still known", () => {
  expect(read("source", listener(9000, { keep_listening: false })).settings.link.keepListening).toBe(false);
  const typed = { schema: "UDP", mode: "caller", host: "127.0.0.1", port: 5000 };
  expect(read("destination", typed).settings.link.type).toBe("udp-sender");
  const older = Object.entries(listedSource(here)).filter(([name]) => !/^(ndi|youtube)_/.test(name));
  expect(read("source", Object.fromEntries(older)).settings.link).toEqual(listening);
});

test("HydraSRT's route goes on air as it is, and outlives its first encoder", async () => {
  const { invoke, data, refusal, untilStatus } = await startTestToolkit();
  const [localport, output] = [await freeUdpPort(), await receiveUdp()];
  const route = listedRoute({
    source: { schema: "SRT" },
    sources: [listedSource({ localaddress: "127.0.0.1", localport, program_number: 1 })],
    destinations: [listedDestination({ port: output.port }), listedDestination({ port: 9, enabled: false })],
  });
  const created = await invoke("create_route", { route });
  expect(created.data.notes).toEqual([expect.stringMatching(/source "Primary": keep_listening: false/)]);
  const { id: route_id, sources } = created.data.data;
  expect(sources[0]).toMatchObject({ program_number: 1, options: null });

  await data("start_route", { route_id });
  const first = sendPattern(`srt://127.0.0.1:${localport}`);
  await untilStatus(route_id, "processing");
  first.process.kill("SIGINT");
  await untilStatus(route_id, "reconnecting");
  sendPattern(`srt://127.0.0.1:${localport}`);
  await untilStatus(route_id, "processing");

  const destination = listedDestination({ port: 10, enabled: false });
  expect(await data("create_destination", { route_id, destination })).toMatchObject({ mode: null, port: 10 });
  const source = listedSource({ localport, latency: 300, lock_version: 1 });
  expect(await data("update_source", { route_id, source_id: sources[0].id, source })).toMatchObject({
    latency: 300,
  });

  const foreign = listedRoute({
    sources: [listedSource({ schema: "YOUTUBE", youtube_url: "https://example.com/watch" })],
    destinations: [listedDestination({ schema: "NDI", ndi_sender_name: "Out" })],
  });
  expect((await refusal("create_route", { route: foreign })).errors).toEqual({
    "sources.0.schema": [expect.stringContaining("is YOUTUBE, which is not supported")],
    "destinations.0.schema": [expect.stringContaining("is NDI, which is not supported")],
  });
});
