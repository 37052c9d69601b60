import { createSocket } from "node:dgram";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { freeUdpPort } from "./ports.ts";
import { type Program, startProgram } from "./programs.ts";

/** Sends live 320x180 H.264 and AAC to an ffmpeg URL, for at most two minutes. */
export function sendPattern(url: string, { format = "mpegts", video = "testsrc2" } = {}): Program {
  const args = `-nostdin -v error -re -f lavfi -i ${video}=size=320x180:rate=25 -re -f lavfi -i sine -t 120
    -c:v libx264 -preset ultrafast -tune zerolatency -threads 1 -g 12 -b:v 400k -c:a aac -f ${format}`;
  return startProgram("ffmpeg", [...args.split(/\s+/), url]);
}

/** Has ffprobe decode two seconds from an ffmpeg URL, and returns its streams with their frame counts. */
export async function decodeStreams(url: string): Promise<Record<string, unknown>[]> {
  const args = "-v error -analyzeduration 1500000 -read_intervals %+2 -count_frames -show_streams -of json";
  const ffprobe = startProgram("ffprobe", [...args.split(" "), url]);
  if ((await ffprobe.exited) !== 0) throw new Error(`ffprobe failed: ${ffprobe.stderr()}`);
  return JSON.parse(ffprobe.stdout().toString()).streams;
}

/** Collects the datagrams that reach a loopback port until the test ends. */
export async function receiveUdp(): Promise<{ port: number; datagrams: Buffer[] }> {
  const port = await freeUdpPort();
  const datagrams: Buffer[] = [];
  const socket = createSocket({ type: "udp4", recvBufferSize: 4 << 20 }, (data) => datagrams.push(data));
  await once(socket.bind(port, "127.0.0.1"), "listening");
  onTestFinished(() => void socket.close());
  return { port, datagrams };
}
