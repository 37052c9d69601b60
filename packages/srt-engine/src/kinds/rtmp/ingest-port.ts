import { createHash } from "node:crypto";
import { createServer, type Socket } from "node:net";
import { acceptPublisher, type Tag } from "@patchbay/rtmp";
import { hostAndPort } from "../../addresses.ts";
import type { JobEngine } from "../../side/job.ts";
import type { Problem, Refusal } from "../../snapshot.ts";
import type { Address } from "../../spec.ts";
import { bindProblem } from "./bind-problem.ts";
import { IngestStream } from "./ingest-stream.ts";
import { peerOf } from "./peer.ts";
import { Strangers } from "./strangers.ts";

const SWEEP_MS = 1000;
const REPORTS_PER_SECOND = 5;

/** Encoders cut a URL into application and key at different slashes. */
const segmentsOf = (path: string): string[] => path.split("/").filter(Boolean);
/** Looked up by its hash, a key cannot be guessed from how long the answer takes. */
const digest = (path: string): string =>
  createHash("sha256").update(segmentsOf(path).join("/")).digest("base64");
const withoutQuery = (text: string): string => text.split("?", 1).join();

/** The TCP port that RTMP sources share. It is open while it has one. */
export class IngestPort {
  readonly #local: Address;
  readonly #server = createServer({ noDelay: true }, (socket) => this.#accept(socket));
  readonly #streams = new Map<string, IngestStream>();
  readonly #strangers = new Strangers();
  readonly #timer = setInterval(() => this.#sweep(), SWEEP_MS);
  /** Undefined until the port has been tried. */
  #problem: Problem | null | undefined;
  #reports = 0;

  constructor(local: Address) {
    this.#local = local;
    this.#server.on("listening", () => this.#settle(null));
    // An open port fails only to accept one caller, as when files run out.
    this.#server.on("error", (error) => this.#server.listening || this.#settle(bindProblem(error, local)));
    this.#server.listen(local.port, local.host);
  }

  get isClosed(): boolean {
    return this.#streams.size === 0;
  }

  join(path: string, engine: JobEngine): IngestStream {
    const stream = this.#streams.get(digest(path)) ?? new IngestStream(path);
    this.#streams.set(digest(path), stream);
    stream.engines.add(engine);
    this.#tell(stream, engine);
    return stream;
  }

  leave(stream: IngestStream, engine: JobEngine): void {
    stream.engines.delete(engine);
    if (stream.engines.size > 0) return;
    stream.drop("was closed");
    this.#streams.delete(digest(stream.path));
    if (!this.isClosed) return;
    clearInterval(this.#timer);
    this.#server.close();
    this.#strangers.close();
  }

  #settle(problem: Problem | null): void {
    this.#problem = problem;
    if (this.isClosed) this.#server.close();
    for (const stream of this.#streams.values())
      for (const engine of stream.engines) this.#tell(stream, engine);
  }

  #tell(stream: IngestStream, engine: JobEngine): void {
    if (this.#problem === undefined) return;
    if (this.#problem) engine.enter("failed", this.#problem);
    else {
      engine.log("INFO", `Listening for RTMP on ${hostAndPort(this.#local)}.`);
      stream.greet(engine);
    }
    engine.report(true);
  }

  #sweep(): void {
    this.#reports = 0;
    this.#strangers.sweep();
    for (const stream of this.#streams.values()) stream.dropIfSilent();
    if (this.#problem && !this.#server.listening) this.#server.listen(this.#local.port, this.#local.host);
  }

  #accept(socket: Socket): void {
    const peer = peerOf(socket);
    let take: ((tag: Tag) => void) | undefined;
    socket.on("error", () => {});
    if (!this.#strangers.add(socket, peer.host)) {
      socket.destroy();
      return;
    }
    acceptPublisher(socket, {
      admit: (app, key) => {
        const stream =
          this.#streams.get(digest(`${app}/${key}`)) ??
          this.#streams.get(digest(`${withoutQuery(app)}/${withoutQuery(key)}`));
        if (!stream) return this.#refuse(peer, "wrong_stream_key", this.#meantFor(app), "Wrong stream key.");
        if (stream.isBusy) return this.#refuse(peer, "source_busy", [stream], "Already publishing.");
        this.#strangers.admitted(socket);
        take = stream.adopt(socket);
        return undefined;
      },
      media: (tag) => take?.(tag),
    });
  }

  /** A wrong key names no source. It was most likely meant for one of that application that is still waiting. */
  #meantFor(app: string): IngestStream[] {
    const narrow = (streams: IngestStream[], fits: (stream: IngestStream) => boolean) =>
      streams.some(fits) ? streams.filter(fits) : streams;
    const ofApp = narrow(
      [...this.#streams.values()],
      ({ path }) => segmentsOf(path)[0] === segmentsOf(app)[0],
    );
    return narrow(ofApp, ({ hasPublisher }) => !hasPublisher);
  }

  #refuse(peer: Address, reason: Refusal["reason"], streams: IngestStream[], answer: string): string {
    this.#strangers.refused(peer.host);
    if (this.#reports++ >= REPORTS_PER_SECOND) return answer;
    for (const { engines } of streams) for (const engine of engines) engine.refuse(peer, reason);
    return answer;
  }
}
