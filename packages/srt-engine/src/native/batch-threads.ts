import { libc } from "./libc.ts";

const THIS_THREAD = 0;
const POLICY = { normal: 0, batch: 3 };
const NO_PRIORITY = Int32Array.of(0);

/**
 * Threads that `start` creates keep their share of the CPU, but do not interrupt another as they wake.
 * Otherwise each packet that the engine hands to libsrt costs two context switches.
 */
export function withBatchThreads(start: () => void): void {
  // A policy that the operator chose, such as a real-time one, is left alone.
  const applies = libc.getScheduler?.(THIS_THREAD) === POLICY.normal;
  if (applies) libc.setScheduler?.(THIS_THREAD, POLICY.batch, NO_PRIORITY);
  try {
    start();
  } finally {
    if (applies) libc.setScheduler?.(THIS_THREAD, POLICY.normal, NO_PRIORITY);
  }
}
