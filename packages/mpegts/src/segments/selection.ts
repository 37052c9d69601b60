import { NULL_PID } from "../packet.ts";
import { nextPmt, type Program, type Track } from "../splice/layout.ts";
import { packetsOf, patOf } from "../tables/write.ts";

/** The one picture and one sound of a program that a player gets. */
export interface Selection {
  video: Track | undefined;
  audio: Track | undefined;
}

/** Writes a PAT and a PMT that list only the selected tracks. Some players take the first entry, whatever it is. */
export class SelectionTables {
  #counter = 0;

  /** The PID of the program's clock, unless that is on a track that is left out. */
  static clockOf({ pcrPid, tracks }: Program, { video, audio }: Selection): number {
    const carrier = tracks.find(({ pid }) => pid === pcrPid);
    return !carrier || pcrPid === video?.pid || pcrPid === audio?.pid ? pcrPid : NULL_PID;
  }

  packets(program: Program, selection: Selection): Buffer {
    const { number, pmtPid, pmt } = program;

    // With no descriptors but those that name a private stream's codec, the PMT fits one packet.
    const header = Buffer.concat([pmt.subarray(0, 10), Buffer.of(0xf0, 0)], 16);
    const tracks = [selection.video, selection.audio].flatMap((track) => (track ? [slim(track)] : []));
    const listed = nextPmt(pmt, header, SelectionTables.clockOf(program, selection), tracks);
    this.#counter = (this.#counter + 1) % 16;
    const packets = [...packetsOf(patOf(number, pmtPid), 0), ...packetsOf(listed, pmtPid)];
    for (const packet of packets) packet[3] = 0x10 | this.#counter;
    return Buffer.concat(packets);
  }
}

const PRIVATE_STREAM = 6;
const MAX_DESCRIPTOR_BYTES = 72;

function slim(track: Track): Track {
  const length = track.streamType === PRIVATE_STREAM ? MAX_DESCRIPTOR_BYTES : 0;
  return { ...track, descriptors: track.descriptors.subarray(0, length) };
}
