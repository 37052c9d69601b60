import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";

const [IV_BYTES, TAG_BYTES, LENGTH_BYTES] = [12, 16, 4];
const LONGEST_PIECE = 65_536;

/** Encrypts what one node sends another in one call. Pieces open only in the order in which they were sealed. */
export class Seal {
  readonly #key: Buffer;
  #pieces = 0;

  constructor(key: Buffer) {
    this.#key = key;
  }

  close(plain: Uint8Array | string): Buffer {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv("aes-256-gcm", this.#key, iv).setAAD(this.#nextPlace());
    return Buffer.concat([iv, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
  }

  /** Throws unless this is the next piece, unchanged. */
  open(sealed: Uint8Array): Buffer {
    const iv = sealed.subarray(0, IV_BYTES);
    const decipher = createDecipheriv("aes-256-gcm", this.#key, iv, { authTagLength: TAG_BYTES });
    decipher.setAAD(this.#nextPlace()).setAuthTag(sealed.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(sealed.subarray(IV_BYTES, -TAG_BYTES)), decipher.final()]);
  }

  /** Passes each chunk on at once, behind its length. An empty piece marks the end. */
  closing(): TransformStream<Uint8Array, Uint8Array> {
    const framed = (plain: Uint8Array) => {
      const [length, sealed] = [Buffer.alloc(LENGTH_BYTES), this.close(plain)];
      length.writeUInt32BE(sealed.length);
      return Buffer.concat([length, sealed]);
    };
    return new TransformStream({
      transform(chunk, out) {
        for (let at = 0; at < chunk.length; at += LONGEST_PIECE)
          out.enqueue(framed(chunk.subarray(at, at + LONGEST_PIECE)));
      },
      flush: (out) => out.enqueue(framed(new Uint8Array())),
    });
  }

  /** Fails a stream that was changed or cut short. */
  opening(): TransformStream<Uint8Array, Uint8Array> {
    let [held, isWhole] = [Buffer.alloc(0), false];
    return new TransformStream({
      transform: (chunk, out) => {
        held = Buffer.concat([held, chunk]);
        while (held.length >= LENGTH_BYTES) {
          const length = held.readUInt32BE();
          if (length > IV_BYTES + LONGEST_PIECE + TAG_BYTES) throw new Error("A sealed piece is too long.");
          if (held.length < LENGTH_BYTES + length) return;
          const plain = this.open(held.subarray(LENGTH_BYTES, LENGTH_BYTES + length));
          held = held.subarray(LENGTH_BYTES + length);
          isWhole = plain.length === 0;
          if (!isWhole) out.enqueue(plain);
        }
      },
      flush() {
        if (!isWhole) throw new Error("A sealed stream was cut short.");
      },
    });
  }

  #nextPlace(): Buffer {
    return Buffer.from(String(this.#pieces++));
  }
}
