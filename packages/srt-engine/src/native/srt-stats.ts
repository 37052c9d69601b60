import type { SrtStats } from "../snapshot.ts";
import { srt } from "./libsrt.ts";
import type { SrtSocket } from "./srt-socket.ts";

export type Direction = "receive" | "send";

/** Offsets in `SRT_TRACEBSTATS`, to which libsrt only ever appends. */
const OFFSET = {
  receive: {
    packets: 440,
    lost: 28,
    retransmitted: 164,
    dropped: 68,
    nacks: 44,
    bufferMs: 388,
    latencyMs: 392,
  },
  send: { packets: 432, lost: 24, retransmitted: 32, dropped: 64, nacks: 48, bufferMs: 372, latencyMs: 376 },
  receivedAcks: 40,
  rttMs: 328,
  bandwidthMbps: 336,
  sentBytes: 448,
  sendDroppedBytes: 112,
};
/** A healthy receiver acknowledges within a round trip and 10 ms. libsrt starts to drop at 1020 ms. */
const STALLED_AFTER_MS = 800;

/** libsrt adds the IP, UDP and SRT headers to its counts of bytes. */
const HEADER_BYTES = 44;

const raw = Buffer.alloc(1024);

/** Before 1.5.5 a sender counts each batch that it drops as one packet. Its count of bytes is right. */
function sendDrops(): number {
  const total = (offset: number): number => Number(raw.readBigInt64LE(offset));
  const batches = raw.readInt32LE(OFFSET.send.dropped);
  if (batches === 0) return 0;
  const packetBytes = total(OFFSET.sentBytes) / total(OFFSET.send.packets) - HEADER_BYTES;
  const droppedBytes = total(OFFSET.sendDroppedBytes) - batches * HEADER_BYTES;
  return Math.max(batches, Math.round(droppedBytes / packetBytes) || 0);
}

type Reading = Omit<SrtStats, "rateMbps"> & { receivedAcks: number };

/** Undefined once the connection has broken. */
export function readStats(socket: SrtSocket, direction: Direction): Reading | undefined {
  if (srt.stats(socket.id, raw, 0, 1) < 0) return undefined;
  const offset = OFFSET[direction];
  const rttMs = raw.readDoubleLE(OFFSET.rttMs);
  const bufferMs = raw.readInt32LE(offset.bufferMs);
  return {
    rttMs,
    negotiatedLatencyMs: raw.readInt32LE(offset.latencyMs),
    bandwidthMbps: raw.readDoubleLE(OFFSET.bandwidthMbps),
    packets: Number(raw.readBigInt64LE(offset.packets)),
    lostPackets: raw.readInt32LE(offset.lost),
    retransmittedPackets: raw.readInt32LE(offset.retransmitted),
    droppedPackets: direction === "send" ? sendDrops() : raw.readInt32LE(offset.dropped),
    nacks: raw.readInt32LE(offset.nacks),
    receivedAcks: raw.readInt32LE(OFFSET.receivedAcks),
    bufferMs,
    stalled: direction === "send" && bufferMs > STALLED_AFTER_MS + rttMs,
  };
}
