import { hostAndPort } from "../addresses.ts";
import type { LogEvent } from "../events.ts";
import type { UdpSocket } from "../native/udp-socket.ts";
import type { EndpointState, Problem, Refusal } from "../snapshot.ts";
import type { Address, EndpointSpec } from "../spec.ts";
import { describeRefusal } from "../wording.ts";
import { LocalPort } from "./local-port.ts";
import { RefusalLog } from "./refusal-log.ts";

export interface EndpointOwner {
  log(line: Pick<LogEvent, "endpointId" | "level" | "category" | "message">): void;
  changed(): void;
  /** Runs `work` as the route's own, to which a crash is traced. `guard` also catches its errors. */
  mark: (work: () => void) => void;
  guard(work: () => void): void;
  /** Hands over the socket that was bound for this endpoint beforehand, if one was. */
  takeReserved(spec: EndpointSpec): UdpSocket | undefined;
}

/** What has happened to one endpoint. Its sockets write here, and its snapshot is read from here. */
export class EndpointStatus {
  /** The state while there is no peer. */
  phase: Exclude<EndpointState, "connected" | "flowing"> = "connecting";
  problem: Problem | null = null;
  bytes = 0;
  droppedPackets = 0;
  lastDataAt = Number.NEGATIVE_INFINITY;
  readonly port: LocalPort;
  readonly refusals = new RefusalLog<Refusal>(({ reason }) => reason);
  readonly #category: LogEvent["category"];
  readonly #id: string;
  readonly #owner: EndpointOwner;

  constructor(spec: EndpointSpec, category: LogEvent["category"], owner: EndpointOwner) {
    this.port = new LocalPort(this, owner.mark, owner.takeReserved(spec));
    this.#id = spec.id;
    this.#category = category;
    this.#owner = owner;
  }

  /** A problem that lasts through retries is logged once. */
  enter(phase: EndpointStatus["phase"], problem: Problem | null = null): void {
    const isNewProblem = problem?.message !== this.problem?.message;
    if (problem && isNewProblem) this.log(phase === "failed" ? "ERROR" : "WARN", problem.message);
    if (isNewProblem || phase !== this.phase) this.#owner.changed();
    this.phase = phase;
    this.problem = problem;
  }

  log(level: LogEvent["level"], message: string, category = this.#category): void {
    this.#owner.log({ endpointId: this.#id, level, category, message });
    this.#owner.changed();
  }

  /** Wraps a handler that is called from outside the route's turn, so that its fault stays the route's. */
  guarded<Args extends unknown[]>(handler: (...args: Args) => void): (...args: Args) => void {
    return (...args) => this.#owner.guard(() => handler(...args));
  }

  refuse(peer: Address, reason: Refusal["reason"], category = this.#category): void {
    const refusal = { at: Date.now(), address: peer.host, port: peer.port, reason };
    if (!this.refusals.add(refusal)) return;
    this.log("WARN", `Refused ${hostAndPort(peer)} (${reason}): ${describeRefusal(reason)}.`, category);
  }
}
