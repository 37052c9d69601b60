import { type ChildProcess, fork } from "node:child_process";
import { extname } from "node:path";
import { Calls } from "../calls.ts";
import { RouteMark } from "../native/route-mark.ts";
import { StderrSocket } from "../native/stderr-socket.ts";
import {
  type ChildMessage,
  EXIT_OTHER_PROTOCOL,
  type Notice,
  PROTOCOL_VERSION,
  type SideRequest,
} from "../protocol.ts";
import { Sides } from "./sides.ts";

const EXTENSION = extname(import.meta.url);
const MAIN = new URL(`../child/main${EXTENSION}`, import.meta.url);
/** Run from source, the child needs the parent's loader. */
const LOADER_ARGS = EXTENSION === ".ts" ? process.execArgv : [];

/** Silence is counted in checks rather than in time, so that a parent that was itself blocked blames no one. */
const CHECK_MS = 250;
const SILENT_CHECKS = { starting: 120, running: 12 };
const STOP_DEADLINE_MS = 2000;
const KEPT_OUTPUT_CHARACTERS = 4000;

/** One engine process, from its start to its end. */
export class Child {
  /** Tells whether the process came up. */
  readonly ready: Promise<boolean>;
  /** Says how it ended, in one sentence. */
  readonly ended: Promise<string>;
  // A send fails only when the process is ending, which rejects the call.
  readonly calls = new Calls((request) => this.#process.send(request, () => {}));
  /** Once it has ended: the mark of the route that it was working on, or zero. */
  lastMark = 0;
  readonly #stderr = new StderrSocket();
  readonly #mark = new RouteMark();
  readonly #sides = new Sides();
  readonly #process: ChildProcess;
  #checksLeft = SILENT_CHECKS.starting;
  #output = "";
  #hasAnswered = false;
  #hasEnded = false;

  constructor(onMessage: (message: Notice) => void) {
    // Its own session keeps a terminal's Ctrl-C away from it. Settings go over the channel, never as arguments.
    this.#process = fork(MAIN, [String(PROTOCOL_VERSION)], {
      detached: true,
      execArgv: [...LOADER_ARGS, "--max-semi-space-size=2", "--v8-pool-size=1"],
      env: { ...process.env, UV_THREADPOOL_SIZE: "16" },
      serialization: "advanced",
      stdio: ["ignore", "pipe", this.#stderr.fd, "ipc", this.#mark.fd ?? "ignore"],
    });
    this.#process.stdout?.on("data", (text) => this.#keep(text));
    this.#process.on("message", (message: ChildMessage) => {
      this.#checksLeft = SILENT_CHECKS.running;
      this.#hasAnswered = true;
      if (this.#hasEnded) return;
      if (message.type === "reply") this.calls.settle(message);
      else if (message.type !== "side") onMessage(message);
      else this.#startSide(message);
    });
    this.ended = this.#watch();
    this.ready = new Promise((resolve) => {
      this.#process.once("message", () => resolve(true));
      void this.ended.then(() => resolve(false));
    });
  }

  get pid(): number | undefined {
    return this.#hasEnded ? undefined : this.#process.pid;
  }

  get isUp(): boolean {
    return this.#hasAnswered && !this.#hasEnded;
  }

  /** Whether it ended because an upgrade has put another version's code on the disk. */
  get isOtherVersion(): boolean {
    return this.#process.exitCode === EXIT_OTHER_PROTOCOL;
  }

  async stop(): Promise<void> {
    if (this.#process.connected) this.#process.disconnect();
    const deadline = setTimeout(() => this.#process.kill("SIGKILL"), STOP_DEADLINE_MS);
    await this.ended;
    clearTimeout(deadline);
    await this.#sides.end();
  }

  #startSide(request: SideRequest): void {
    const socket = this.#sides.start(request.program);
    this.#process.send(request, socket, (error) => error && socket?.destroy());
  }

  #keep(text: string): void {
    this.#output = (this.#output + text).slice(-KEPT_OUTPUT_CHARACTERS);
  }

  async #watch(): Promise<string> {
    let isHung = false;
    const watchdog = setInterval(() => {
      if (--this.#checksLeft > 0) return;
      isHung = true;
      this.#process.kill("SIGKILL");
    }, CHECK_MS);
    const how = await new Promise<string>((resolve) => {
      this.#process.on("exit", (code, signal) =>
        resolve(signal ? `was killed by ${signal}` : `exited with ${code}`),
      );
      this.#process.on("error", (error) => resolve(`could not start (${error.message})`));
    });
    clearInterval(watchdog);
    // Its last words may still be in the pipe.
    await new Promise(setImmediate);
    this.#keep(this.#stderr.lastWords());
    this.#stderr.close();
    this.lastMark = this.#mark.close();
    this.#hasEnded = true;
    this.calls.end();
    void this.#sides.end();
    if (this.isOtherVersion) return "The engine that is now installed needs the whole program restarted.";
    return `The engine process ${isHung ? "stopped answering" : how}. ${this.#output}`.trim();
  }
}
