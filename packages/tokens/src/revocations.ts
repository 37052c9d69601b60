import { setMaxListeners } from "node:events";
import type { Token } from "./token.ts";

const POLL_MS = 500;

/** Names a token together with what it may do, so that a stream opened with more does not outlast a change. */
const keyOf = ({ id, scope, tags }: Token) => `${id} ${JSON.stringify([scope, tags])}`;

/** One signal for each token in use. Polling is what notices expiry, and a change by another process. */
export class Revocations {
  readonly #controllers = new Map<string, AbortController>();
  readonly #valid: () => Promise<Token[]>;
  readonly #onError: (error: unknown) => void;
  #timer: NodeJS.Timeout | undefined;
  #isPolling = false;
  #isFailing = false;

  constructor(valid: () => Promise<Token[]>, onError: (error: unknown) => void) {
    this.#valid = valid;
    this.#onError = onError;
  }

  signalFor(token: Token): AbortSignal {
    const key = keyOf(token);
    let controller = this.#controllers.get(key);
    if (!controller) {
      controller = new AbortController();
      // Every stream and session of the token listens.
      setMaxListeners(0, controller.signal);
      this.#controllers.set(key, controller);
      this.#timer ??= setInterval(() => this.#pollInTurn(), POLL_MS).unref();
    }
    return controller.signal;
  }

  revoke(id: string): void {
    for (const key of this.#controllers.keys()) if (key.startsWith(`${id} `)) this.#end(key);
  }

  #end(key: string): void {
    this.#controllers.get(key)?.abort(new Error("The token was revoked, has expired or has other rights."));
    this.#controllers.delete(key);
  }

  close(): void {
    clearInterval(this.#timer);
  }

  /** A database that is away gets no pile of queries, and the log one line. */
  async #pollInTurn(): Promise<void> {
    if (this.#isPolling) return;
    this.#isPolling = true;
    try {
      await this.#poll();
      this.#isFailing = false;
    } catch (error) {
      if (!this.#isFailing) this.#onError(error);
      this.#isFailing = true;
    }
    this.#isPolling = false;
  }

  async #poll(): Promise<void> {
    // Listed before the query, whose answer cannot know of a token that is created meanwhile.
    const watched = [...this.#controllers.keys()];
    const valid = new Set((await this.#valid()).map(keyOf));
    for (const key of watched) if (!valid.has(key)) this.#end(key);
  }
}
