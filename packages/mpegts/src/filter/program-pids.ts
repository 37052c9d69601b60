import { byteAt, NULL_PID, pidAt } from "../packet.ts";

const CA_DESCRIPTOR = 9;

/** The PIDs of a program's tracks, and of the messages that unscramble them. */
export function pidsOf(pmt: Buffer): number[] {
  const end = pmt.length - 4;
  const pids: number[] = [];
  function readDescriptors(lengthAt: number): number {
    const last = Math.min(lengthAt + 2 + (pmt.readUInt16BE(lengthAt) & 0xfff), end);
    for (let at = lengthAt + 2; at + 6 <= last; at += 2 + byteAt(pmt, at + 1)) {
      if (pmt[at] === CA_DESCRIPTOR) pids.push(pidAt(pmt, at + 4));
    }
    return last;
  }
  for (let at = readDescriptors(10); at + 5 <= end; at = readDescriptors(at + 3))
    pids.push(pidAt(pmt, at + 1));
  return pids.filter((pid) => pid !== NULL_PID);
}
