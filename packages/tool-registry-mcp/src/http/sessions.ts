import { randomUUID } from "../crypto.ts";
import type { Service } from "../service.ts";
import type { Incoming } from "./incoming.ts";
import { refusal, SERVER_ERROR } from "./refusal.ts";
import { Session } from "./session.ts";
import { LONGEST_TIMER_MS } from "./streams.ts";

const SESSION_NOT_FOUND = -32001;

export interface SessionLimits {
  /** Defaults to 1,000. */
  max?: number;
  /** How long a session lasts with no request and no open stream. Defaults to an hour. */
  idleMs?: number;
}

/** The open sessions of each credential, least recently used first. */
export class Sessions {
  readonly #byOwner = new Map<string | undefined, Map<string, Session>>();
  readonly #service: Service;
  readonly #max: number;
  readonly #idleMs: number;
  #count = 0;

  constructor(service: Service, { max = 1000, idleMs = 60 * 60_000 }: SessionLimits) {
    if (!(max >= 1)) throw new Error("sessions.max must be at least 1. For none, set sessions: false.");
    if (!(idleMs >= 1 && idleMs <= LONGEST_TIMER_MS)) {
      throw new Error(`sessions.idleMs must be from 1 to ${LONGEST_TIMER_MS}.`);
    }
    this.#service = service;
    this.#max = max;
    this.#idleMs = idleMs;
  }

  /** Serves an `initialize` request. */
  async open(incoming: Incoming): Promise<Response> {
    const { caller } = incoming.peer;
    if (this.#count >= this.#max && !this.#makeRoom(caller?.id)) {
      const message = `All ${this.#max} sessions are in use. Close one, or try again later.`;
      return refusal(503, SERVER_ERROR, message, { "Retry-After": "10" });
    }
    const session = this.#add(incoming);
    await session.ready;
    const response = await session.handle(incoming);
    if (!response.ok) await session.close();
    return response;
  }

  /** Serves a request within a session. Another credential's session is as unknown as one that has ended. */
  handle(id: string, incoming: Incoming): Response | Promise<Response> {
    const owned = this.#byOwner.get(incoming.peer.caller?.id);
    const session = owned?.get(id);
    if (!owned || !session) {
      return refusal(404, SESSION_NOT_FOUND, "Session not found. Send initialize to start a new one.");
    }
    owned.delete(id);
    owned.set(id, session);
    return session.handle(incoming);
  }

  async close(): Promise<void> {
    const sessions = [...this.#byOwner.values()].flatMap((owned) => [...owned.values()]);
    await Promise.all(sessions.map((session) => session.close()));
  }

  #add({ peer: { caller }, signal }: Incoming): Session {
    const owner = caller?.id;
    const owned = this.#byOwner.get(owner) ?? new Map<string, Session>();
    const id = randomUUID();
    const onClose = () => {
      this.#count--;
      owned.delete(id);
      if (owned.size === 0) this.#byOwner.delete(owner);
    };
    const session = new Session(this.#service, { id, caller, signal, idleMs: this.#idleMs, onClose });
    this.#byOwner.set(owner, owned.set(id, session));
    this.#count++;
    return session;
  }

  /** Takes from the credential that holds most, so that no caller can push out one that holds fewer. */
  #makeRoom(newcomer: string | undefined): boolean {
    const own = this.#byOwner.get(newcomer) ?? new Map<string, Session>();
    const largest = [...this.#byOwner.values()].reduce(
      (most, next) => (next.size > most.size ? next : most),
      own,
    );
    const sessions = [...largest.values()];
    const isUnfair = largest.size > own.size + 1;
    const evicted = sessions.find((session) => !session.isBusy) ?? (isUnfair ? sessions[0] : undefined);
    void evicted?.close();
    return evicted !== undefined;
  }
}
