import type { SrtFlags } from "../../native/srt-socket.ts";
import type { Direction } from "../../native/srt-stats.ts";
import {
  DEFAULT_LATENCY_MS,
  type SrtListenerSpec,
  type SrtSpec,
  type SrtTuning,
  UDP_BUFFER_BYTES,
} from "../../spec.ts";
import { DEFAULT_MSS, DEFAULT_PAYLOAD_BYTES, roomIn } from "./payload.ts";
import { announcedKeyLength } from "./sharing.ts";

/** libsrt sizes its buffers in bytes, and counts the MSS less this for each packet. */
const IP_AND_UDP_BYTES = 28;
const MIN_BUFFER_PACKETS = 25_600;
/** What libsrt announces by default. It would size its list of a sender's incoming losses for three times as many. */
const SENDER_FLIGHT_PACKETS = 8192;
/** About 100 Mbit/s. */
const PACKETS_PER_MS = 10;
/** At the default of 1 Gbit/s, libsrt's thread sleeps between any two packets of a batch. */
const UNPACED_BYTES_PER_SECOND = 100_000_000_000;

/** How often libsrt runs a port's timers when no packet arrives. Only a receiver's are urgent. */
export const WAKE_MS = { receive: 10, send: 50, dialling: 50, idle: 1000 };

const NONBLOCKING = { blockingSend: 0, blockingReceive: 0 };

/** The latency of the media that an endpoint receives or sends, as far as this end asks. */
function latencyOf({ latencyMs = DEFAULT_LATENCY_MS, tuning }: SrtSpec, direction: Direction): number {
  return (direction === "receive" ? tuning?.receiveLatencyMs : tuning?.peerLatencyMs) ?? latencyMs;
}

function rateFlags({ maxRate, inputRate, overheadPercent }: SrtTuning): SrtFlags {
  const rate = maxRate ?? (inputRate || overheadPercent ? 0 : UNPACED_BYTES_PER_SECOND);
  return { maxBytesPerSecond: BigInt(rate), inputBytesPerSecond: BigInt(inputRate ?? 0), overheadPercent };
}

/** Those of one connection, in the order that libsrt needs. */
export function flagsFor(spec: SrtSpec, direction: Direction): SrtFlags {
  const { tuning = {} } = spec;
  const { mss = DEFAULT_MSS, payloadBytes = DEFAULT_PAYLOAD_BYTES, packetFilter } = tuning;
  const latencyMs = latencyOf(spec, direction);
  // The default of 8192 packets overflows at 20 Mbit/s with 4 s of latency.
  const packets = Math.max(MIN_BUFFER_PACKETS, latencyMs * PACKETS_PER_MS);
  const bytes = packets * (mss - IP_AND_UDP_BYTES);
  const room = roomIn(mss, { hasFec: packetFilter !== undefined });
  return {
    ...NONBLOCKING,
    mss,
    latencyMs,
    receiveLatencyMs: latencyOf(spec, "receive"),
    peerLatencyMs: latencyOf(spec, "send"),
    // FEC sizes its buffers by the payload, so a receiver allows for the largest.
    ...(direction === "receive"
      ? { flightPackets: packets, receiveBufferBytes: bytes, payloadBytes: room }
      : {
          sender: 1,
          flightPackets: SENDER_FLIGHT_PACKETS,
          sendBufferBytes: bytes,
          payloadBytes: Math.min(payloadBytes, room),
          ...rateFlags(tuning),
        }),
    packetFilter,
    ...(spec.passphrase && { passphrase: spec.passphrase, keyLength: spec.keyLength }),
    ...(spec.mode !== "listener" && {
      rendezvous: Number(spec.mode === "rendezvous"),
      streamId: spec.streamId || undefined,
      connectTimeoutMs: spec.connectTimeoutMs,
    }),
  };
}

/** Those of the UDP socket. */
export const ipFlagsFor = ({ tuning }: SrtSpec): SrtFlags => ({ tos: tuning?.tos, ttl: tuning?.ttl });

/** Those of a listening socket, from the first listener on its port. The latency decides how its threads are scheduled. */
export function portFlagsFor(spec: SrtListenerSpec): SrtFlags {
  const latencyMs = Math.min(latencyOf(spec, "receive"), latencyOf(spec, "send"));
  // One thread sends for all of the port's links, and must not wait for room behind a peer that has vanished.
  const shared = { udpSendBufferBytes: UDP_BUFFER_BYTES, keyLength: announcedKeyLength(spec) };
  return { ...NONBLOCKING, latencyMs, ...shared, ...ipFlagsFor(spec) };
}
