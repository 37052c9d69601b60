import { connect, isIP, type Socket } from "node:net";
import { connect as connectTls, type TLSSocket } from "node:tls";
import { RtmpClient, type Tag } from "@patchbay/rtmp";
import { hostAndPort } from "../../addresses.ts";
import type { JobEngine } from "../../side/job.ts";
import type { Problem } from "../../snapshot.ts";
import type { RtmpCallerSpec } from "../../spec.ts";
import { dialProblem, type Stage, TimeoutError } from "./dial-problem.ts";
import { connectionOf } from "./peer.ts";

const ANSWER_MS = 10_000;
const RETRY_MS = { first: 500, most: 5000 };
/** Some servers accept any stream, and only then check its key. */
const FRESH_MS = 3000;
const GOODBYE_MS = 1000;
const KEEP_ALIVE_MS = 15_000;
/** Node's default gives up on an address that is more than 250 ms away. */
const ADDRESS_ATTEMPT_MS = 2000;

interface Caller {
  /** What to ask the server for. With nothing, the dialer rests until `wake`, connected if the server lets it. */
  request(): "publish" | "play" | undefined;
  started(client: RtmpClient): void;
  media?(tag: Tag): void;
  /** The stream that had started is over. */
  ended(): void;
  /** `problem` or `isResting` has changed. */
  changed(): void;
}

function open({ peer, tls }: RtmpCallerSpec): Socket {
  const options = { ...peer, autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT_MS };
  // Set outright, verification holds whatever NODE_TLS_REJECT_UNAUTHORIZED says.
  const secure = { rejectUnauthorized: true, servername: isIP(peer.host) ? undefined : peer.host };
  return (tls ? connectTls({ ...options, ...secure }) : connect(options))
    .setNoDelay()
    .setKeepAlive(true, KEEP_ALIVE_MS);
}

/** Keeps one connection to an RTMP server up, for ever. */
export class Dialer {
  problem: Problem | null = null;
  isResting = false;
  readonly #spec: RtmpCallerSpec;
  readonly #engine: JobEngine;
  readonly #caller: Caller;
  #attempt: { socket: Socket; client: RtmpClient; stage: Stage } | undefined;
  #timer: NodeJS.Timeout | undefined;
  #failures = 0;
  /** A server sees the key only when it is asked for a stream, so an answer at rest does not mend a refusal. */
  #keyRefusal: Problem | null = null;

  constructor(spec: RtmpCallerSpec, engine: JobEngine, caller: Caller) {
    this.#spec = spec;
    this.#engine = engine;
    this.#caller = caller;
    this.#dial();
  }

  wake(): void {
    if (!this.isResting) return;
    this.isResting = false;
    if (this.#attempt) this.#ask();
    else this.#dial();
    this.#caller.changed();
  }

  /** Ends the connection and makes another. `why` completes "The server ...". */
  drop(why?: string): void {
    this.#attempt?.socket.destroy(why === undefined ? undefined : new TimeoutError(why));
  }

  async close(): Promise<void> {
    const attempt = this.#attempt;
    this.#attempt = undefined;
    this.isResting = false;
    clearTimeout(this.#timer);
    if (!attempt || attempt.socket.destroyed) return;
    const { socket, client, stage } = attempt;
    if (stage === "dialling" || stage === "securing") socket.destroy();
    else client.end();
    const deadline = setTimeout(() => socket.destroy(), GOODBYE_MS);
    await new Promise((resolve) => socket.once("close", resolve));
    clearTimeout(deadline);
  }

  #dial(): void {
    const { peer, tls, app, key } = this.#spec;
    const socket = open(this.#spec);
    const isCurrent = () => this.#attempt === attempt;
    const client = new RtmpClient(socket, {
      server: `${tls ? "rtmps" : "rtmp"}://${hostAndPort(peer)}/${app}`,
      app,
      key,
      connected: () => isCurrent() && this.#ask(),
      started: () => isCurrent() && this.#start(),
      media: (tag) => isCurrent() && this.#caller.media?.(tag),
    });
    const attempt = { socket, client, stage: "dialling" as Stage };
    let error: Error | undefined;
    socket.on("connect", () => (attempt.stage = tls ? "securing" : "greeting"));
    socket.on("secureConnect", () => (attempt.stage = "greeting"));
    socket.on("error", (cause) => (error ??= cause));
    socket.on("close", () => {
      const isCertificateBad = Boolean((socket as TLSSocket).authorizationError);
      if (isCurrent())
        this.#redial(dialProblem(this.#spec, { stage: attempt.stage, error, isCertificateBad }));
    });
    this.#attempt = attempt;
    this.#awaitAnswer();
  }

  #awaitAnswer(): void {
    this.#after(ANSWER_MS, () => this.drop(`did not answer in ${ANSWER_MS / 1000} s`));
  }

  #ask(): void {
    const [attempt, request] = [this.#attempt, this.#caller.request()];
    if (attempt && request) {
      attempt.stage = "asking";
      this.#awaitAnswer();
      attempt.client[request]();
      return;
    }
    clearTimeout(this.#timer);
    this.isResting = true;
    this.problem = this.#keyRefusal;
    this.#failures = 0;
    this.#caller.changed();
  }

  #start(): void {
    const attempt = this.#attempt;
    if (!attempt) return;
    // A server that refused the last stream is believed only once this one has lasted.
    const isDoubted = this.problem?.code === "rejected";
    attempt.stage = "fresh";
    if (!isDoubted) this.#confirm(attempt.socket);
    this.#after(FRESH_MS, () => {
      attempt.stage = "streaming";
      this.#failures = 0;
      if (isDoubted) this.#confirm(attempt.socket);
    });
    this.#caller.started(attempt.client);
  }

  #confirm(socket: Socket): void {
    this.problem = null;
    this.#keyRefusal = null;
    this.#engine.peers(true, [connectionOf(socket)]);
    this.#engine.log("INFO", `Connected to ${hostAndPort(this.#spec.peer)}.`);
    this.#caller.changed();
  }

  #redial(problem: Problem): void {
    const stage = this.#attempt?.stage;
    this.#attempt = undefined;
    if (this.isResting) return;
    this.problem = problem;
    if (problem.code === "rejected" && (stage === "asking" || stage === "fresh")) {
      const message = `${problem.message} It is tried again when the route has a picture.`;
      this.#keyRefusal = { ...problem, message };
    }
    this.#engine.peers(false);
    if (stage === "fresh" || stage === "streaming") this.#caller.ended();
    this.#caller.changed();
    this.#after(Math.min(RETRY_MS.first * 2 ** this.#failures++, RETRY_MS.most), () => this.#dial());
  }

  #after(ms: number, work: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(work, ms);
  }
}
