import { setTimeout as delay } from "node:timers/promises";
import type { Problem } from "../snapshot.ts";
import type { Address } from "../spec.ts";
import type { Ledger } from "./ledger.ts";
import { describe, UnknownHostError } from "./resolve.ts";

const RETRY_MS = 500;
const LOOKUP_RETRY_MS = 2000;
/** A port that was just closed stays taken until libsrt's thread has woken. */
const BUSY_PORT_TRIES = 10;
const BUSY_PORT_RETRY_MS = 20;

const isPortBusy = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === "EADDRINUSE";

function problemOf(error: unknown, local: Address | undefined): Problem {
  const { message } = error as Error;
  if (error instanceof UnknownHostError || !local) return { code: "unknown_host", message };
  if (isPortBusy(error))
    return { code: "port_in_use", message: `UDP port ${describe(local)} is already in use.` };
  return { code: "bind_failed", message: `Cannot open ${describe(local)}: ${message}.` };
}

interface Steps<Path> {
  resolve(): Promise<Path>;
  /** Throws when it cannot, and leaves nothing open then. */
  bind(path: Path): void;
}

/** Resolves and binds an endpoint's addresses, again and again until that works or it is stopped. */
export class Opener<Path extends { local: Address }> {
  readonly #ledger: Ledger;
  readonly #steps: Steps<Path>;
  #timer: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(ledger: Ledger, steps: Steps<Path>) {
    this.#ledger = ledger;
    this.#steps = steps;
  }

  /** Resolves after the first attempt, whatever came of it. */
  async open(): Promise<void> {
    let path: Path | undefined;
    try {
      path = await this.#steps.resolve();
      await this.#bind(path);
    } catch (error) {
      if (this.#stopped) return;
      this.#ledger.enter(path ? "failed" : "connecting", problemOf(error, path?.local));
      this.openAfter(path ? RETRY_MS : LOOKUP_RETRY_MS);
    }
  }

  openAfter(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.open(), ms);
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  async #bind(path: Path): Promise<void> {
    for (let tries = 1; !this.#stopped; tries++) {
      try {
        return this.#steps.bind(path);
      } catch (error) {
        if (!isPortBusy(error) || tries === BUSY_PORT_TRIES || this.#ledger.phase === "failed") throw error;
        await delay(BUSY_PORT_RETRY_MS);
      }
    }
  }
}
