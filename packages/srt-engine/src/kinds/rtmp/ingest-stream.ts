import type { Socket } from "node:net";
import { ProtocolError, type Tag } from "@patchbay/rtmp";
import { hostAndPort } from "../../addresses.ts";
import type { JobEngine } from "../../side/job.ts";
import type { ConnectionSnapshot } from "../../snapshot.ts";
import { connectionOf, peerOf } from "./peer.ts";
import { Reception, SILENCE_MS } from "./reception.ts";

/** An encoder whose network broke comes back before its old connection has timed out. */
const ABANDONED_MS = 2000;

interface Publisher {
  socket: Socket;
  name: string;
  connection: ConnectionSnapshot;
  reception: Reception;
}

/** One path on the RTMP port: its publisher, and every source that takes it. */
export class IngestStream {
  readonly path: string;
  readonly engines = new Set<JobEngine>();
  #publisher: Publisher | undefined;

  constructor(path: string) {
    this.path = path;
  }

  get hasPublisher(): boolean {
    return this.#publisher !== undefined;
  }

  get isBusy(): boolean {
    return this.#silentMs < ABANDONED_MS;
  }

  /** Tells a source how things stand. */
  greet(engine: JobEngine): void {
    const publisher = this.#publisher;
    engine.peers(publisher !== undefined, publisher ? [publisher.connection] : []);
    engine.enter("waiting", publisher?.reception.problem);
    if (publisher) engine.log("INFO", `Receiving from ${publisher.name}.`);
  }

  /** Returns what takes the publisher's media. */
  adopt(socket: Socket): (tag: Tag) => void {
    this.drop("was replaced by a new one");
    const publisher = {
      socket,
      name: hostAndPort(peerOf(socket)),
      connection: connectionOf(socket),
      reception: new Reception(),
    };
    const end = (how: string) => this.#publisher === publisher && this.drop(how);
    this.#publisher = publisher;
    socket.on("error", (error) =>
      end(error instanceof ProtocolError ? `was dropped, as ${error.message}` : "was lost"),
    );
    socket.on("close", () => end("has left"));
    for (const engine of this.engines) this.greet(engine);
    return (tag) => publisher.reception.take(tag, this.engines);
  }

  disconnect(connectionId: string): void {
    if (this.#publisher?.connection.id === connectionId) this.drop("was disconnected");
  }

  dropIfSilent(): void {
    if (this.#silentMs > SILENCE_MS) this.drop(`was dropped, as it sent nothing for ${SILENCE_MS / 1000} s`);
  }

  /** `how` completes "The publisher ...". */
  drop(how: string): void {
    const publisher = this.#publisher;
    if (!publisher) return;
    this.#publisher = undefined;
    publisher.socket.destroy();
    for (const engine of this.engines) {
      engine.peers(false);
      engine.enter("waiting", {
        code: "connection_lost",
        message: `The publisher ${publisher.name} ${how}.`,
      });
    }
  }

  get #silentMs(): number {
    return performance.now() - (this.#publisher?.reception.lastMediaAt ?? Number.NEGATIVE_INFINITY);
  }
}
