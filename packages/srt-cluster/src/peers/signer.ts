import { createHmac, randomUUID, timingSafeEqual } from "node:crypto";
import { Seal } from "./seal.ts";

const VALID_MS = 30_000;
/** How far two nodes' readings of the database's clock may differ. */
const SKEW_MS = 2000;

/** What a signature covers, beside its time and nonce. */
export interface Signed {
  to: string;
  method: string;
  path: string;
}

/** Made from the key and one signature, so that what they open belongs to that call. */
export interface Seals {
  request: Seal;
  response: Seal;
}

/** Signs calls with the cluster's key, which never travels. A signature works once, on one node, for one call. */
export class Signer {
  readonly #key: string;
  readonly #now: () => number;
  readonly #bornAt = performance.now();
  /** With the time until which each would be valid. */
  readonly #spent = new Map<string, number>();

  constructor(key: string, now: () => number) {
    this.#key = key;
    this.#now = now;
  }

  sign(call: Signed): Seals & { signature: string } {
    const stamp = `${Math.round(this.#now())}.${randomUUID()}`;
    return { signature: `${stamp}.${this.#mac(stamp, call)}`, ...this.#sealsOf(stamp) };
  }

  /** It needs no body, so that a stranger is refused before that is read. */
  verify(signature: string | null, call: Signed): Seals | undefined {
    const [time = "", nonce = "", mac = ""] = signature?.split(".") ?? [];
    const [given, expected] = [Buffer.from(mac), Buffer.from(this.#mac(`${time}.${nonce}`, call))];
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) return undefined;
    const [at, now] = [Number(time), this.#now()];
    // One from before this process may have been spent on the last.
    const isFromBefore = now - at > performance.now() - this.#bornAt + SKEW_MS;
    if (Math.abs(now - at) > VALID_MS || isFromBefore || this.#spent.has(nonce)) return undefined;
    for (const [old, until] of this.#spent) {
      if (until >= now) break;
      this.#spent.delete(old);
    }
    this.#spent.set(nonce, at + VALID_MS);
    return this.#sealsOf(`${time}.${nonce}`);
  }

  #sealsOf(stamp: string): Seals {
    // Two lines where a signature covers four, so no signature gives a seal's key away.
    const sealOf = (way: string) =>
      new Seal(createHmac("sha256", this.#key).update(`${way}\n${stamp}`).digest());
    return { request: sealOf("request"), response: sealOf("response") };
  }

  #mac(stamp: string, { to, method, path }: Signed): string {
    return createHmac("sha256", this.#key).update([stamp, to, method, path].join("\n")).digest("base64url");
  }
}
