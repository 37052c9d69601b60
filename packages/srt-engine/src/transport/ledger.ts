import type { LogEvent } from "../events.ts";
import type { EndpointState, Problem, Refusal } from "../snapshot.ts";
import type { Address } from "../spec.ts";
import { describe } from "./resolve.ts";

const KEPT_REFUSALS = 10;
const REFUSAL_TEXT: Record<Refusal["reason"], string> = {
  wrong_passphrase: "its passphrase is wrong",
  encryption_mismatch: "only one side has a passphrase",
  wrong_stream_id: "its stream id is wrong",
  denied_list: "its address is on the deny list",
  not_in_allowed_list: "its address is not on the allow list",
  source_busy: "another sender is on air",
  too_many_receivers: "the destination has no room for another receiver",
};

export interface LedgerListener {
  log(level: LogEvent["level"], category: LogEvent["category"], message: string): void;
  changed(): void;
}

/** What has happened to one endpoint. Its sockets write here, and its snapshot is read from here. */
export class Ledger {
  /** The state while there is no peer. */
  phase: Exclude<EndpointState, "connected" | "flowing"> = "connecting";
  problem: Problem | null = null;
  refusals: Refusal[] = [];
  bytes = 0;
  droppedPackets = 0;
  lastDataAt = Number.NEGATIVE_INFINITY;
  readonly #category: "srt" | "udp";
  readonly #listener: LedgerListener;

  constructor(category: "srt" | "udp", listener: LedgerListener) {
    this.#category = category;
    this.#listener = listener;
  }

  /** A problem that lasts through retries is logged once. */
  enter(phase: Ledger["phase"], problem: Problem | null = null): void {
    const isNewProblem = problem?.message !== this.problem?.message;
    if (problem && isNewProblem) this.log(phase === "failed" ? "ERROR" : "WARN", problem.message);
    if (isNewProblem || phase !== this.phase) this.#listener.changed();
    this.phase = phase;
    this.problem = problem;
  }

  log(level: LogEvent["level"], message: string, category: LogEvent["category"] = this.#category): void {
    this.#listener.log(level, category, message);
    this.#listener.changed();
  }

  refuse(peer: Address, reason: Refusal["reason"]): void {
    const refusal = { at: Date.now(), address: peer.host, port: peer.port, reason };
    this.refusals = [refusal, ...this.refusals].slice(0, KEPT_REFUSALS);
    const category = this.#category === "srt" ? "srt_access" : "udp";
    this.log("WARN", `Refused ${describe(peer)} (${reason}): ${REFUSAL_TEXT[reason]}.`, category);
  }
}
