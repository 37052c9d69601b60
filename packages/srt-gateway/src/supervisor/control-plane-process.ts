import { type ChildProcess, fork, type SendHandle } from "node:child_process";
import { extname } from "node:path";
import type { EngineHost } from "@patchbay/srt-engine";
import type { Code, FromControlPlane, Start, Started, Stop, ToControlPlane } from "./messages.ts";

const MAIN = new URL(`../control-plane/main${extname(import.meta.url)}`, import.meta.url);

/** Silence is counted in checks rather than in time, so that a supervisor that was itself held up blames no one. */
const CHECK_MS = 1000;
/** A start may include a long migration. */
const SILENT_CHECKS = { loading: 60, starting: 300, running: 30 };
const STOP_DEADLINE_MS = 15_000;
/** Left alone, V8 lets a busy control plane grow to twice the size, to save a little of its CPU. */
const SMALL_HEAP = ["--max-semi-space-size=4", "--heap-growing-percent=50", "--v8-pool-size=1"];

/** A listening socket. While only the supervisor has it, callers wait instead of being refused. */
export type HeldPort = SendHandle & { close(): void };

/** One control plane, from loading its code to its end. It touches nothing before `start`. */
export class ControlPlaneProcess {
  /** Rejects if the process ends first. */
  readonly loaded: Promise<Code>;
  /** Says why it ended, in one sentence. */
  readonly ended: Promise<string>;
  readonly #process: ChildProcess;
  #leaveEngine: (() => void) | undefined;
  #checksLeft = SILENT_CHECKS.loading;
  #reason: string | undefined;

  constructor() {
    // Its own session keeps a terminal's signals away from it, and gathers the programs that it starts.
    this.#process = fork(MAIN, {
      detached: true,
      execArgv: [...process.execArgv, ...SMALL_HEAP],
      serialization: "advanced",
      stdio: ["ignore", "inherit", "inherit", "ipc"],
    });
    this.#on("failed", ({ reason }) => {
      this.#reason = reason;
    });
    this.ended = this.#watch();
    this.loaded = this.#next("loaded").then(({ code }) => code);
  }

  /** Rejects, once the process has ended, if it could not start. */
  async start(host: EngineHost, start: Start, port?: HeldPort): Promise<Started> {
    this.#checksLeft = SILENT_CHECKS.starting;
    this.#send(start, undefined, port);
    if (this.#process.connected) {
      this.#leaveEngine = host.serve({
        send: (message, onSent) => this.#send({ type: "engine", message }, onSent),
        listen: (listener) => this.#on("engine", ({ message }) => listener(message)),
      });
    }
    const started = await this.#next("started");
    const heard = () => {
      this.#checksLeft = SILENT_CHECKS.running;
    };
    this.#on("alive", heard);
    heard();
    return started;
  }

  /** Resolves to its HTTP port, if that was asked for and given. The caller closes it. */
  async stop(how: Omit<Stop, "type">): Promise<HeldPort | undefined> {
    let port: HeldPort | undefined;
    this.#process.on("message", (message: FromControlPlane, handle) => {
      if (message.type === "port" && how.keepsPort) port = handle as HeldPort;
    });
    this.#send({ type: "stop", ...how });
    const deadline = setTimeout(() => this.kill(), STOP_DEADLINE_MS);
    await this.ended;
    clearTimeout(deadline);
    return port;
  }

  kill(): void {
    this.#process.kill("SIGKILL");
  }

  #send(message: ToControlPlane, onSent?: () => void, handle?: SendHandle): void {
    // A send fails only when the process is ending.
    if (this.#process.connected) this.#process.send(message, handle, {}, (error) => error || onSent?.());
  }

  #on<Type extends FromControlPlane["type"]>(
    type: Type,
    listener: (message: Extract<FromControlPlane, { type: Type }>) => void,
  ): void {
    this.#process.on("message", (message: FromControlPlane) => {
      if (message.type === type) listener(message as never);
    });
  }

  #next<Type extends FromControlPlane["type"]>(type: Type) {
    return new Promise<Extract<FromControlPlane, { type: Type }>>((resolve, reject) => {
      this.#on(type, resolve);
      void this.ended.then((reason) => reject(new Error(reason)));
    });
  }

  async #watch(): Promise<string> {
    const watchdog = setInterval(() => {
      if (--this.#checksLeft > 0) return;
      this.#reason = "The control plane stopped answering.";
      this.kill();
    }, CHECK_MS);
    const how = await new Promise<string>((resolve) => {
      this.#process.on("exit", (code, signal) =>
        resolve(signal ? `was killed by ${signal}` : `exited with ${code}`),
      );
      this.#process.on("error", (error) => resolve(`could not start (${error.message})`));
    });
    clearInterval(watchdog);
    this.#endStrays();
    // Its last message may still be in the channel.
    await new Promise(setImmediate);
    this.#leaveEngine?.();
    return this.#reason ?? `The control plane ${how}.`;
  }

  /** An ffmpeg, say, that a killed control plane left behind. */
  #endStrays(): void {
    try {
      if (this.#process.pid) process.kill(-this.#process.pid, "SIGKILL");
    } catch {
      // There is none.
    }
  }
}
