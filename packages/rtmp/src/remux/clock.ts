import { TICKS_PER_MS } from "@patchbay/mpegts";

export const TS_WRAP_MS = 2 ** 33 / TICKS_PER_MS;
export const RTMP_WRAP_MS = 2 ** 32;
