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
  rttMs: 328,
  bandwidthMbps: 336,
};
/** A healthy receiver acknowledges within a round trip and 10 ms. libsrt starts to drop at 1020 ms. */
const STALLED_AFTER_MS = 800;

const raw = Buffer.alloc(1024);

/** Undefined once the connection has broken. */
export function readStats(socket: SrtSocket, direction: Direction): Omit<SrtStats, "rateMbps"> | undefined {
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
    droppedPackets: raw.readInt32LE(offset.dropped),
    nacks: raw.readInt32LE(offset.nacks),
    bufferMs,
    stalled: direction === "send" && bufferMs > STALLED_AFTER_MS + rttMs,
  };
}
