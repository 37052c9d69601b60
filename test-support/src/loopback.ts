import { networkInterfaces } from "node:os";

const interfaces = networkInterfaces();

/** `lo` on Linux, `lo0` on macOS. */
export const LOOPBACK_INTERFACE = Object.keys(interfaces).find((name) => interfaces[name]?.[0]?.internal);
