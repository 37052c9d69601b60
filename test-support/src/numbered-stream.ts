const PACKET_BYTES = 188;
const CHUNK_BYTES = 7 * PACKET_BYTES;

/** Seven transport packets that tell their place in a stream. Another `encoder` gives other bytes. */
export function numberedChunk(number: number, encoder = 0): Buffer {
  const chunk = Buffer.alloc(CHUNK_BYTES, (number * 31 + encoder) % 64);
  for (let index = 0; index < 7; index++) {
    const at = index * PACKET_BYTES;
    chunk.set([0x47, 0x01, 0x00, 0x10 | ((number * 7 + index) % 16), encoder], at);
    chunk.writeUInt32BE(number, at + 5);
  }
  return chunk;
}

/** Reads the chunks in `bytes`, and throws if one of them differs by a byte from what was sent. */
export function readNumberedChunks(bytes: Buffer): { number: number; encoder: number }[] {
  return Array.from({ length: Math.ceil(bytes.length / CHUNK_BYTES) }, (_, index) => {
    const chunk = bytes.subarray(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES);
    const found = { number: chunk.readUInt32BE(5), encoder: chunk.readUInt8(4) };
    if (!chunk.equals(numberedChunk(found.number, found.encoder)))
      throw new Error(`Chunk ${index} is damaged`);
    return found;
  });
}

/** Each place where a number does not follow the one before, as `[before, after]`. */
export function breaksIn(numbers: number[]): [number, number][] {
  return numbers.flatMap((number, index) => {
    const before = numbers[index - 1];
    return before === undefined || number === before + 1 ? [] : [[before, number]];
  });
}
