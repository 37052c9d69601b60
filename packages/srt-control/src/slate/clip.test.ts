import { execFile, execFileSync } from "node:child_process";
import { Readable } from "node:stream";
import { promisify } from "node:util";
import { Loop } from "@patchbay/mpegts";
import { expect, test } from "vitest";
import { USUAL_AUDIO, USUAL_FORMAT, USUAL_VIDEO } from "../media/stream-format.ts";
import { makeClip } from "./clip.ts";
import { probeFormat } from "./probe-format.ts";

const { signal } = new AbortController();
const formatOf = (stream) => probeFormat(Readable.from([stream]), signal);

async function encode(options) {
  const args = `-v error -f lavfi -i testsrc2=s=160x96:r=30000/1001 -f lavfi -i sine=r=48000 -t 1 ${options} -f mpegts -`;
  return (await promisify(execFile)("ffmpeg", args.split(" "), { encoding: "buffer" })).stdout;
}

test.concurrent.for([
  [
    "-map 0 -map 1 -map 1 -c:v mpeg2video -flags:v +ildct+ilme -vf setfield=tff -aspect 16:9 -c:a:0 mp2 -c:a:1 ac3 -ac:a:1 6 -metadata:s:2 language=fra -mpegts_start_pid 600 -mpegts_service_id 9",
    {
      program: 9,
      video: { pid: 600, codec: "mpeg2video", fields: "tff" },
      audio: [{ codec: "mp2" }, { channels: 6, language: "fra" }],
    },
  ],
  [
    "-c:v libx265 -preset ultrafast -x265-params log-level=none:pools=none -pix_fmt yuv420p10le -c:a eac3",
    {
      video: { codec: "hevc", pixels: "yuv420p10le", width: 160, rate: [30_000, 1001] },
      audio: [{ codec: "eac3" }],
    },
  ],
  ["-vn -c:a aac -ar 44100", { video: null, audio: [{ codec: "aac", sampleRate: 44_100, channels: 1 }] }],
])(
  "a slate has the format of the stream that it stands in for: %s",
  async ([options, traits], { expect }) => {
    const format = await formatOf(await encode(options));

    expect(format).toMatchObject(traits);
    const sent = [];
    const loop = new Loop(await makeClip("bars", format, signal), (chunk) => sent.push(Buffer.from(chunk)));
    for (let now = 0; now < 3500; now += 10) loop.play(now);
    const slate = Buffer.concat(sent);
    expect(await formatOf(slate)).toEqual(format);
    const probe = "-v error -show_entries packet=stream_index,pts,duration -of json -".split(" ");
    const { packets } = JSON.parse(execFileSync("ffprobe", probe, { input: slate }).toString());
    const seams = packets.filter(({ stream_index, pts, duration }, index) => {
      const next = packets.slice(index + 1).find((packet) => packet.stream_index === stream_index);
      return next && Math.abs(next.pts - pts - duration) > 2;
    });
    expect([packets.length > 100, seams]).toEqual([true, []]);
  },
);

test("a format that ffmpeg cannot make keeps its size", async () => {
  const video = { ...USUAL_VIDEO, width: 64, height: 48 };
  const clip = await makeClip(
    "black",
    { ...USUAL_FORMAT, video, audio: [{ ...USUAL_AUDIO, codec: "mp2", channels: 6 }] },
    signal,
  );
  expect(await formatOf(clip)).toEqual({ ...USUAL_FORMAT, video });
});
