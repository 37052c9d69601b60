import { execFile } from "node:child_process";
import { createSocket } from "node:dgram";
import { promisify } from "node:util";
import { freeUdpPort, startProgram } from "@patchbay/test-support";
import { expect, onTestFinished, test } from "vitest";
import { startTestGateway } from "./gateway.ts";
import { restClient } from "./rest-client.ts";
import { srtListener, udpOutput } from "./routes.ts";
import { receiveWebhooks } from "./webhook-receiver.ts";

const BITS_PER_SECOND = 400_000;
const [CARD, TONE] = ["smptebars=s=160x90:r=10", "sine=r=16000"];
const SCENES = {
  Black: ["color=black:s=160x90:r=10", "anullsrc=r=16000"],
  Frozen: [CARD, TONE],
  Studio: [`${CARD},noise=c0s=4:c0f=t`, "anoisesrc=r=16000:a=0.004:seed=1"],
  // A decoder that skips to keyframes gets no picture from it.
  Refreshed: ["color=black:s=160x90:r=10 -x264-params intra-refresh=1"],
  Radio: [TONE],
  Mute: ["testsrc2=s=160x90:r=10"],
};

async function encode(inputs) {
  const args = `-v error ${inputs.map((input) => `-f lavfi -i ${input}`).join(" ")} -t 30 -c:v libx264 -preset ultrafast
    -g 5 -b:v 200k -maxrate 200k -bufsize 200k -c:a mp2 -b:a 32k -muxrate ${BITS_PER_SECOND} -f mpegts -`;
  return (await promisify(execFile)("ffmpeg", args.split(/\s+/), { encoding: "buffer", maxBuffer: 1e7 }))
    .stdout;
}

/** Plays clips in a loop, each to its UDP port, for as long as it is in the map that this returns. */
function play() {
  const [socket, clips, start] = [createSocket("udp4"), new Map(), performance.now()];
  let sent = 0;
  const timer = setInterval(() => {
    for (; sent * 1316 * 8000 < (performance.now() - start) * BITS_PER_SECOND; sent++) {
      for (const [port, clip] of clips)
        socket.send(clip, (sent % Math.floor(clip.length / 1316)) * 1316, 1316, port, "127.0.0.1");
    }
  }, 20);
  onTestFinished(() => {
    clearInterval(timer);
    socket.close();
  });
  return clips;
}

test("what goes wrong on routes that stay on air is in health, timeline and alerts, and nothing else is", async () => {
  const { url, requests } = await receiveWebhooks();
  const gateway = await startTestGateway({ webhookUrl: url });
  const mcp = await gateway.connect();
  const clips = Object.fromEntries(
    await Promise.all(Object.entries(SCENES).map(async ([name, inputs]) => [name, await encode(inputs)])),
  );
  const [playing, ports] = [play(), {}];
  async function start(name, clip, fields) {
    ports[name] = await freeUdpPort();
    playing.set(ports[name], clip);
    const sources = [udpOutput(ports[name]), ...(fields.sources ?? [])];
    await mcp.call("create_route", { route: { name, ...fields, sources } });
    await mcp.call("start_route", { route_id: name });
  }
  for (const name in SCENES) await start(name, clips[name], { watch_picture: true });

  const [spare, push, pull] = await Promise.all([freeUdpPort(), freeUdpPort(), freeUdpPort()]);
  playing.set(spare, clips.Mute);
  const take = (uri) => startProgram("srt-live-transmit", ["-q", uri, "file://con"]);
  const peers = [take(`srt://127.0.0.1:${push}?mode=listener`), take(`srt://127.0.0.1:${pull}`)];
  await start("Match", clips.Mute, {
    sources: [{ ...udpOutput(spare), name: "Spare" }],
    destinations: [
      { schema: "SRT", mode: "caller", address: "127.0.0.1", port: push, name: "Taker" },
      srtListener(pull, { name: "Viewers" }),
    ],
  });
  const health = (route_id) => mcp.data("get_route_health", { route_id });
  const states = async () => {
    const { sources, destinations } = await health("Match");
    return [...sources, ...destinations].map(({ state }) => state);
  };
  await expect.poll(states, { interval: 250 }).toEqual(Array(4).fill("flowing"));
  // A busy machine may add stalls, and the short outages that go with them.
  const alerts = () =>
    requests
      .map(({ json }) => json)
      .filter(({ data }) => data.kind)
      .map(({ type, data }) => `${data.route_name} ${type}`);
  const told = (...expected) =>
    expect.poll(alerts, { timeout: 90_000 }).toEqual(expect.arrayContaining(expected));

  for (const peer of peers) peer.process.kill("SIGKILL");
  playing.delete(spare);
  await told("Match destination.lost", "Match backup.lost");
  take(`srt://127.0.0.1:${push}?mode=listener`);
  playing.set(spare, clips.Mute);
  await told(
    "Black picture.black",
    "Black sound.silent",
    "Frozen picture.frozen",
    "Refreshed picture.black",
    "Match destination.recovered",
    "Match backup.recovered",
  );
  expect(alerts()).toHaveLength(8);

  const pictures = async () =>
    Object.fromEntries(
      (await mcp.data("get_fleet_health")).routes.map(({ name, picture }) => [name, picture]),
    );
  await expect.poll(pictures, { interval: 250 }).toEqual({
    Black: { black: true, frozen: null, silent: true },
    Frozen: { black: false, frozen: true, silent: false },
    Studio: { black: false, frozen: false, silent: false },
    Refreshed: { black: true, frozen: null, silent: null },
    Radio: { black: null, frozen: null, silent: false },
    Mute: { black: false, frozen: false, silent: null },
  });
  expect(await health("Frozen")).toMatchObject({
    health: "degraded",
    findings: { 0: { code: "picture_frozen" } },
  });

  const { body } = await restClient(gateway.url, await gateway.token("read"))("GET", "/metrics");
  expect(body).toMatch(/^patchbay_route_fault\{.*route="Frozen",fault="frozen".*\} 1$/m);

  await mcp.call("update_route", { route_id: "Frozen", route: { watch_picture: false } });
  const faults = async (route_id) =>
    (await mcp.data("get_incident_report", { route_id, type: "fault" })).timeline;
  await expect
    .poll(() => faults("Frozen"), { interval: 250 })
    .toMatchObject([{ kind: "frozen", ended_by: "stopped" }]);
  expect(
    (await faults("Match"))
      .map(({ kind, endpoint_name, ended_by }) => [kind, endpoint_name, ended_by])
      .sort(),
  ).toEqual([
    ["backup_dead", "Spare", "recovered"],
    ["no_receiver", "Viewers", null],
    ["taker_lost", "Taker", "recovered"],
  ]);
  const [{ lost_ms, destinations }] = (await mcp.data("get_incident_report", { route_id: "Match" }))
    .availability;
  expect(destinations).toMatchObject([{ destination_name: "Taker" }, { destination_name: "Viewers" }]);
  expect(Math.min(destinations[0].lost_ms - lost_ms, destinations[1].no_receiver_ms)).toBeGreaterThan(4000);
}, 180_000);
